"""A shopper's control over what is recorded about them."""

from typing import Any

from django.db import models

from .catalogue import key_of
from .errors import InvalidInput
from .models import Event
from .profiles import GUEST_SESSION_KEY, Who, find_profile


def history(who: Who) -> models.QuerySet[Event]:
    """Their events, latest first. `event.item.key` names the host's item."""
    profile = find_profile(who)
    events = Event.objects.visible().filter(profile=profile) if profile else Event.objects.none()
    latest_first = models.F("time").desc(nulls_last=True)
    return events.select_related("item", "behaviour").order_by(latest_first, "-id")


def export_history(who: Who) -> list[dict[str, Any]]:
    return [
        {
            "item": event.item.key,
            "behaviour": event.behaviour.name,
            "value": event.value,
            "time": event.when and event.when.isoformat(),
            "text": event.text,
            "muted": event.muted,
        }
        for event in history(who)
    ]


def mute(who: Who, item: models.Model, muted: bool = True) -> None:
    """Keep the events, but stop `item` from shaping lists or being given as a reason."""
    history(who).filter(item__key=key_of(item)).update(muted=muted)


def forget(who: Who, *, event_id: int | None = None, item: models.Model | None = None) -> None:
    """Delete one event, or all that concern one item."""
    if item is not None:
        history(who).filter(item__key=key_of(item)).delete()
    elif event_id is None:
        raise InvalidInput("Name the event or the item to forget.")
    elif event := history(who).filter(pk=event_id).first():
        doomed = models.Q(pk=event_id)
        if event.behaviour.kind not in ("text", "count", "seconds") or event.value is None:
            # The latest act is what counts, so deleting it alone would revive the one before.
            doomed |= models.Q(item=event.item, behaviour=event.behaviour, pk__lt=event_id)
        if event.muted:
            history(who).filter(item=event.item).update(muted=True)
        history(who).filter(doomed).delete()


def erase(who: Who) -> None:
    """Delete the profile and all that hangs on it. Stored builds let go of it as they expire."""
    if profile := find_profile(who):
        profile.delete()
    getattr(who, "session", {}).pop(GUEST_SESSION_KEY, None)
