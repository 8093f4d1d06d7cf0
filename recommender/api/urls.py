"""Include these last under their prefix: the final pattern answers every other address."""

from django.urls import path, re_path

from .throttling import check_rates
from .views import events, impressions, operations, reference, shelves, tastes, tokens

check_rates()  # So that a bad one stops start-up, rather than failing requests.

app_name = "recommender_api"
urlpatterns = [
    path("shelves/<str:shelf>/", shelves.Shelf.as_view(), name="shelf"),
    path("shelves/", shelves.Shelves.as_view(), name="shelves"),
    path("events/", events.Events.as_view(), name="events"),
    path("events/<int:number>/", events.OneEvent.as_view(), name="event"),
    path("mutes/", events.Mutes.as_view(), name="mutes"),
    path("impressions/", impressions.Impressions.as_view(), name="impressions"),
    path("predictions/", tastes.Predictions.as_view(), name="predictions"),
    path("taste/", tastes.Taste.as_view(), name="taste"),
    path("tokens/", tokens.Tokens.as_view(), name="tokens"),
    path("tokens/current/", tokens.CurrentToken.as_view(), name="current_token"),
    path("tokens/<int:id>/", tokens.OneToken.as_view(), name="token"),
    path("weights/", operations.Weights.as_view(), name="weights"),
    path("rebuild/", operations.Rebuild.as_view(), name="rebuild"),
    path("builds/", operations.Builds.as_view(), name="builds"),
    path("builds/<int:id>/", operations.OneBuild.as_view(), name="build"),
    path("builds/<int:id>/publish/", operations.Publish.as_view(), name="publish"),
    path("jobs/", operations.Jobs.as_view(), name="jobs"),
    path("jobs/<int:id>/", operations.OneJob.as_view(), name="job"),
    path("schema/", reference.Schema.as_view(), name="schema"),
    path("docs/", reference.viewer, name="viewer"),
    path("", reference.Index.as_view(), name="index"),
    re_path("", reference.not_found, name="not_found"),
]
