"""What the recommender makes of one shopper."""

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ...models.tuning import MAX_NEIGHBOURS, Measure, Tuning
from ...serving.ratings import predict_rating
from ...serving.tastes import taste
from ..access import Access, acting_for
from ..fields import Id, checked
from ..lookups import ForUser, items_named
from ..openapi import documented, listing
from .base import ApiView

MAX_PREDICTIONS = 50
OWN_TASTE = Access(guests=True, scope="shelves")


class PredictionQuery(ForUser):
    item = serializers.ListField(child=Id(), min_length=1, max_length=MAX_PREDICTIONS)
    algorithm = serializers.ChoiceField(Tuning.Predictor.values, required=False)
    measure = serializers.ChoiceField(Measure.values, required=False)
    neighbours = serializers.IntegerField(required=False, min_value=1, max_value=MAX_NEIGHBOURS)


class Prediction(serializers.Serializer):
    item = serializers.CharField()
    rating = serializers.FloatField(
        allow_null=True, help_text="Null until the shopper has rated something."
    )


class Liking(serializers.Serializer):
    feature = serializers.CharField()
    value = serializers.CharField()
    score = serializers.FloatField()


class Predictions(ApiView):
    access, topic = OWN_TASTE, "shelves"

    @documented(
        summary="The ratings you would give",
        parameters=[PredictionQuery],
        responses=listing(Prediction),
    )
    def get(self, request: Request) -> Response:
        """Repeat `item` to ask about several."""
        options = checked(PredictionQuery, request.query_params)
        who, keys = acting_for(request, options.pop("user", None)), options.pop("item")
        results = [
            {"item": key, "rating": predict_rating(who, item, **options)}
            for key, item in zip(keys, items_named(keys), strict=True)
        ]
        return Response({"results": results})


class Taste(ApiView):
    access, topic = OWN_TASTE, "shelves"

    @documented(summary="What you seem to like", parameters=[ForUser], responses=listing(Liking))
    def get(self, request: Request) -> Response:
        who = acting_for(request, checked(ForUser, request.query_params).get("user"))
        results = [
            {"feature": feature, "value": value, "score": score}
            for feature, favourites in taste(who).items()
            for value, score in favourites
        ]
        return Response({"results": results})
