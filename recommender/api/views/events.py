"""Posting events, and a shopper's control over those that are stored."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ...history import history, mute
from ...profiles import has_consent
from ...recording import MAX_TEXT_LENGTH
from ..access import Access, is_server
from ..fields import Body, Id, Number, Time, checked, checked_batch
from ..hooks import hooks
from ..lookups import ForUser, items_named, named_shopper
from ..openapi import documented, one_or_many, sent
from ..posting import post_events
from ..throttling import charge
from .base import ApiView, PagedView

OWN_EVENTS = Access(guests=True, scope="events")


class NewEvent(Body):
    item = Id()
    behaviour = serializers.CharField(
        max_length=30,
        help_text="rating, vote, share, bookmark, tag, comment, view, dwell or purchase.",
    )
    value = Number(
        required=False,
        allow_null=True,
        help_text="Stars; 1 or -1 for a vote; seconds of dwell; or a count. The default is 1.",
    )
    text = serializers.CharField(
        default="",
        allow_blank=True,
        allow_null=True,
        max_length=MAX_TEXT_LENGTH,
        help_text="The words of a tag or a comment.",
    )
    undo = serializers.BooleanField(default=False, help_text="Take the act back.")
    id = Id(required=False, allow_null=True, help_text="Your own id, which makes a retry safe.")
    user = Id(required=False, allow_null=True, help_text="Server keys only: whose event it is.")
    time = Time(required=False, allow_null=True, help_text="Server keys only: when it happened.")
    revenue = serializers.DecimalField(
        12, 2, min_value=0, required=False, help_text="What a purchase earned, for shelf reports."
    )

    def validate_text(self, text: str | None) -> str:
        return text or ""


class Outcome(serializers.Serializer):
    id = serializers.CharField(allow_null=True)
    status = serializers.CharField(help_text="`accepted`, or `duplicate` for a retry.")


class Outcomes(serializers.Serializer):
    results = Outcome(many=True)
    personalised = serializers.BooleanField(
        help_text="False if the shopper withholds consent, so that these acts shape no list."
    )


class StoredEvent(serializers.Serializer):
    number = serializers.IntegerField(source="pk")
    item = serializers.CharField(source="item.key")
    behaviour = serializers.CharField(source="behaviour.name")
    value = serializers.FloatField(
        allow_null=True, help_text="Null for an undoing. For words, their sentiment."
    )
    text = serializers.CharField(allow_blank=True)
    time = serializers.DateTimeField(source="when", allow_null=True)
    muted = serializers.BooleanField()


class Muting(Body):
    item = Id()
    muted = serializers.BooleanField(default=True)


class Events(PagedView):
    access, topic = OWN_EVENTS, "events"

    @documented(summary="Your history", parameters=[ForUser], responses=StoredEvent(many=True))
    def get(self, request: Request) -> Response:
        """Latest first."""
        return self.page_of(history(named_shopper(request)), StoredEvent)

    @documented(
        summary="Post one event or a batch",
        parameters=[ForUser],
        request=one_or_many(NewEvent),
        responses={201: Outcomes, 200: Outcomes},
        examples=[
            sent("A view", {"item": "heat-1995", "behaviour": "view"}),
            sent(
                "A batch that is safe to retry",
                [
                    {"id": "a1", "item": "heat-1995", "behaviour": "rating", "value": 4.5},
                    {"id": "a2", "item": "heat-1995", "behaviour": "tag", "text": "heist"},
                ],
            ),
            sent("Undo a rating", {"item": "heat-1995", "behaviour": "rating", "undo": True}),
        ],
    )
    def post(self, request: Request) -> Response:
        """A batch is taken whole or not at all. The status is 200 if nothing in it was new."""
        user = checked(ForUser, request.query_params).get("user")
        events = checked_batch(NewEvent, request.data)
        if len(events) > 1:
            charge(request, cost=len(events) - 1)
        events = [event | {"user": event.get("user") or user} for event in events]
        new = post_events(request=request, events=events, numbered=isinstance(request.data, list))
        results: list[dict[str, Any]] = [
            {"id": event.get("id"), "status": "accepted" if is_new else "duplicate"}
            for event, is_new in zip(events, new, strict=True)
        ]
        personalised = is_server(request) or has_consent(request)
        return Response(
            {"results": results, "personalised": personalised}, 201 if any(new) else 200
        )

    @documented(
        summary="Erase your history",
        operation_id="events_erase",
        parameters=[ForUser],
        responses={204: None},
    )
    def delete(self, request: Request) -> Response:
        hooks().erase(named_shopper(request))
        return Response(status=204)


class OneEvent(ApiView):
    access, topic = OWN_EVENTS, "events"

    @documented(summary="Forget one event", parameters=[ForUser], responses={204: None})
    def delete(self, request: Request, number: int) -> Response:
        who = named_shopper(request)
        hooks().forget(who, get_object_or_404(history(who), pk=number).pk)
        return Response(status=204)


class Mutes(ApiView):
    access, topic = OWN_EVENTS, "events"

    @documented(
        summary="Stop an item from shaping your lists",
        parameters=[ForUser],
        request=Muting,
        responses={204: None},
        examples=[sent("A gift for someone else", {"item": "heat-1995", "muted": True})],
    )
    def post(self, request: Request) -> Response:
        who, given = named_shopper(request), checked(Muting, request.data)
        mute(who, items_named([given["item"]])[0], given["muted"])
        return Response(status=204)
