"""The filters above a list of films."""

from typing import Any

from django import forms
from django.db.models import Exists, F, OuterRef
from django.utils.translation import gettext_lazy as _

from .models import Genre, on_sale
from .search import MAX_QUERY_LENGTH, SORTS


def genres_on_sale() -> list[Genre]:
    return list(Genre.objects.filter(Exists(on_sale().filter(genres=OuterRef("pk")))))


def _genres() -> list[tuple[str, Any]]:
    return [("", _("Any genre")), *((genre.name, genre.name) for genre in genres_on_sale())]


def _decades() -> list[tuple[Any, Any]]:
    dated = on_sale().exclude(year=None).annotate(decade=F("year") / 10 * 10)
    decades = dated.order_by("-decade").values_list("decade", flat=True).distinct()
    return [("", _("Any decade")), *((d, _("%(decade)ss") % {"decade": d}) for d in decades)]


def _ratings() -> list[tuple[Any, Any]]:
    floors = ((s, _("%(stars)s and up") % {"stars": s}) for s in (4.5, 4, 3.5, 3))
    return [("", _("Any rating")), *floors]


class FilterForm(forms.Form):
    """Takes any sound value, not only those in its menus, so that old links keep working."""

    genre = forms.CharField(label=_("Genre"), max_length=100, required=False, widget=forms.Select)
    decade = forms.IntegerField(
        label=_("Decade"), min_value=0, max_value=9990, required=False, widget=forms.Select
    )
    min_rating = forms.FloatField(
        label=_("Rating"), min_value=0, max_value=5, required=False, widget=forms.Select
    )
    max_price = forms.DecimalField(
        label=_("Price up to"),
        min_value=0,
        max_digits=11,
        decimal_places=2,
        required=False,
        widget=forms.NumberInput(attrs={"placeholder": _("Any price")}),
    )

    def __init__(self, data: Any, *, without: tuple[str, ...] = ()) -> None:
        super().__init__(data, label_suffix="")
        for name in without:
            self.fields.pop(name, None)
        for name, menu in {"genre": _genres, "decade": _decades, "min_rating": _ratings}.items():
            if name in self.fields:
                self.fields[name].widget.choices = menu()

    def filters(self) -> dict[str, Any]:
        """Arguments for `find_movies`. A bad value is left out, and shown in `errors`."""
        self.is_valid()
        return {
            "query" if name == "q" else name: value
            for name, value in self.cleaned_data.items()
            if value not in (None, "")
        }


class BrowseForm(FilterForm):
    q = forms.CharField(
        label=_("Title or person"),
        max_length=MAX_QUERY_LENGTH,
        required=False,
        widget=forms.SearchInput(attrs={"autocomplete": "off"}),
    )
    sort = forms.ChoiceField(
        label=_("Sort by"),
        choices=[("", _("Best match")), *((name, label) for name, (label, _by) in SORTS.items())],
        required=False,
    )

    field_order = ["q"]
