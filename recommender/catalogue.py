"""The host's items: which model they are, what they are called, and which may be shown."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.db import models
from django.utils.module_loading import import_string

from .conf import config
from .engine.features import Fact, words_of
from .errors import InvalidInput
from .models import Item
from .texts import is_storable

# Leaves room for the host's own filters under SQLite's lowest limit of 999 variables.
KEYS_PER_QUERY = 500


def item_model() -> type[models.Model]:
    name = config().item_model
    try:
        return apps.get_model(str(name), require_ready=False)
    except ValueError as error:
        raise ImproperlyConfigured(
            f'RECOMMENDER["ITEM_MODEL"] is {name!r}; it must look like "app_label.ModelName".'
        ) from error
    except LookupError as error:
        raise ImproperlyConfigured(
            f'RECOMMENDER["ITEM_MODEL"] names {name!r}, which is not an installed model.'
        ) from error


def key_field() -> Any:
    meta, name = item_model()._meta, config().key_field
    return meta.pk if name == "pk" else meta.get_field(name)


def all_items() -> models.QuerySet[Any]:
    return item_model()._base_manager.order_by()


def available_items(among: models.QuerySet[Any] | None = None) -> models.QuerySet[Any]:
    """The items that may be shown, narrowed to `among`, whose prefetches and annotations stay."""
    hook = config().available
    available = import_string(hook)() if hook else item_model()._default_manager.all()
    if among is None:
        return available.order_by()
    model = among.model._meta.concrete_model if isinstance(among, models.QuerySet) else None
    if model is not item_model()._meta.concrete_model:
        raise InvalidInput(f"`among` must be a QuerySet of {config().item_model}.")
    if among.query.is_sliced or among.query.combinator:
        return available.filter(pk__in=among.values("pk")).order_by()
    return among.filter(models.Exists(available.filter(pk=models.OuterRef("pk")))).order_by()


def key_of(item: models.Model) -> str:
    if not isinstance(item, item_model()) or item._state.adding or item.pk is None:
        raise InvalidInput(f"{item!r} is not a saved {config().item_model}.")
    return str(getattr(item, config().key_field))


def item_keys(items: models.QuerySet[Any] | None = None) -> list[str]:
    """The key of each of `items`, or of every item that the host has."""
    items = all_items() if items is None else items.prefetch_related(None)
    return [str(key) for key in items.values_list(config().key_field, flat=True)]


def in_chunks(keys: Iterable[Any]) -> Iterator[list[Any]]:
    keys = list(keys)
    for start in range(0, len(keys), KEYS_PER_QUERY):
        yield keys[start : start + KEYS_PER_QUERY]


def with_keys(items: models.QuerySet[Any], keys: Iterable[str]) -> Iterator[models.QuerySet[Any]]:
    """`items` narrowed to `keys`, as QuerySets that are each small enough to run."""
    field = key_field()
    values = (_as_value(field, key) for key in keys)
    for chunk in in_chunks(value for value in values if value is not None):
        yield items.filter(**{f"{field.name}__in": chunk})


def _as_value(field: Any, key: str) -> Any:
    """None for a key that no item can have, such as "abc" for a UUID."""
    try:
        value = field.to_python(key) if is_storable(key) else None
    except ValidationError:
        return None
    return None if isinstance(value, int) and value.bit_length() > 63 else value


def items_by_key(keys: Iterable[str], among: models.QuerySet[Any] | None = None) -> dict[str, Any]:
    """The host's instances for `keys`, withdrawn ones too. Unknown keys are left out."""
    name = config().key_field
    return {
        str(getattr(item, name)): item
        for chunk in with_keys(all_items() if among is None else among, map(str, keys))
        for item in chunk
    }


def item_ids(keys: Iterable[str]) -> dict[str, int]:
    """The recommender's number for each key, allotted on first use."""

    def known(wanted: Iterable[str]) -> Iterator[tuple[str, int]]:
        for chunk in in_chunks(wanted):
            yield from Item.objects.filter(key__in=chunk).values_list("key", "id")

    distinct = list(dict.fromkeys(keys))
    ids = dict(known(distinct))
    missing = [key for key in distinct if key not in ids]
    for chunk in in_chunks(missing):
        # Another process may be allotting the same keys.
        Item.objects.bulk_create((Item(key=key) for key in chunk), ignore_conflicts=True)
    return ids | dict(known(missing))


def item_facts(columns: Mapping[str, int], *, whole: bool = False) -> list[Fact]:
    """The features of the items whose keys are in `columns`; `whole` says that is nearly all."""
    chunks = [all_items()] if whole else list(with_keys(all_items(), columns))

    def values(lookup: str) -> Iterator[tuple[int, Any]]:
        for chunk in chunks:
            for key, value in chunk.values_list(config().key_field, lookup):
                if value not in (None, "") and str(key) in columns:
                    yield columns[str(key)], value

    facts: list[Fact] = []
    for label, lookup in config().features.items():
        facts.extend((column, label, value) for column, value in values(lookup))
    for lookup in config().text_fields:
        for column, text in values(lookup):
            facts.extend(words_of(column, str(text)))
    return facts
