"""Server keys are made here, and keys and tokens are revoked by deleting them."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from ..models.keys import ServerKey, Token


@admin.register(ServerKey)
class ServerKeyAdmin(admin.ModelAdmin):
    list_display = ["name", *ServerKey.SCOPES, "created"]

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if change:
            obj.save()
        else:
            obj.secret = obj.issue()

    def response_add(
        self, request: HttpRequest, obj: Any, post_url_continue: str | None = None
    ) -> HttpResponse:
        """A page, because a message would pass the secret through a cookie or the session."""
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": _("Server key “%s”") % obj,
            "secret": obj.secret,
        }
        return TemplateResponse(request, "recommender/api/new_key.html", context)


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin):
    list_display = ["name", "user", "created"]
    list_select_related = ["user"]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        user: Any = request.user
        return ["name", f"user__{user.USERNAME_FIELD}"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
