"""Which profile stands for a request, a user or an outside id."""

import uuid
from dataclasses import dataclass
from typing import Any, TypeAlias

from django.contrib.auth.base_user import AbstractBaseUser
from django.db import transaction
from django.http import HttpRequest
from django.utils.module_loading import import_string

from .conf import config
from .errors import InvalidInput
from .models import Event, Profile
from .models.events import MAX_KEY_LENGTH

# The session outlives sign-in and is flushed at sign-out, so a guest's history follows them
# into their account and never passes to the browser's next user.
GUEST_SESSION_KEY = "recommender_guest"


@dataclass(frozen=True)
class Outsider:
    """A shopper known only by an id from an imported file or another system."""

    id: str

    def __post_init__(self) -> None:
        if not 0 < len(self.id) <= MAX_KEY_LENGTH or "\0" in self.id:
            raise InvalidInput(f"A user id has 1 to {MAX_KEY_LENGTH} characters, and no NUL.")


#: A request, a user, an `Outsider`, a `Profile`, or None for nobody in particular.
Who: TypeAlias = Any


def _request_and_user(who: Who) -> tuple[HttpRequest | None, Any]:
    if hasattr(who, "META"):  # Django's request or REST framework's.
        user = getattr(who, "user", None)
        return who, user if user is not None and user.is_authenticated else None
    if isinstance(who, AbstractBaseUser):
        return None, who
    if who is None or getattr(who, "is_anonymous", False):
        return None, None
    raise InvalidInput(f"{who!r} is not a request, a user or an Outsider.")


def has_consent(who: Who) -> bool:
    hook = config().consent
    if hook is None or isinstance(who, Outsider | Profile):
        return True
    return bool(import_string(hook)(*_request_and_user(who)))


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
    found = identity(who)
    if found is None:
        if not (create and hasattr(who, "session")) or who.method in ("GET", "HEAD", "OPTIONS"):
            return None
        found = "guest", uuid.uuid4()
        who.session[GUEST_SESSION_KEY] = str(found[1])
    if create:
        return Profile.objects.get_or_create(**dict([found]))[0]
    return Profile.objects.filter(**dict([found])).first()


@transaction.atomic
def merge_guest(*, request: HttpRequest, user: Any) -> None:
    """Hand the history of the session's guest to the account that they signed in to."""
    token = getattr(request, "session", {}).pop(GUEST_SESSION_KEY, None)
    guest = Profile.objects.select_for_update().filter(guest=token).first() if token else None
    if guest is None:
        return
    if not has_consent(user):
        guest.delete()
        return
    account = Profile.objects.filter(user=user).first()
    if account is None:
        Profile.objects.filter(pk=guest.pk).update(guest=None, user=user)
    else:
        merge_profiles(guest, into=account)


@transaction.atomic
def merge_profiles(source: Profile, *, into: Profile) -> None:
    """Move every row that hangs on `source`, and delete it."""
    posted = Event.objects.filter(profile=into).exclude(client_id="").values("client_id")
    Event.objects.filter(profile=source, client_id__in=posted).update(client_id="")
    for relation in Profile._meta.related_objects:
        rows = relation.field.model._base_manager.filter(**{relation.field.name: source})
        rows.update(**{relation.field.name: into})
    source.delete()
