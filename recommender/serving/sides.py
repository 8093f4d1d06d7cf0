"""Which options a shopper's shelf is filled with, while an A/B test runs on it."""

from typing import Any, NamedTuple

from django.db import connection
from django.middleware.csrf import get_token

from ..attribution.seeds import first_seed, in_variant
from ..models import Profile
from ..models.tuning import ShelfOptions
from ..profiles import Who, has_consent, identity
from .live import Live


class Side(NamedTuple):
    options: ShelfOptions
    experiment: int | None = None
    variant: bool = False


def side_of(who: Who, shelf: str, live: Live) -> Side:
    """It makes a query only while a test runs on this shelf."""
    usual = live.shelf(shelf)
    test = next((t for t in live.tests if t.shelf_id == usual.pk and t.is_running), None)
    seed = _seed(who) if test and has_consent(who) else None
    if test is None or seed is None:
        return Side(usual)
    variant = in_variant(seed, test.pk)
    return Side(test if variant else usual, test.pk, variant)


def _seed(who: Who) -> int | None:
    found = identity(who)
    if found:
        field: Any = Profile._meta.get_field(found[0])
        with connection.cursor() as cursor:
            cursor.execute(
                f"SELECT seed FROM {Profile._meta.db_table} WHERE {found[0]} = %s",
                [field.get_db_prep_value(found[1], connection)],
            )
            if row := cursor.fetchone():
                return row[0]
    if found is None or found[0] == "guest":
        if not hasattr(who, "META"):
            return None
        get_token(who)  # Gives a new browser the cookie that its seed is drawn from.
    return first_seed(who, found)
