"""Finding the item or the shopper that an operator has typed."""

from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import FieldDoesNotExist, ValidationError
from django.db.models import Q
from django.utils.translation import gettext as _

from ..catalogue import all_items, items_by_key, key_of
from ..conf import config
from ..errors import InvalidInput
from ..models import Profile

MOST_MATCHES = 20
MOST_WORDS = 10


def search_items(text: str) -> list[Any]:
    """Items with all of the words in their key or text, the shortest names first."""
    matches = all_items()
    for word in text.replace("\0", "").split()[:MOST_WORDS]:
        lookups = (config().key_field, *config().text_fields)
        matches = matches.filter(Q(*((f"{f}__icontains", word) for f in lookups), _connector="OR"))
    found = {key_of(item): item for item in matches.order_by("pk")[: 10 * MOST_MATCHES]}
    return sorted(found.values(), key=lambda item: len(str(item)))[:MOST_MATCHES]


def find_item(text: str) -> Any:
    """The item with this key, or else the only one with this name."""
    if exact := items_by_key([text]).get(text):
        return exact
    matches = search_items(text)
    matches = [item for item in matches if str(item).casefold() == text.casefold()] or matches
    if not matches:
        raise InvalidInput(_("No item matches “%s”.") % text)
    if len(matches) > 1:
        names = ", ".join(f"{item} ({key_of(item)})" for item in matches[:5])
        raise InvalidInput(_("Several items match. Type the key of one: %s.") % names)
    return matches[0]


def item_names(keys: list[str]) -> dict[str, str]:
    """An item that the host has deleted goes by its key."""
    items = items_by_key(keys)
    return {key: str(items.get(key, key)) for key in keys}


def find_shopper(text: str) -> Profile:
    """By `#number`, user name, email address or imported id."""
    users = get_user_model()
    number = text[1:] if text[:1] == "#" and text[1:].isdecimal() and len(text) <= 10 else None
    if number and (profile := Profile.objects.filter(pk=number).first()):
        return profile
    found = list(Profile.objects.filter(outside_id=text))
    for name in {users.USERNAME_FIELD, users.get_email_field_name()}:
        try:
            value = users._meta.get_field(name).to_python(text)  # type: ignore[union-attr]
        except (FieldDoesNotExist, ValidationError):
            continue
        found += Profile.objects.filter(user__in=users._default_manager.filter(**{name: value}))
    found = list(dict.fromkeys(found))
    if not found:
        raise InvalidInput(_("Nothing is recorded about a shopper called “%s”.") % text)
    if len(found) > 1:
        names = ", ".join(f"#{profile.pk} ({kind_of(profile)})" for profile in found[:5])
        raise InvalidInput(_("Several shoppers match. Type the number of one: %s.") % names)
    return found[0]


def kind_of(profile: Profile) -> str:
    if profile.user_id is not None:
        return _("account")
    return _("imported or outside id") if profile.outside_id else _("guest")
