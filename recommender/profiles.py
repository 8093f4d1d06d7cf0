"""Which profile stands for a request, a user or an outside id."""

import uuid
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.module_loading import import_string

from .attribution.seeds import carry_seed, first_seed
from .conf import config
from .errors import InvalidInput
from .models import Event, Profile
from .models.events import MAX_KEY_LENGTH
from .texts import check_text

# The session outlives sign-in and is flushed at sign-out, so a guest's history follows them
# into their account and never passes to the browser's next user.
GUEST_SESSION_KEY = "recommender_guest"


@dataclass(frozen=True)
class Outsider:
    """A shopper known only by an id from an imported file or another system."""

    id: str

    def __post_init__(self) -> None:
        check_text("A user id", self.id, longest=MAX_KEY_LENGTH)
        if not self.id:
            raise InvalidInput("A user id cannot be empty.")


#: A request, a user, an `Outsider`, a `Profile`, or None for nobody in particular.
Who: TypeAlias = Any


def _request_and_user(who: Who) -> tuple[HttpRequest | None, Any]:
    if hasattr(who, "META"):  # Django's request or REST framework's.
        request, user = who, getattr(who, "user", None)
    elif who is None or isinstance(who, AbstractBaseUser) or getattr(who, "is_anonymous", False):
        request, user = None, who
    else:
        raise InvalidInput(f"{who!r} is not a request, a user or an Outsider.")
    # A user who was just deleted has no key, and so would match every profile without a user.
    known = user is not None and user.is_authenticated and user.pk is not None
    return request, user if known else None


def has_consent(who: Who) -> bool:
    """The host is asked about accounts and guests. An outside id is the caller's to answer for."""
    if isinstance(who, Profile):
        return who.user_id is None or has_consent(who.user)
    return isinstance(who, Outsider) or _consents(*_request_and_user(who))


def _consents(request: HttpRequest | None, user: Any) -> bool:
    hook = config().consent
    return hook is None or bool(import_string(hook)(request, user))


def identity(who: Who) -> tuple[str, Any] | None:
    """The `Profile` field and value that single out `who`; None for an unknown guest."""
    if isinstance(who, Profile):
        return "id", who.pk
    if isinstance(who, Outsider):
        return "outside_id", who.id
    request, user = _request_and_user(who)
    if user is not None:
        return "user_id", user.pk
    guest = getattr(request, "session", {}).get(GUEST_SESSION_KEY)
    return ("guest", uuid.UUID(guest)) if guest else None


def find_profile(who: Who, *, create: bool = False) -> Profile | None:
    """Even with `create`, a guest gets no row from a GET: crawlers would fill the table."""
    if isinstance(who, Profile):
        return who
    known = identity(who)
    profile = Profile.objects.filter(known).first() if known else None
    if profile or not create:
        return profile
    if known is None or known[0] == "guest":
        if not hasattr(who, "session") or who.method in ("GET", "HEAD", "OPTIONS"):
            return None
        who.session.setdefault(GUEST_SESSION_KEY, str(uuid.uuid4()))
    column, value = known or ("guest", who.session[GUEST_SESSION_KEY])
    return Profile.objects.get_or_create({"seed": first_seed(who, known)}, **{column: value})[0]


@transaction.atomic
def merge_guest(*, request: HttpRequest, user: Any) -> None:
    """Hand the history of the session's guest to the account that they signed in to."""
    token = getattr(request, "session", {}).pop(GUEST_SESSION_KEY, None)
    guest = Profile.objects.select_for_update().filter(guest=token).first() if token else None
    if not _consents(request, user):
        if guest:
            guest.delete()
        return
    carry_seed(request=request, user=user, guest=token)
    if guest is None:
        return
    # If the account has no profile, the guest's becomes it, and keeps its place in the build.
    with suppress(IntegrityError), transaction.atomic():
        Profile.objects.filter(pk=guest.pk).update(guest=None, user=user)
        return
    merge_profiles(guest, into=Profile.objects.get(user=user))


@transaction.atomic
def merge_profiles(source: Profile, *, into: Profile) -> None:
    """Move every row that hangs on `source`, and delete it."""
    posted = Event.objects.filter(profile=into).exclude(client_id="").values("client_id")
    Event.objects.filter(profile=source, client_id__in=posted).update(client_id="")
    for relation in Profile._meta.related_objects:
        rows = relation.field.model._base_manager.filter(**{relation.field.name: source})
        rows.update(**{relation.field.name: into})
    source.delete()
