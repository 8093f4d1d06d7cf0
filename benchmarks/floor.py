"""The shop's addresses, and the least that any live recommender behind REST framework must do."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from movieshop import urls
from recommender.models import Event


class Floor(APIView):
    authentication_classes = permission_classes = ()

    def get(self, request: Request) -> Response:
        events = Event.objects.filter(profile__outside_id=request.query_params["user"])
        history = list(events.values_list("item", "behaviour", "value", "time"))
        return Response({"results": [{"item": event[0]} for event in history[:10]]})


urlpatterns = [path("floor/", Floor.as_view()), *urls.urlpatterns]
