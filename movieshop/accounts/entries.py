"""The entries of a shopper's history: reading them, and taking one back."""

from collections.abc import Iterable
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from movieshop.catalog.models import Movie
from movieshop.reviews import actions
from recommender.models import Event
from recommender.shortcuts import forget, history, items_by_key


class Entry(NamedTuple):
    event: Event
    #: None if the film has been deleted.
    movie: Movie | None
    summary: str


def entries(events: Iterable[Event]) -> list[Entry]:
    events = list(events)
    movies = items_by_key({event.item.key for event in events})
    return [Entry(event, movies.get(event.item.key), _summary(event)) for event in events]


def _summary(event: Event) -> str:
    value = event.value or 0
    # For each behaviour: the act, then its undoing.
    wordings = {
        "rating": (_("Rated %(value)g out of 5"), _("Rating removed")),
        "vote": (_("Liked") if value > 0 else _("Not interested"), _("Vote removed")),
        "bookmark": (_("Added to your watchlist"), _("Taken off your watchlist")),
        "share": (_("Shared"), _("Share withdrawn")),
        "purchase": (_("Bought"), _("Refunded")),
        "tag": (_("Tagged"),) * 2,
        "comment": (_("Commented"),) * 2,
        "view": (_("Viewed"),) * 2,
        "dwell": (_("Spent %(value).0f s on its page"),) * 2,
    }
    if event.behaviour.name not in wordings:
        return event.behaviour.name
    return wordings[event.behaviour.name][not value] % {"value": value}


@transaction.atomic
def remove_entry(*, who: actions.Who, event_id: int) -> bool:
    """Forget one event and, if it still stands, the rating, tag or the like that it records.

    A purchase stays in the library. Returns whether the shopper had such an event.
    """
    event = history(who).filter(pk=event_id).first()
    if event is None:
        return False
    same_act = history(who).filter(item=event.item, behaviour=event.behaviour, text=event.text)
    movie = items_by_key([event.item.key]).get(event.item.key)
    stands = same_act.first() == event
    if movie and stands:
        actions.take_back(who=who, movie=movie, behaviour=event.behaviour.name, text=event.text)
    # Taking an act back records that too. Forgetting the latest event takes the earlier with it.
    latest = same_act.first() if stands else event
    if latest:
        forget(who, event_id=latest.pk)
    return True
