"""Click-through, conversion and revenue.

A click or a sale belongs to the period in which its list was seen, so that each rate's top
and bottom are about the same lists.
"""

from collections import defaultdict
from dataclasses import astuple, dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db.models import Count, Sum

from ..models.attribution import Click, Sale, Showing
from .crediting import read_positions


@dataclass
class Funnel:
    impressions: int = 0
    clicks: int = 0
    purchases: int = 0
    revenue: Decimal = Decimal(0)

    @property
    def click_through(self) -> float | None:
        return self.clicks / self.impressions if self.impressions else None

    @property
    def conversion(self) -> float | None:
        return self.purchases / self.clicks if self.clicks else None


def funnels(by: str, *, since: datetime, shelf: str = "") -> dict[Any, Funnel]:
    """One for each "shelf", "build" or "position"."""
    chosen: dict[str, Any] = {"time__gte": since} | ({"shelf": shelf} if shelf else {})
    showings = Showing.objects.filter(**chosen)
    clicks = Click.objects.filter(**{f"showing__{name}": v for name, v in chosen.items()})
    sales = Sale.objects.filter(**{f"click__showing__{name}": v for name, v in chosen.items()})

    found: dict[Any, Funnel] = defaultdict(Funnel)
    if by == "position":
        for positions, count in showings.values_list("positions").annotate(Count("id")):
            for position in read_positions(positions):
                found[position].impressions += count
    else:
        for group, count in showings.values_list(by).annotate(Sum("impressions")):
            found[group].impressions = count
    column = by if by == "position" else f"showing__{by}"
    for group, count in clicks.values_list(column).annotate(Count("id")):
        found[group].clicks = count
    credited = sales.values_list(f"click__{column}").annotate(Count("id"), Sum("revenue"))
    for group, count, revenue in credited:
        found[group].purchases, found[group].revenue = count, revenue
    return dict(found)


def total(parts: list[Funnel]) -> Funnel:
    sums: list[Any] = [sum(column) for column in zip(*map(astuple, parts), strict=True)]
    return Funnel(*sums)


def credited_share(*, since: datetime) -> float | None:
    """Of the revenue from shoppers who may be recorded, the part that followed a shelf's click."""
    sales = Sale.objects.filter(time__gte=since)
    whole, part = (
        s.aggregate(sum=Sum("revenue"))["sum"] for s in (sales, sales.exclude(click=None))
    )
    return float((part or 0) / whole) if whole else None
