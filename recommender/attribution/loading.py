"""Storing lists that were seen in the past, many at once."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction

from ..catalogue import in_chunks, item_ids
from ..errors import InvalidInput
from ..models import Profile
from ..models.attribution import Click, Sale, Showing
from ..models.steering import Experiment
from .crediting import Place, write_positions


class PastList(NamedTuple):
    #: An imported shopper's id.
    user: str
    time: datetime
    shelf: str
    source: str
    positions: Sequence[int]
    click: Place | None = None
    experiment: Experiment | None = None
    variant: bool = False


class PastSale(NamedTuple):
    user: str
    item: str
    time: datetime
    revenue: Decimal
    #: The place in `lists` of the list whose click earned it, if one did.
    credited_to: int | None = None


@transaction.atomic
def load_traffic(*, lists: Sequence[PastList], sales: Sequence[PastSale] = ()) -> None:
    """Add impressions, clicks and sales of shoppers whose events have been imported."""
    profiles = _profile_ids({each.user for each in lists} | {sale.user for sale in sales})
    clicked = {n: each.click for n, each in enumerate(lists) if each.click}
    items = item_ids([*(key for key, _ in clicked.values()), *(sale.item for sale in sales)])
    showings = Showing.objects.bulk_create(
        Showing(
            profile_id=profiles[each.user],
            nonce=-1,
            time=each.time,
            shelf=each.shelf,
            source=each.source,
            experiment=each.experiment,
            variant=each.variant,
            positions=write_positions(each.positions),
            impressions=len(each.positions),
        )
        for each in lists
    )
    clicks = {
        n: Click(showing=showings[n], item_id=items[key], position=position, time=lists[n].time)
        for n, (key, position) in clicked.items()
    }
    Click.objects.bulk_create(clicks.values())
    Sale.objects.bulk_create(
        Sale(
            profile_id=profiles[sale.user],
            item_id=items[sale.item],
            click=None if sale.credited_to is None else clicks[sale.credited_to],
            revenue=sale.revenue,
            time=sale.time,
        )
        for sale in sales
    )


def _profile_ids(users: Iterable[str]) -> dict[str | None, int]:
    found: dict[str | None, int] = {}
    for chunk in in_chunks(users):
        found.update(Profile.objects.filter(outside_id__in=chunk).values_list("outside_id", "id"))
        if unknown := set(chunk) - found.keys():
            raise InvalidInput(f"No events of the user {min(unknown)!r} have been imported.")
    return found
