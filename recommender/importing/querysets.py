"""Loads what a site already has, such as order lines and reviews."""

from collections.abc import Iterator
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import FieldDoesNotExist, FieldError
from django.db import models

from ..catalogue import item_model
from ..conf import config
from ..errors import InvalidInput
from ..recording import behaviour_named
from .reading import events_from_rows
from .storing import Imported, store_events


def load_events(
    queryset: models.QuerySet[Any],
    behaviour: str,
    *,
    user: str = "user",
    item: str = "item",
    value: str | None = None,
    time: str | None = None,
    text: str | None = None,
) -> Imported:
    """Store an event for each row, in the account of its user. It is safe to run again.

        load_events(Line.objects.all(), "purchase", user="order__user", item="product")

    The keywords are lookups from the QuerySet's model, or names of its annotations. `user` must
    lead to the user model and `item` to the item model. Rows that lack either are left out, and
    so are empty comments and ratings.
    """
    kind = behaviour_named(behaviour)
    _check_target(queryset, "user", user, get_user_model())
    _check_target(queryset, "item", item, item_model())
    key = f"{item}__{config().key_field}"
    optional = [lookup or models.Value(None, models.TextField()) for lookup in (value, time, text)]
    if not (queryset.ordered or queryset.query.is_sliced):
        queryset = queryset.order_by("pk")
    try:
        found = queryset.prefetch_related(None).values_list(f"{user}__pk", key, *optional)
    except FieldError as error:
        raise InvalidInput(str(error)) from error

    def rows() -> Iterator[tuple[Any, ...]]:
        for account, item_key, amount, when, words in found.iterator(chunk_size=5000):
            unsaid = (text and kind.kind == kind.Kind.TEXT and not (words or "").strip()) or (
                value and kind.kind == kind.Kind.RATING and amount is None
            )
            if account is not None and item_key is not None and not unsaid:
                yield account, item_key, behaviour, amount, when, words

    events = events_from_rows(rows(), name=queryset.model._meta.label)
    return store_events(events=events, accounts="pk", keep_ids=False)


def _check_target(
    queryset: models.QuerySet[Any], keyword: str, lookup: str, wanted: type[models.Model]
) -> None:
    """A lookup that led to some other model would load its ids as those of users or items."""
    model = queryset.model
    try:
        for name in lookup.split("__"):
            model = model._meta.get_field(name).related_model
        fits = issubclass(model, wanted._meta.concrete_model or wanted)
    except (FieldDoesNotExist, AttributeError, TypeError):
        fits = False
    if not fits:
        raise InvalidInput(
            f"`{keyword}` must be a lookup that leads from {queryset.model._meta.label} to "
            f"{wanted._meta.label}; {lookup!r} does not."
        )
