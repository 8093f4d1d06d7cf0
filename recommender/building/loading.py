"""Reading the whole log and catalogue into arrays."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from django.db import connection
from django.db.models import Q, QuerySet
from django.db.models.expressions import RawSQL

from ..catalogue import item_facts, item_keys
from ..engine.events import Events
from ..engine.features import TAG, Fact, Features, tag_name
from ..engine.model import Log, Model, Recipe
from ..models import Batch, Event, Item
from ..models.events import MARKS_SQL
from ..storage import Snapshot
from .recipe import current_recipe

ROWS_PER_QUERY = 100_000
MAX_TAG_LENGTH = 60


@dataclass(frozen=True)
class Ingredients:
    """All that a build is made from."""

    log: Log
    recipe: Recipe
    keys: tuple[str, ...]
    profiles: np.ndarray
    behaviours: tuple[int, ...]

    def snapshot(self, model: Model) -> Snapshot:
        return Snapshot(model, self.keys, self.profiles, self.behaviours)


def load_ingredients(weights: Mapping[str, float] | None = None) -> Ingredients:
    """Events about items that the host has deleted are left out."""
    recipe, behaviours = current_recipe(weights)
    stored = _settled_events()
    # Ties go to the lower index, so the order must not be left to the database.
    keys = tuple(sorted(item_keys(), key=lambda key: (len(key), key)))
    columns = {key: column for column, key in enumerate(keys)}
    raw = _read(stored)

    ids = {
        id_: columns[key] for id_, key in Item.objects.values_list("id", "key") if key in columns
    }
    item = _renumber(raw.item, list(ids), list(ids.values()))
    behaviour = _renumber(raw.behaviour, behaviours, range(len(behaviours)))
    profiles = np.flatnonzero(np.bincount(raw.user)).astype(np.int32)
    user = _renumber(raw.user, profiles, range(len(profiles)))
    events = Events.of(user, item, behaviour, raw.value, raw.time, raw.marks)
    if not (known := (item >= 0) & (behaviour >= 0)).all():
        events = events.take(known)

    features = Features().adding(item_facts(columns, whole=True), items=len(keys))
    scheme = recipe.scheme
    counted = dict(zip(scheme.names, scheme.weights, strict=True)).get(TAG)
    tags = tuple(_tags(stored, columns)) if counted else ()
    return Ingredients(
        Log(events, features, len(profiles), tags), recipe, keys, profiles, behaviours
    )


def _settled_events() -> QuerySet[Event]:
    """An import that completes while we read must not be half in and half out."""
    batches = dict(Batch.objects.values_list("id", "complete"))
    if not batches:
        return Event.objects.filter(batch=None)
    events = Event.objects.filter(Q(batch=None) | Q(batch__lte=max(batches)))
    unfinished = [batch for batch, complete in batches.items() if not complete]
    return events.exclude(batch__in=unfinished)


def _read(events: QuerySet[Event]) -> Events:
    """Many short queries, so that no snapshot is held open and few tuples exist at once."""
    marks = RawSQL(MARKS_SQL, ())
    columns = events.values_list("profile", "item", "behaviour", "value", "time", marks)
    last = Event.objects.order_by("-id").values_list("id", flat=True).first() or 0
    chunks, start = [Events.of(*np.zeros((6, 0)))], 0
    with connection.cursor() as cursor:
        while start < last:
            later = Event.objects.filter(id__gt=start).order_by("id").values_list("id", flat=True)
            stop = (later.first() or last) + ROWS_PER_QUERY
            chunk = columns.filter(id__gt=start, id__lte=stop).order_by("id")
            cursor.execute(*chunk.query.sql_with_params())
            chunks.append(Events.of(*np.array(cursor.fetchall(), float).reshape(-1, 6).T))
            start = stop
    return Events(*map(np.concatenate, zip(*chunks, strict=True)))


def _renumber(
    values: np.ndarray, old: Sequence[int] | np.ndarray, new: Sequence[int]
) -> np.ndarray:
    """Each value's new number, or -1."""
    table = np.full(max(values.max(initial=0), max(old, default=0)) + 1, -1, np.int32)
    table[np.asarray(old, int)] = new
    return table[values]


def _tags(events: QuerySet[Event], columns: Mapping[str, int]) -> Iterator[Fact]:
    """Complaints such as "boring" say what one person felt, not what the item is like."""
    tags = events.filter(behaviour__name=TAG, value__gte=0).exclude(text="")
    for key, text in tags.values_list("item__key", "text").order_by("id"):
        if key in columns and len(text) <= MAX_TAG_LENGTH:
            yield columns[key], TAG, tag_name(text)
