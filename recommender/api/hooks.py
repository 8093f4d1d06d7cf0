"""What a host can change about the API. Name a subclass in the setting `RECOMMENDER_API`."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any

from django.conf import settings
from django.contrib.auth import authenticate
from django.utils.module_loading import import_string
from rest_framework import serializers
from rest_framework.request import Request

from ..history import erase, forget
from ..profiles import Who
from ..recording import record, withdraw
from .throttling import spend


@dataclass(frozen=True, kw_only=True)
class Act:
    """One posted event that its sender is allowed to post."""

    #: The request, or an `Outsider` when a server key posts.
    who: Who
    item: Any
    behaviour: str
    value: float | None
    text: str
    time: datetime | None
    client_id: str
    undo: bool


class ItemFields(serializers.Serializer):
    title = serializers.CharField()


class Hooks:
    #: Declares, for the schema, what `describe` returns.
    item_fields: type[serializers.Serializer] = ItemFields
    #: The query parameters by which a shelf can be filtered.
    filters: type[serializers.Serializer] = serializers.Serializer

    def describe(self, item: Any) -> dict[str, Any]:
        """An item's fields in a list, beside its id. It should make no query."""
        return {"title": str(item)}

    def narrow(self, request: Request, shelf: str, filters: dict[str, Any]) -> dict[str, Any]:
        """`among` and `exclude` for `recommend`, given the filters that the caller sent."""
        return {}

    def apply(self, act: Act) -> None:
        """Runs in a transaction. A host that keeps rows of its own for an act writes them here."""
        if act.undo:
            withdraw(act.who, act.item, act.behaviour, text=act.text or None)
        else:
            details: dict[str, Any] = {"text": act.text, "time": act.time}
            record(act.who, act.item, act.behaviour, act.value, client_id=act.client_id, **details)

    def forget(self, who: Who, event_id: int) -> None:
        forget(who, event_id=event_id)

    def erase(self, who: Who) -> None:
        erase(who)

    def sign_in(self, request: Request, username: str, password: str) -> Any:
        """The account that may have a token, or None. Raise `PermissionDenied` to give none."""
        spend("guesses", username.casefold(), rate="5/minute")
        return authenticate(request._request, username=username, password=password)


@cache
def hooks() -> Hooks:
    name = getattr(settings, "RECOMMENDER_API", None)
    return import_string(name)() if name else Hooks()
