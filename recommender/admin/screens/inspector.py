"""Why did, or didn't, this shopper get this item?"""

from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, JsonResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext_lazy as _

from ...catalogue import key_of
from ...console import inspecting, wording
from ...console.finding import search_items
from ...console.tracing import trace
from ...engine.shelves import SHELVES
from ...models import Profile, SimilarityTable
from ...models.screens import Inspector
from ...profiles import has_consent
from ...serving.lists import ask_for
from ...serving.live import current
from ...serving.recommending import recommend
from ...serving.shopper import read_history
from ...serving.sides import side_of
from ..base import may
from ..fields import ItemField, ShopperField
from .screen import Screen

#: Whoever has one of these has a form with an item to choose.
MAY_SEARCH = ("view_inspector", "add_rule", "change_rule", "view_similaritytable")


class InspectorForm(forms.Form):
    shopper = ShopperField(label=_("Shopper"))
    item = ItemField(label=_("Why, or why not, this item"))
    shelf = forms.ChoiceField(
        label=_("On the shelf"),
        required=False,
        choices=lambda: [(name, wording.shelf_title(name)) for name in SHELVES],
    )
    about = ItemField(label=_("On the page of"))

    def clean(self) -> None:
        super().clean()
        shelf = self.cleaned_data["shelf"] = self.cleaned_data.get("shelf") or "for_you"
        if SHELVES[shelf].about_items and not self.errors and not self.cleaned_data["about"]:
            self.add_error("about", _("This shelf is about an item. Say which."))


@admin.register(Inspector)
class InspectorAdmin(Screen):
    def get_urls(self) -> list[URLPattern]:
        items = self.admin_site.admin_view(self.items)
        return [*super().get_urls(), path("items/", items, name="recommender_inspector_items")]

    def items(self, request: HttpRequest) -> JsonResponse:
        if not any(may(request, permission) for permission in MAY_SEARCH):
            raise PermissionDenied
        found = search_items(request.GET.get("q", "")[:300])
        return JsonResponse({"results": [{"key": key_of(i), "name": str(i)} for i in found]})

    def show(self, request: HttpRequest) -> Any:
        form = InspectorForm(request.GET, label_suffix="")
        if form.is_valid() and form.cleaned_data["shopper"]:
            return self.page(request, "inspector", form=form, **_inspection(**form.cleaned_data))
        tables, recent = SimilarityTable.objects.all(), inspecting.recent_shoppers()
        return self.page(request, "inspector", form=form, recent=recent, tables=tables)


def _inspection(*, shopper: Profile, item: Any, shelf: str, about: Any) -> dict[str, Any]:
    who, live = inspecting.who_is(shopper), current()
    history = read_history(who, live.edition)
    shelves = []
    for name in inspecting.shelves_for(about):
        listed = recommend(who, name, item=about if SHELVES[name].about_items else None)
        algorithm = ask_for(name, side_of(who, name, live).options).algorithm
        rows = [
            (
                result,
                inspecting.signal_shares(result, name, algorithm),
                inspecting.drawbacks(result),
            )
            for result in listed
        ]
        signals = list(dict.fromkeys(signal for row in rows for signal, _share in row[1]))
        title = wording.shelf_title(name)
        shelves.append({"listed": listed, "title": title, "rows": rows, "signals": signals})
    return {
        "shopper": shopper,
        "consents": has_consent(who),
        "item": item,
        "shelf": shelf,
        "steps": trace(who=who, shelf=shelf, item=item, about=about) if item else [],
        "item_events": inspecting.latest_events(shopper, key_of(item)) if item else [],
        "shelves": sorted(shelves, key=lambda each: each["listed"].shelf != shelf),
        "preferences": inspecting.preference_rows(history, live.edition),
        "preference_count": len(history.cells.item),
        "events": inspecting.latest_events(shopper),
    }
