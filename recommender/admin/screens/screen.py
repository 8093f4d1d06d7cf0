from typing import Any

from django.http import HttpRequest
from django.urls import URLPattern

from ..base import ReadOnlyAdmin


class Screen(ReadOnlyAdmin):
    """A page that stands in the admin's menu where a model's list would."""

    def get_urls(self) -> list[URLPattern]:
        return [self.route("", self.show, "changelist")]

    def show(self, request: HttpRequest) -> Any:
        raise NotImplementedError
