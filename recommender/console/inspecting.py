"""One shopper's preferences and shelves, laid open."""

from typing import Any

import numpy as np
from django.utils.translation import gettext_lazy as _

from ..engine.denoising import MUTED, OWNED, RATED, REFUSED
from ..engine.ranking import History, Source
from ..engine.shelves import SHELVES
from ..models import Event, Profile
from ..profiles import Who
from ..serving.edition import Edition
from ..serving.results import Recommendation
from .finding import item_names
from .wording import signal_name

MOST_PREFERENCES = 300
LATEST_EVENTS = 30
#: As a label, and as what the shopper has done.
STATES = {
    OWNED: (_("bought"), _("bought it")),
    RATED: (_("rated"), _("rated it")),
    REFUSED: (_("turned down"), _("turned it down")),
    MUTED: (_("muted"), _("muted it")),
}


def who_is(profile: Profile) -> Who:
    """An account goes through the host's consent hook, as its own requests do."""
    return profile.user or profile


def shelves_for(about: Any) -> list[str]:
    """The shelves that can be filled with, or without, an item to be about."""
    return [name for name, kind in SHELVES.items() if about or not kind.about_items]


def preference_rows(history: History, edition: Edition) -> list[dict[str, Any]]:
    """The strongest first, whether like or dislike."""
    cells, behaviours = history.cells, edition.model.recipe.scheme.names
    order = np.argsort(-np.abs(cells.value), kind="stable")[:MOST_PREFERENCES]
    keys = [edition.keys[item] for item in cells.item[order]]
    names = item_names(keys)
    return [
        {
            "key": key,
            "name": names[key],
            "value": float(cells.value[cell]),
            "parts": [
                (behaviour, float(part))
                for behaviour, part in zip(behaviours, cells.parts[cell], strict=True)
                if part
            ],
            "marks": [mark for bit, (mark, _deed) in STATES.items() if cells.state[cell] & bit],
        }
        for key, cell in zip(keys, order, strict=True)
    ]


def latest_events(profile: Profile, key: str | None = None) -> list[tuple[Event, str]]:
    """Each with its item's name."""
    events = Event.objects.visible().filter(profile=profile).select_related("item", "behaviour")
    events = events.filter(item__key=key) if key else events
    latest = list(events.order_by("-id")[:LATEST_EVENTS])
    names = item_names([event.item.key for event in latest])
    return [(event, names[event.item.key]) for event in latest]


def signal_shares(result: Recommendation, shelf: str, algorithm: str) -> list[tuple[str, float]]:
    """Each signal's part of all that raised the score, the largest first."""
    if result.featured:
        return []
    alone = {Source.PERSONAL.value: algorithm, Source.RELATED.value: shelf}
    raised: dict[str, float] = {}
    for signal, amount in (result.shares or {alone.get(result.source, result.source): 1}).items():
        raised[signal_name(signal)] = raised.get(signal_name(signal), 0) + amount
    total = sum(amount for amount in raised.values() if amount > 0)
    shares = [(name, amount / total) for name, amount in raised.items() if amount > 0]
    return sorted(shares, key=lambda share: -share[1])


def drawbacks(result: Recommendation) -> list[str]:
    """The signals that lowered the score by at least a tenth of what raised it, the worst first."""
    shares = result.shares or {}
    raised = sum(amount for amount in shares.values() if amount > 0)
    worst_first = sorted(shares, key=shares.__getitem__)
    return [signal for signal in worst_first if shares[signal] < -raised / 10]


def recent_shoppers(count: int = 8) -> list[Profile]:
    ids = Event.objects.visible().order_by("-id").values_list("profile", flat=True)[:500]
    recent = list(dict.fromkeys(ids))[:count]
    found = Profile.objects.select_related("user").in_bulk(recent)
    return [found[pk] for pk in recent if pk in found]
