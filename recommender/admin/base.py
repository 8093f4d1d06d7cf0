"""What the recommender's admin pages have in common."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseRedirect, StreamingHttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.http import content_disposition_header
from django.utils.translation import gettext_lazy as _

from ..errors import InvalidInput
from ..figures import audience_is_simulated
from ..files import safe_cell

TABS = {
    "overview": _("Overview"),
    "weightpreview": _("Weights"),
    "inspector": _("Inspector"),
    "steering": _("Steering"),
    "salesreport": _("Sales"),
}


class ConsoleAdmin(admin.ModelAdmin):
    def url(self, name: str, *args: Any) -> str:
        return reverse(f"admin:recommender_{name}", args=args, current_app=self.admin_site.name)

    def link(self, text: Any, name: str, *args: Any, query: str = "") -> str:
        return format_html('<a href="{}{}">{}</a>', self.url(name, *args), query, text)

    def redirect(self, name: str, *args: Any) -> HttpResponseRedirect:
        return HttpResponseRedirect(self.url(name, *args))

    def route(self, pattern: str, view: Callable[..., Any], name: str) -> URLPattern:
        """An extra page, for staff who may view this model."""

        def guarded(request: HttpRequest, **arguments: Any) -> Any:
            if not self.has_view_permission(request):
                raise PermissionDenied
            return view(request, **arguments)

        name = f"recommender_{self.opts.model_name}_{name}"
        return path(pattern, self.admin_site.admin_view(guarded), name=name)

    def page(self, request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
        request.current_app = self.admin_site.name
        common = {
            "opts": self.opts,
            "title": self.opts.verbose_name_plural.lstrip("0123456789. "),  # type: ignore[union-attr]
            "tabs": [
                (label, self.url(f"{screen}_changelist"))
                for screen, label in TABS.items()
                if may(request, f"view_{screen}")
            ],
            "simulated": audience_is_simulated(),
        }
        context = self.admin_site.each_context(request) | common | context
        return TemplateResponse(request, f"admin/recommender/console/{template}.html", context)

    def attempt(self, request: HttpRequest, act: Callable[[], str]) -> None:
        """Tell the operator what `act` says it did, or why it would not."""
        try:
            self.message_user(request, act(), messages.SUCCESS)
        except InvalidInput as error:
            self.message_user(request, str(error), messages.ERROR)


class ReadOnlyAdmin(ConsoleAdmin):
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def may(request: HttpRequest, permission: str) -> bool:
    user: Any = request.user
    return user.has_perm(f"recommender.{permission}")


def require(request: HttpRequest, permission: str) -> None:
    if not may(request, permission):
        raise PermissionDenied


def csv_download(
    name: str, heading: Sequence[str], batches: Iterable[Iterable[Sequence[Any]]]
) -> StreamingHttpResponse:
    def text(rows: Iterable[Sequence[Any]]) -> str:
        out = io.StringIO()
        csv.writer(out).writerows(
            [safe_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
        return out.getvalue()

    def pieces() -> Iterator[str]:
        # Without the byte-order mark, Excel reads UTF-8 as a local code page.
        yield "\ufeff" + text([heading])
        yield from filter(None, map(text, batches))

    disposition = {"Content-Disposition": content_disposition_header(True, f"{name}.csv") or ""}
    return StreamingHttpResponse(pieces(), "text/csv; charset=utf-8", headers=disposition)
