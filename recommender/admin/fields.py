"""Form fields in which an operator names an item or a shopper."""

from typing import Any

from django import forms
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from ..console.finding import find_item, find_shopper
from ..errors import InvalidInput


class FindingField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(max_length=300, required=False, **options)

    def find(self, text: str) -> Any:
        raise NotImplementedError

    def clean(self, value: Any) -> Any:
        text = super().clean(value)
        try:
            return self.find(text) if text else None
        except InvalidInput as error:
            raise forms.ValidationError(str(error)) from None


class ItemField(FindingField):
    """Cleans to an instance of the host's item model."""

    def find(self, text: str) -> Any:
        return find_item(text)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        return super().widget_attrs(widget) | {
            "class": "vTextField",
            "placeholder": _("Name or key"),
            "autocomplete": "off",
            "data-suggest": reverse_lazy("admin:recommender_inspector_items"),
        }


class ShopperField(FindingField):
    """Cleans to a `Profile`."""

    def find(self, text: str) -> Any:
        return find_shopper(text)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        hint = _("User name, email, id or #number")
        return super().widget_attrs(widget) | {"class": "vTextField", "placeholder": hint}
