"""Shelves. This is the API's hot path, so its answers are plain dicts."""

from functools import partial
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, OpenApiParameter
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from ...catalogue import items_by_key, key_of
from ...engine.shelves import SHELVES
from ...models.tuning import MAX_SHELF_SIZE, Algorithm
from ...serving.recommending import MAX_BASKET, recommend
from ...serving.results import Recommendations
from ..access import PUBLIC, Access, acting_for
from ..fields import Body, Id, checked
from ..hooks import hooks
from ..lookups import ForUser, items_named
from ..openapi import documented, listing, sent
from .base import ApiView


class ShelfQuery(ForUser):
    item = Id(required=False, help_text="What the list is about.")
    count = serializers.IntegerField(required=False, min_value=1, max_value=MAX_SHELF_SIZE)
    page = serializers.CharField(required=False, help_text="The `next_page` of an earlier answer.")
    algorithm = serializers.ChoiceField(Algorithm.values, required=False)
    exclude = serializers.ListField(
        child=Id(), required=False, max_length=MAX_SHELF_SIZE, help_text="Items to leave out."
    )


class Basket(Body):
    basket = serializers.ListField(child=Id(), max_length=MAX_BASKET)


class Cause(serializers.Serializer):
    item = serializers.CharField()
    title = serializers.CharField()


class ShelfEntry(serializers.Serializer):
    item = serializers.CharField()
    score = serializers.FloatField(help_text="Comparable only within one list.")
    reason = serializers.CharField()
    because = Cause(many=True, help_text="The shopper's own items behind the reason.")
    source = serializers.CharField()  # type: ignore[assignment]
    position = serializers.IntegerField()
    featured = serializers.BooleanField()

    def get_fields(self) -> dict[str, Any]:
        own = super().get_fields()
        return {"item": own["item"]} | hooks().item_fields().get_fields() | own


class FilledShelf(serializers.Serializer):
    shelf = serializers.CharField()
    title = serializers.CharField(help_text="True to the list, so a fallback has its own.")
    source = serializers.CharField(  # type: ignore[assignment]
        help_text="`personal`, `related`, `trending`, `top_rated` or `catalogue`."
    )
    build = serializers.IntegerField(allow_null=True)
    token = serializers.CharField(allow_blank=True, help_text="Post it back with impressions.")
    next_page = serializers.CharField(allow_null=True)
    next = serializers.CharField(allow_null=True, help_text="The address of the next page.")
    results = ShelfEntry(many=True)


class ShelfKind(serializers.Serializer):
    shelf = serializers.CharField()
    personal = serializers.BooleanField()
    needs_item = serializers.BooleanField()


class Shelves(ApiView):
    access, topic = PUBLIC, "shelves"

    @documented(
        summary="The names of the shelves",
        operation_id="shelves_list",
        responses=listing(ShelfKind),
    )
    def get(self, request: Request) -> Response:
        kinds = [
            {"shelf": name, "personal": kind.personal, "needs_item": kind.needs_item}
            for name, kind in SHELVES.items()
        ]
        return Response({"results": kinds})


_NAME = OpenApiParameter(
    "shelf", str, "path", enum=list(SHELVES), examples=[OpenApiExample("For you", "for_you")]
)
# The schema cannot be made from a serializer that has no fields.
_FILTERS = [hooks().filters] if hooks().filters().fields else []
_serves = partial(documented, parameters=[_NAME, ShelfQuery, *_FILTERS], responses=FilledShelf)


class Shelf(ApiView):
    access, topic = Access(guests=True, scope="shelves"), "shelves"

    @_serves(summary="A shelf, for the caller or an item")
    def get(self, request: Request, shelf: str) -> Response:
        """Pages never repeat an item, even if the list changes between them."""
        return _serve(request, shelf, [])

    @_serves(
        summary="A shelf for a basket",
        request=Basket,
        examples=[sent("Two items", {"basket": ["heat-1995", "the-matrix-1999"]})],
    )
    def post(self, request: Request, shelf: str) -> Response:
        """Nothing is stored. Ids in the basket that the catalogue lacks are passed over."""
        keys = checked(Basket, request.data)["basket"]
        items = items_by_key(keys)
        return _serve(request, shelf, [items[key] for key in keys if key in items])


def _serve(request: Request, shelf: str, basket: list[Any]) -> Response:
    if shelf not in SHELVES:
        raise NotFound(_("There is no such shelf. Use one of: %s.") % ", ".join(SHELVES))
    query = checked(ShelfQuery, request.query_params)
    narrowed = hooks().narrow(request, shelf, checked(hooks().filters, request.query_params))
    listed = recommend(
        acting_for(request, query.get("user")),
        shelf,
        item=items_named([query["item"]])[0] if "item" in query else None,
        basket=basket,
        among=narrowed.get("among"),
        exclude=[*narrowed.get("exclude", ()), *query.get("exclude", ())],
        count=query.get("count"),
        algorithm=query.get("algorithm"),
        page=query.get("page"),
    )
    return Response(_as_json(request, listed))


def _as_json(request: Request, listed: Recommendations) -> dict[str, Any]:
    describe = hooks().describe
    return {
        "shelf": listed.shelf,
        "title": listed.title,
        "source": listed.source,
        "build": listed.build,
        "token": listed.token,
        "next_page": listed.next_page,
        "next": _address_of(request, listed.next_page) if listed.next_page else None,
        "results": [
            {
                "item": result.key,
                **describe(result.item),
                "score": result.score,
                "reason": result.reason,
                "because": [{"item": key_of(own), "title": str(own)} for own in result.because],
                "source": result.source,
                "position": result.position,
                "featured": result.featured,
            }
            for result in listed
        ],
    }


def _address_of(request: Request, page: str) -> str:
    query = request.META.get("QUERY_STRING", "").split("&")
    kept = [pair for pair in query if pair and not pair.startswith("page=")]
    return request.build_absolute_uri(f"{request.path}?" + "&".join([*kept, f"page={page}"]))
