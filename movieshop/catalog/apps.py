from typing import Any

from django.apps import AppConfig
from django.urls import register_converter
from django.utils.translation import gettext_lazy as _

from recommender.signals import build_published

from .converters import TextConverter

register_converter(TextConverter, "text")


class CatalogConfig(AppConfig):
    name = "movieshop.catalog"
    verbose_name = _("Catalogue")

    def ready(self) -> None:
        build_published.connect(_copy_figures)


def _copy_figures(**kwargs: Any) -> None:
    from .figures import copy_figures

    copy_figures()
