"""Shelves, and the rules that steer them."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from ..catalogue import item_ids, key_of
from ..console import wording
from ..engine.shelves import SHELVES
from ..models import Item, Shelf
from ..models.steering import Rule
from ..models.tuning import TABLE_BEHAVIOURS
from .base import ConsoleAdmin
from .fields import ItemField


def options_of(shelf: str) -> list[str]:
    """The options that make a difference to this shelf."""
    kind = SHELVES[shelf]
    return [
        *(["algorithm"] if kind.personal else []),
        *(["table"] if kind.personal or shelf in TABLE_BEHAVIOURS else []),
        "size",
        *(["variety"] if kind.personal else []),
        *(["require_rating", "rating_cutoff"] if kind.for_shopper else []),
    ]


OPTION_HELP = {
    "algorithm": _("How the items are chosen. The blend learns what works best in this shop."),
    "table": _("The similarity table that the shelf, or an item- or user-based algorithm, reads."),
    "size": _("How many items, unless the page itself asks for a number."),
}


class ShelfForm(forms.ModelForm):
    class Meta:
        help_texts = OPTION_HELP

    def clean(self) -> None:
        super().clean()
        if self.has_changed() and any(t.is_running for t in self.instance.experiments.all()):
            message = _("An A/B test is comparing against these options. Stop the test first.")
            raise forms.ValidationError(message)


@admin.register(Shelf)
class ShelfAdmin(ConsoleAdmin):
    form = ShelfForm
    list_display = ["name", "title", "algorithm", "table", "size"]
    list_select_related = ["table"]

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return options_of(obj.name if obj else "for_you")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=_("title"))
    def title(self, shelf: Shelf) -> str:
        return wording.shelf_title(shelf.name)


class ShelfChoice(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        return wording.shelf_title(obj.name)


class RuleForm(forms.ModelForm):
    item = ItemField(label=_("Item"))

    class Meta:
        field_classes = {"shelf": ShelfChoice}
        help_texts = {
            "action": _(
                "Pin gives it a fixed place, labelled as featured. Boost moves it up, "
                "bury moves it to the end, and hide takes it off the shelf."
            )
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.item_id:
            self.initial["item"] = self.instance.item.key

    def clean_item(self) -> Item | None:
        if self.cleaned_data["item"] is None:
            return None
        key = key_of(self.cleaned_data["item"])
        return Item.objects.get(pk=item_ids([key])[key])


@admin.register(Rule)
class RuleAdmin(ConsoleAdmin):
    form = RuleForm
    list_display = ["what", "where", "state", "starts", "ends", "note"]
    list_filter = ["action", "shelf"]
    list_select_related = ["item", "item_class", "shelf"]
    autocomplete_fields = ["item_class"]
    fieldsets = [
        (None, {"fields": ["action", "item", "item_class", "shelf", "position", "strength"]}),
        (_("When"), {"fields": ["starts", "ends", "note"]}),
    ]

    class Media:
        js = ["recommender/console.js"]

    @admin.display(description=_("rule"))
    def what(self, rule: Rule) -> str:
        return wording.rule_sentence(rule)

    @admin.display(description=_("shelf"))
    def where(self, rule: Rule) -> str:
        return wording.rule_shelf(rule)

    @admin.display(description=_("state"))
    def state(self, rule: Rule) -> str:
        return wording.rule_state(rule)
