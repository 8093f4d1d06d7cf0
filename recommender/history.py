"""A shopper's control over what is recorded about them."""

from typing import Any

from django.db import models, transaction

from .attribution.privacy import forget_item
from .catalogue import key_of
from .errors import InvalidInput
from .models import Behaviour, Event
from .profiles import GUEST_SESSION_KEY, Who, find_profile

#: Events of these kinds add up. Of the others, the latest replaces the earlier ones.
ADDING_KINDS = (Behaviour.Kind.TEXT, Behaviour.Kind.COUNT, Behaviour.Kind.SECONDS)


def history(who: Who) -> models.QuerySet[Event]:
    """Their events, latest first. `event.item.key` names the host's item."""
    profile = find_profile(who)
    events = Event.objects.visible().filter(profile=profile) if profile else Event.objects.none()
    return events.latest_first().select_related("item", "behaviour")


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


@transaction.atomic
def forget(who: Who, *, event_id: int | None = None, item: models.Model | None = None) -> None:
    """Delete one event, or all that concern one item."""
    if item is not None:
        history(who).filter(item__key=key_of(item)).delete()
        forget_item(find_profile(who), key_of(item))
    elif event_id is None:
        raise InvalidInput("Name the event or the item to forget.")
    elif event := history(who).filter(pk=event_id).first():
        acts = history(who).filter(item=event.item, behaviour=event.behaviour)
        replaces = event.behaviour.kind not in ADDING_KINDS or event.value is None
        # Deleting the event alone would revive those that it replaced.
        delete_events(acts.filter(_up_to(event) if replaces else models.Q(pk=event_id)))


def _up_to(event: Event) -> models.Q:
    """The event and those before it. Ids settle only ties: an upload is old, but has new ids."""
    if event.time is None:
        return models.Q(time=None, pk__lte=event.pk)
    earlier = models.Q(time=None) | models.Q(time__lt=event.time)
    return earlier | models.Q(time=event.time, pk__lte=event.pk)


@transaction.atomic
def delete_events(events: models.QuerySet[Event]) -> None:
    """Delete some of one shopper's events on one item. If it was muted, the others keep it so."""
    if muted := events.filter(muted=True).first():
        Event.objects.filter(profile=muted.profile_id, item=muted.item_id).update(muted=True)
    events.delete()


def erase(who: Who) -> None:
    """Delete the profile and all that hangs on it. Stored builds let go of it as they expire."""
    if profile := find_profile(who):
        profile.delete()
    getattr(who, "session", {}).pop(GUEST_SESSION_KEY, None)
