"""Finding the user and the items that a request names."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request

from ..catalogue import items_by_key
from ..profiles import Who
from .access import acting_for
from .fields import Id, checked


class ForUser(serializers.Serializer):
    user = Id(required=False, help_text="Server keys only: the outside user to act for.")


def named_shopper(request: Request) -> Who:
    who = acting_for(request, checked(ForUser, request.query_params).get("user"))
    if who is None:
        raise serializers.ValidationError({"user": _("A server key must name a user.")})
    return who


def items_named(keys: Sequence[str]) -> list[Any]:
    items = items_by_key(keys) if keys else {}
    for key in keys:
        if key not in items:
            raise NotFound(_("There is no item %r.") % key)
    return [items[key] for key in keys]
