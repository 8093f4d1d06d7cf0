"""For staff: weights, builds and jobs."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ...building.publishing import publish
from ...building.rebuild import queue_rebuild
from ...console.weights import current_weights, set_weights
from ...models import Build, Job, State
from ..access import Access
from ..fields import Body, Number, checked
from ..openapi import documented, sent
from .base import ApiView, PagedView


def _staff(permission: str) -> Access:
    return Access(permission=f"recommender.{permission}", scope="operations")


class JobStatus(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = read_only_fields = (
            *("id", "kind", "status", "progress", "message"),
            *("result", "error", "created", "finished"),
        )


class BuildSummary(serializers.ModelSerializer):
    live = serializers.BooleanField()

    class Meta:
        model = Build
        fields = read_only_fields = (
            *("id", "status", "live", "problem", "created", "published"),
            *("seconds", "recipe", "report", "scores"),
        )


class BehaviourWeights(Body):
    weights = serializers.DictField(child=Number(), allow_empty=False)


class ChangedWeights(BehaviourWeights):
    job = JobStatus(help_text="The rebuild that will apply them.")


def _builds() -> QuerySet[Any]:
    return Build.objects.annotate(live=Exists(State.objects.filter(live=OuterRef("pk"))))


class Weights(ApiView):
    access = {"GET": _staff("view_behaviour"), "PATCH": _staff("change_behaviour")}
    topic = "operations"

    @documented(summary="The weight of each behaviour", responses=BehaviourWeights)
    def get(self, request: Request) -> Response:
        return Response({"weights": current_weights()})

    @documented(
        summary="Change weights and queue a rebuild",
        request=BehaviourWeights,
        responses=ChangedWeights,
        examples=[sent("Ignore views", {"weights": {"view": 0}})],
    )
    def patch(self, request: Request) -> Response:
        weights = checked(BehaviourWeights, request.data)["weights"]
        user = request.user if request.user.is_authenticated else None
        job = set_weights(weights=weights, user=user)
        return Response({"weights": current_weights(), "job": JobStatus(job).data})


class Builds(PagedView):
    access, topic = _staff("view_build"), "operations"

    @documented(summary="Builds, newest first", responses=BuildSummary(many=True))
    def get(self, request: Request) -> Response:
        return self.page_of(_builds(), BuildSummary)


class OneBuild(ApiView):
    access, topic = _staff("view_build"), "operations"

    @documented(summary="One build", responses=BuildSummary)
    def get(self, request: Request, id: int) -> Response:
        return Response(BuildSummary(get_object_or_404(_builds(), pk=id)).data)


class Publish(ApiView):
    access, topic = _staff("change_build"), "operations"

    @documented(summary="Make a build live", request=None, responses=BuildSummary)
    def post(self, request: Request, id: int) -> Response:
        """This releases a build that was held back, or rolls back to an earlier one."""
        publish(get_object_or_404(Build, pk=id))
        return Response(BuildSummary(_builds().get(pk=id)).data)


class Rebuild(ApiView):
    access, topic = _staff("add_build"), "operations"

    @documented(summary="Queue a rebuild", request=None, responses={202: JobStatus})
    def post(self, request: Request) -> Response:
        """If one is already waiting, the answer is that job."""
        return Response(JobStatus(queue_rebuild()).data, 202)


class Jobs(PagedView):
    access, topic = _staff("view_job"), "operations"

    @documented(summary="Jobs, newest first", responses=JobStatus(many=True))
    def get(self, request: Request) -> Response:
        return self.page_of(Job.objects.all(), JobStatus)


class OneJob(ApiView):
    access, topic = _staff("view_job"), "operations"

    @documented(summary="How far a job is", responses=JobStatus)
    def get(self, request: Request, id: int) -> Response:
        return Response(JobStatus(get_object_or_404(Job, pk=id)).data)
