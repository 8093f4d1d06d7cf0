"""Turning acts into events."""

import time as clock
from datetime import datetime
from typing import Any

from django.db import models
from django.utils.module_loading import import_string

from .catalogue import item_ids, key_of
from .conf import config
from .errors import InvalidInput
from .history import delete_events
from .models import Behaviour, Event
from .models.events import MAX_KEY_LENGTH
from .profiles import Who, find_profile, has_consent
from .texts import check_text

MAX_TEXT_LENGTH = 20_000
MAX_VALUE = 1e9
#: Allows for clocks that run fast, and for local times read as UTC.
FUTURE_SECONDS = 24 * 3600

Kind = Behaviour.Kind


def behaviour_named(name: str) -> Behaviour:
    behaviours = {behaviour.name: behaviour for behaviour in Behaviour.objects.all()}
    if name not in behaviours:
        raise InvalidInput(f"Unknown behaviour {name!r}. Use one of: {', '.join(behaviours)}.")
    return behaviours[name]


def checked_value(behaviour: Behaviour, value: Any, text: str = "") -> float:
    """The value to store for an act: validated, 1 by default, or the sentiment of its words."""
    check_text("A tag or comment", text, longest=MAX_TEXT_LENGTH)
    if behaviour.kind == Kind.TEXT:
        if not text.strip():
            raise InvalidInput(f"A {behaviour.name} needs text.")
        return max(-1.0, min(1.0, float(import_string(config().sentiment)(text))))
    if value is None:
        if behaviour.kind == Kind.RATING:
            raise InvalidInput(f"A {behaviour.name} needs a value.")
        return 1.0
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        raise InvalidInput(f"The value {value!r} is not a number.") from None
    if behaviour.kind == Kind.RATING:
        low, high = config().rating_scale
        fits, rule = low <= number <= high, f"from {low:g} to {high:g}"
    elif behaviour.kind == Kind.VOTE:
        fits, rule = number in (-1, 0, 1), "1, -1, or 0 to withdraw it"
    elif behaviour.kind == Kind.FLAG:
        fits, rule = number in (0, 1), "1, or 0 to withdraw it"
    else:
        fits, rule = 0 <= number <= MAX_VALUE, f"from 0 to {MAX_VALUE:,.0f}"
    if not fits:
        raise InvalidInput(f"The value of a {behaviour.name} is {rule}, not {number:g}.")
    return number


def _epoch(time: datetime | float | None) -> float:
    now = clock.time()
    if time is None:
        return now
    seconds = time.timestamp() if isinstance(time, datetime) else time
    if not isinstance(seconds, int | float) or not 0 <= seconds <= now + FUTURE_SECONDS:
        raise InvalidInput(f"The time {time} is not between 1970 and now.")
    # An act dated ahead would outrank whatever the shopper does next.
    return min(float(seconds), now)


def record(
    who: Who,
    item: models.Model,
    behaviour: str,
    value: Any = None,
    *,
    text: str = "",
    time: datetime | float | None = None,
    client_id: str = "",
) -> Event | None:
    """Store one act. It shapes this shopper's very next list.

    Returns None, storing nothing, without consent, and for a new guest during a GET. An act
    whose `client_id` this shopper has used before returns the first event.
    """
    kind, key = behaviour_named(behaviour), key_of(item)
    fields: dict[str, Any] = {
        "value": checked_value(kind, value, text),
        "time": _epoch(time),
        "text": text,
    }
    check_text("An event id", client_id, longest=MAX_KEY_LENGTH)
    profile = find_profile(who, create=True) if has_consent(who) else None
    if profile is None:
        return None
    fields |= {"behaviour": kind, "item_id": item_ids([key])[key]}
    if client_id:
        return Event.objects.get_or_create(fields, profile=profile, client_id=client_id)[0]
    return Event.objects.create(profile=profile, **fields)


def withdraw(who: Who, item: models.Model, behaviour: str, *, text: str | None = None) -> None:
    """Undo an act. Withdrawn words are deleted: those equal to `text`, or else all of them."""
    kind, key, profile = behaviour_named(behaviour), key_of(item), find_profile(who)
    if text is not None:
        check_text("A tag or comment", text, longest=MAX_TEXT_LENGTH)
    if profile is None:
        return
    acts = Event.objects.filter(profile=profile, item__key=key, behaviour=kind)
    if kind.kind == Kind.TEXT:
        delete_events(acts if text is None else acts.filter(text=text))
    elif not has_consent(who):
        # Nothing may be added, but what was withdrawn must still stop counting.
        delete_events(acts)
    elif (latest := acts.latest_first().first()) and latest.value is not None:
        time = max(clock.time(), latest.time or 0)
        Event.objects.create(profile=profile, item_id=latest.item_id, behaviour=kind, time=time)
