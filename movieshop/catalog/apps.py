from django.apps import AppConfig
from django.urls import register_converter
from django.utils.translation import gettext_lazy as _

from .converters import TextConverter

register_converter(TextConverter, "text")


class CatalogConfig(AppConfig):
    name = "movieshop.catalog"
    verbose_name = _("Catalogue")
