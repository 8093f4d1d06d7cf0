"""Profiles and events. Their lists never count or sort a whole table."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from ..catalogue import key_of
from ..console.finding import find_item, find_shopper, kind_of
from ..errors import InvalidInput
from ..models import Event, Profile
from .base import ReadOnlyAdmin


class NewestFirst(ChangeList):
    """Pages by id, with a link to what is older, in place of numbered pages."""

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        return ["-id"]

    def get_results(self, request: HttpRequest) -> None:
        rows = list(self.queryset[: self.list_per_page + 1])
        self.result_list = rows[: self.list_per_page]
        self.result_count = self.full_result_count = len(self.result_list)
        self.can_show_all = self.multi_page = self.show_full_result_count = False
        self.show_admin_actions = False
        more = len(rows) > self.list_per_page
        self.older = self.get_query_string({"id__lt": rows[-2].pk}) if more else ""
        self.newest = self.get_query_string(remove=["id__lt"]) if "id__lt" in self.params else ""


class LargeTableAdmin(ReadOnlyAdmin):
    change_list_template = "admin/recommender/large_list.html"
    search_fields = ["id"]
    sortable_by = ()
    actions = None
    #: The filters that an index serves.
    indexed = ["id__lt"]

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return NewestFirst

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        return lookup in self.indexed

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Refusing this outright would stop the admin from deleting users, too."""
        return admin.ModelAdmin.has_delete_permission(self, request, obj)


def _found(find: Any, text: str) -> Any:
    try:
        return find(forms.CharField(max_length=300).clean(text))
    except (InvalidInput, forms.ValidationError):
        return None


@admin.register(Profile)
class ProfileAdmin(LargeTableAdmin):
    list_display = ["number", "shopper", "kind", "created", "look"]
    fields = ["number", "shopper", "kind", "created", "look"]
    list_display_links = ["number", "shopper"]
    search_help_text = _("A whole user name, email address, imported id or #number.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Profile]:
        return super().get_queryset(request).prefetch_related("user")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if search_term:
            shopper = _found(find_shopper, search_term)
            queryset = queryset.filter(pk=shopper and shopper.pk)
        return queryset, False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The stock page would load and print every one of their events."""
        what = _("%s, with their events, impressions, clicks and credited sales")
        return [what % profile for profile in objs], {}, set(), []

    @admin.display(description=_("number"))
    def number(self, profile: Profile) -> str:
        return f"#{profile.pk}"

    @admin.display(description=_("shopper"))
    def shopper(self, profile: Profile) -> str:
        return str(profile)

    @admin.display(description=_("kind"))
    def kind(self, profile: Profile) -> str:
        return kind_of(profile)

    @admin.display(description=_("lists and history"))
    def look(self, profile: Profile) -> str:
        return self.link(_("Inspect"), "inspector_changelist", query=f"?shopper=%23{profile.pk}")


@admin.register(Event)
class EventAdmin(LargeTableAdmin):
    list_display = ["happened", "shopper", "behaviour", "item", "amount", "words"]
    fields = ["happened", "profile", "behaviour", "item", "amount", "text", "muted", "batch"]
    list_select_related = ()
    indexed = ["id__lt", "profile"]
    search_help_text = _("One shopper or one item.")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return Event.objects.visible().prefetch_related("profile__user", "behaviour", "item")

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        if not search_term:
            return queryset, False
        if shopper := _found(find_shopper, search_term):
            return queryset.filter(profile=shopper), False
        item = _found(find_item, search_term)
        return queryset.filter(item__key=key_of(item)) if item else queryset.none(), False

    @admin.display(description=_("time"))
    def happened(self, event: Event) -> Any:
        return event.when or _("unknown")

    @admin.display(description=_("shopper"))
    def shopper(self, event: Event) -> str:
        return self.link(event.profile, "event_changelist", query=f"?profile={event.profile_id}")

    @admin.display(description=_("value"))
    def amount(self, event: Event) -> Any:
        return _("withdrawn") if event.value is None else f"{round(event.value, 2):g}"

    @admin.display(description=_("text"))
    def words(self, event: Event) -> str:
        return Truncator(event.text).chars(60)
