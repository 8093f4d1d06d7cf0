from typing import Any

from django.contrib import admin
from django.db.models import Count, Exists, OuterRef, QuerySet, Subquery
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from .models import Comment, Report, Tag
from .moderation import moderate, remove


def _open_reports() -> QuerySet[Report]:
    return Report.objects.filter(comment=OuterRef("pk"), settled=False)


class ShoppersWordsAdmin(admin.ModelAdmin):
    """Staff may hide or delete what shoppers wrote, but never write in their name."""

    list_select_related = ["user", "movie"]
    search_fields = ["text", "user__username", "movie__title"]
    show_full_result_count = False
    ordering = ["-id"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        remove(row=obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        for row in queryset:
            remove(row=row)


class ReportedFilter(admin.SimpleListFilter):
    title = _("reports")
    parameter_name = "reported"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("yes", _("Waiting for a decision"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        return queryset.filter(Exists(_open_reports())) if self.value() else queryset


class ReportInline(admin.TabularInline):
    model = Report
    readonly_fields = ["user", "time", "settled"]
    max_num = 0
    can_delete = False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Report]:
        return super().get_queryset(request).select_related("user")


@admin.register(Comment)
class CommentAdmin(ShoppersWordsAdmin):
    list_display = ["excerpt", "movie", "user", "time", "open_reports", "hidden"]
    list_filter = [ReportedFilter, "hidden"]
    readonly_fields = ["movie", "user", "text", "time", "edited"]
    fields = [*readonly_fields, "hidden"]
    inlines = [ReportInline]
    actions = ["hide", "keep"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Comment]:
        counted = _open_reports().values("comment").annotate(count=Count("pk")).values("count")
        return super().get_queryset(request).annotate(report_count=Subquery(counted))

    def save_model(self, request: HttpRequest, obj: Comment, form: Any, change: bool) -> None:
        moderate(comments=Comment.objects.filter(pk=obj.pk), hidden=obj.hidden)

    @admin.display(description=_("comment"))
    def excerpt(self, comment: Comment) -> str:
        return Truncator(comment.text).chars(100)

    @admin.display(description=_("open reports"))
    def open_reports(self, comment: Any) -> int:
        return comment.report_count or 0

    @admin.action(description=_("Hide selected comments"), permissions=["change"])
    def hide(self, request: HttpRequest, comments: QuerySet[Comment]) -> None:
        count = moderate(comments=comments, hidden=True)
        self.message_user(request, ngettext("Hid %d comment.", "Hid %d comments.", count) % count)

    @admin.action(
        description=_("Show selected comments and dismiss reports"), permissions=["change"]
    )
    def keep(self, request: HttpRequest, comments: QuerySet[Comment]) -> None:
        count = moderate(comments=comments, hidden=False)
        self.message_user(request, ngettext("Kept %d comment.", "Kept %d comments.", count) % count)


@admin.register(Tag)
class TagAdmin(ShoppersWordsAdmin):
    list_display = ["text", "movie", "user", "time"]
    readonly_fields = ["text", "movie", "user", "time"]
