"""Which entries of a served list were seen or clicked."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ...attribution.crediting import credit_list
from ...models.tuning import MAX_SHELF_SIZE
from ..access import Access
from ..fields import Body, Id, checked
from ..lookups import ForUser, named_shopper
from ..openapi import documented, sent
from .base import ApiView


class Impression(Body):
    item = Id()
    position = serializers.IntegerField(min_value=1, max_value=2 * MAX_SHELF_SIZE)
    clicked = serializers.BooleanField(default=False)


class ListReport(Body):
    token = serializers.CharField(help_text="The list's `token`.")
    seen = serializers.ListField(child=Impression(), max_length=MAX_SHELF_SIZE)


class Impressions(ApiView):
    access, topic = Access(guests=True, scope="events"), "shelves"

    @documented(
        summary="Report impressions and clicks",
        parameters=[ForUser],
        request=ListReport,
        responses={204: None},
        examples=[
            sent(
                "A click on the first entry",
                {"token": "…", "seen": [{"item": "heat-1995", "position": 1, "clicked": True}]},
            )
        ],
    )
    def post(self, request: Request) -> Response:
        """Repeats count once. A later purchase is credited to the click."""
        who, report = named_shopper(request), checked(ListReport, request.data)
        seen = [(entry["item"], entry["position"]) for entry in report["seen"]]
        clicked = [(e["item"], e["position"]) for e in report["seen"] if e["clicked"]]
        credit_list(who, report["token"], seen=seen, clicked=clicked)
        return Response(status=204)
