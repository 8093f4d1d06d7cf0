"""A numbered system check, with its remedy, for each mistake that an install can make."""

from typing import Any

from django.core import checks

from .setting import setting_errors
from .site import site_warnings


@checks.register("recommender")
def check_install(**kwargs: Any) -> list[checks.CheckMessage]:
    return [*setting_errors(), *site_warnings()]
