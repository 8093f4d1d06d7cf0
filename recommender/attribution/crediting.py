"""Storing impressions and clicks, and crediting each purchase to the last click before it."""

from collections.abc import Collection
from datetime import datetime, timedelta
from decimal import Decimal, InvalidOperation

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from ..catalogue import item_ids, items_by_key, key_of
from ..errors import InvalidInput
from ..models import Profile
from ..models.attribution import Click, Sale, Showing
from ..models.steering import Experiment
from ..profiles import Who, find_profile, has_consent
from .tokens import read_token

#: A purchase is credited to a click on the same item at most this long before.
CREDIT_WINDOW = timedelta(days=7)
MAX_REVENUE = 10**12

#: An item's key, and its position in the list.
Place = tuple[str, int]


def credit_list(
    who: Who,
    token: str,
    *,
    seen: Collection[Place] = (),
    clicked: Collection[Place] = (),
    time: datetime | None = None,
) -> None:
    """Note which items of a served list were seen or clicked. Repeats count once."""
    served, places = read_token(token), {*seen, *clicked}
    for key, position in places:
        if not served.has(key, position):
            raise InvalidInput(f"That list did not have {key!r} at position {position}.")
    profile = find_profile(who, create=True) if places and has_consent(who) else None
    if profile is None:
        return
    time = time or timezone.now()
    ids = item_ids(items_by_key(key for key, _ in clicked))
    tests = Experiment.objects.filter(pk=served.experiment)
    with transaction.atomic():
        # Two reports on one list can arrive together; the lock makes the second see the first.
        if not Profile.objects.select_for_update().filter(pk=profile.pk).values_list("pk"):
            return
        showing = profile.showings.filter(nonce=served.nonce).first() or Showing(
            profile=profile,
            nonce=served.nonce,
            time=time,
            shelf=served.shelf,
            source=served.source,
            build=served.build or None,
            experiment=tests.first() if served.experiment else None,
            variant=served.variant,
        )
        positions = {*read_positions(showing.positions), *(position for _, position in places)}
        showing.positions, showing.impressions = write_positions(positions), len(positions)
        showing.save()
        Click.objects.bulk_create(
            (
                Click(showing=showing, item_id=ids[key], position=position, time=time)
                for key, position in clicked
                if key in ids
            ),
            ignore_conflicts=True,
        )


def credit_purchase(
    who: Who, item: Model, revenue: Decimal | float, *, time: datetime | None = None
) -> None:
    """Count a sale, for the shelf on which this shopper last clicked the item, if they did."""
    key, amount, time = key_of(item), _amount(revenue), time or timezone.now()
    profile = find_profile(who, create=True) if has_consent(who) else None
    if profile is None:
        return
    item_id = item_ids([key])[key]
    clicks = Click.objects.filter(
        showing__profile=profile, item=item_id, time__range=(time - CREDIT_WINDOW, time)
    )
    click = clicks.order_by("time", "id").last()
    Sale.objects.create(profile=profile, item_id=item_id, click=click, revenue=amount, time=time)


def credit_refund(who: Who, item: Model) -> None:
    """Take back this shopper's latest sale of the item, with its revenue."""
    sales = Sale.objects.filter(profile=find_profile(who), item__key=key_of(item))
    if sale := sales.order_by("time", "id").last():
        sale.delete()


def read_positions(text: str) -> list[int]:
    return [int(position) for position in text.split(",") if position]


def write_positions(positions: Collection[int]) -> str:
    return ",".join(map(str, sorted(positions)))


def _amount(revenue: Decimal | float) -> Decimal:
    try:
        if 0 <= (amount := Decimal(str(revenue))) < MAX_REVENUE:
            return amount
    except InvalidOperation:
        pass
    raise InvalidInput(f"Revenue is an amount from 0 to {MAX_REVENUE:,}, not {revenue!r}.")
