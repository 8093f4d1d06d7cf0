"""The host's `RECOMMENDER` setting, validated once."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.signals import setting_changed
from django.dispatch import receiver


@dataclass(frozen=True, kw_only=True)
class Config:
    """Each field is a key of the setting, in lower case. Hooks are dotted paths."""

    item_model: str
    #: The unique, unchanging field that names an item in files, commands and the API.
    key_field: str = "pk"
    #: Label -> lookup from the item model. Numbers and dates are grouped, as in decades.
    features: Mapping[str, str] = field(default_factory=dict)
    #: Lookups whose words become features.
    text_fields: Sequence[str] = ()
    #: The labels in `features` by which items are classified.
    classes: Sequence[str] = ()
    #: `() -> QuerySet` of the items that may be shown.
    available: str | None = None
    #: `(keys) -> None`, which makes the items that `import_events --create-items` finds missing.
    create_items: str | None = None
    #: `(request or None, user or None) -> bool`: may this person be recorded and profiled?
    consent: str | None = None
    #: `(text) -> float` in [-1, 1].
    sentiment: str = "recommender.sentiment.score"
    #: The alias in `STORAGES` that holds builds. It must not be served to the public.
    storage: str = "recommender"
    #: Let bought items return to personal shelves, for shops that sell consumables.
    repeat_purchases: bool = False
    #: The lowest and highest rating that is accepted.
    rating_scale: tuple[float, float] = (0.0, 5.0)
    #: Threads that a rebuild may use; by default, one for each core.
    threads: int | None = None
    #: Among how many workers a rebuild is shared. They must all reach the same storage.
    workers: int = 1
    #: Hours between scheduled rebuilds.
    rebuild_hours: float = 1.0
    #: Days for which builds that are no longer live, idle guests and impressions are kept.
    keep_builds_days: float = 7.0
    keep_guests_days: float = 90.0
    keep_impressions_days: float = 90.0


@cache
def config() -> Config:
    given = getattr(settings, "RECOMMENDER", None)
    if not isinstance(given, Mapping) or "ITEM_MODEL" not in given:
        raise ImproperlyConfigured('Set RECOMMENDER = {"ITEM_MODEL": "app_label.ModelName"}.')
    known = {option.name.upper() for option in fields(Config)}
    if unknown := sorted(set(map(str, given)) - known):
        raise ImproperlyConfigured(
            f"RECOMMENDER has unknown keys: {', '.join(unknown)}. "
            f"The known ones are {', '.join(sorted(known))}."
        )
    return Config(**{key.lower(): value for key, value in given.items()})


@receiver(setting_changed)
def _forget_config(*, setting: str, **kwargs: Any) -> None:
    if setting == "RECOMMENDER":
        config.cache_clear()
