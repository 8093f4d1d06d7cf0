"""Taking posted events: all of a batch or none, and each id once."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from rest_framework.exceptions import NotAuthenticated, PermissionDenied, ValidationError
from rest_framework.request import Request

from ..attribution.crediting import credit_purchase, credit_refund
from ..catalogue import items_by_key
from ..models import Behaviour
from ..models.keys import EventReceipt
from ..profiles import Outsider, Who
from ..recording import behaviour_named, checked_value
from .access import acting_for, is_server
from .errors import Conflict, as_refusal
from .hooks import Act, hooks

SENDER_SESSION_KEY = "recommender_sender"

Kind = Behaviour.Kind
Posted = dict[str, Any]


def post_events(*, request: Request, events: Sequence[Posted], numbered: bool) -> list[bool]:
    """Whether each event was new. With `numbered`, an error names its event by index."""
    items = items_by_key({event["item"] for event in events})
    new = []
    with _all_or_nothing(request):
        for index, event in enumerate(events):
            try:
                new.append(_post(request, event, items.get(event["item"])))
            except Exception as error:
                refusal = as_refusal(error, request)
                if refusal is None or not numbered:
                    raise
                refusal.detail = {str(index): refusal.detail}
                raise refusal from None
    return new


@contextmanager
def _all_or_nothing(request: Request) -> Iterator[None]:
    """A guest's state is partly in their session, which no rollback would restore."""
    session = getattr(request, "session", {})
    before = dict(session.items())
    try:
        with transaction.atomic():
            yield
    except Exception:
        if dict(session.items()) != before:
            session.clear()
            session.update(before)
        raise


def _post(request: Request, event: Posted, item: Any) -> bool:
    who, behaviour = acting_for(request, event.get("user")), behaviour_named(event["behaviour"])
    kind = behaviour.kind
    if not is_server(request):
        _check_shopper_may(request, event, kind)
    elif who is None:
        raise ValidationError({"user": _("A server key must say whose event this is.")})
    if item is None:
        raise ValidationError({"item": _("There is no item %r.") % event["item"]})
    value, revenue = event.get("value"), event.get("revenue")
    undo = event["undo"] or (value == 0 and kind in (Kind.VOTE, Kind.FLAG))
    if kind == Kind.TEXT and not event["text"]:
        raise ValidationError({"text": _("A %s needs its words here.") % event["behaviour"]})
    refund = kind == Kind.PURCHASE and (undo or value == 0)
    if revenue is not None and (kind != Kind.PURCHASE or refund):
        raise ValidationError({"revenue": _("Only a purchase has revenue.")})
    if kind in (Kind.VOTE, Kind.FLAG):
        checked_value(behaviour, value)  # A host's `apply` may take the value for granted.
    if event.get("id") and not _first_use(who, event):
        return False
    act = Act(
        who=who,
        item=item,
        behaviour=event["behaviour"],
        value=value,
        text=event["text"] if kind == Kind.TEXT else "",
        time=event.get("time"),
        client_id=event.get("id") or "",
        undo=undo,
    )
    hooks().apply(act)
    if refund:
        credit_refund(who, item)
    elif kind == Kind.PURCHASE:
        credit_purchase(who, item, revenue or 0, time=act.time)
    return True


def _check_shopper_may(request: Request, event: Posted, kind: str) -> None:
    if kind == Kind.PURCHASE:
        raise PermissionDenied(_("Only a server key may post a purchase."))
    if event.get("time") is not None:
        raise PermissionDenied(_("Only a server key may date an event. Leave out “time”."))
    # These make an item's public figures, and one person can be any number of guests.
    if kind in (Kind.RATING, Kind.TEXT) and not request.user.is_authenticated:
        raise NotAuthenticated(_("Sign in to post a %s.") % event["behaviour"])


def _first_use(who: Who, event: Posted) -> bool:
    """The stored events cannot tell: undoing an act, or repeating one, may store none."""
    said = [event.get(name) for name in ("item", "behaviour", "value", "text", "undo")]
    id_ = _mark(_sender(who), event["id"])
    content = _mark(id_, said)
    receipt, created = EventReceipt.objects.get_or_create({"content": content}, id=id_)
    if receipt.content != content:
        raise Conflict({"id": _("This id was used for a different event.")})
    return created


def _sender(who: Who) -> tuple[str, str]:
    if isinstance(who, Outsider):
        return "outsider", who.id
    if who.user.is_authenticated:
        return "user", str(who.user.pk)
    return "guest", getattr(who, "session", {}).setdefault(SENDER_SESSION_KEY, uuid.uuid4().hex)


def _mark(*parts: Any) -> str:
    return salted_hmac("recommender.api.receipt", repr(parts), algorithm="sha256").hexdigest()[:40]
