"""Prometheus metrics, for a scraper that knows METRICS_TOKEN."""

import os
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Count
from django.dispatch import receiver
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Histogram,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from recommender.jobs import Job, worker_seen
from recommender.models import State
from recommender.signals import list_served

REQUEST_SECONDS = Histogram(
    "movieshop_request_seconds", "Time taken to answer.", ["view", "status"], registry=None
)
LISTS = Counter(
    "movieshop_lists", "Lists served, and what filled them.", ["shelf", "source"], registry=None
)


@receiver(list_served)
def count_list(*, recommendations: Any, **kwargs: Any) -> None:
    LISTS.labels(recommendations.shelf, recommendations.source).inc()


class DatabaseGauges(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        built = State.objects.values_list("live__created", flat=True).first()
        yield _age("movieshop_build_age_seconds", "Age of the live build.", built)
        yield _age("movieshop_worker_silence_seconds", "Since a worker was seen.", worker_seen())
        counts = dict(Job.objects.order_by().values_list("status").annotate(Count("id")))
        jobs = GaugeMetricFamily("movieshop_jobs", "Jobs in the database.", labels=["status"])
        for status in Job.Status.values:
            jobs.add_metric([status], counts.get(status, 0))
        yield jobs


def _age(name: str, description: str, since: datetime | None) -> GaugeMetricFamily:
    # "Never" is infinitely long ago, so that an alert on age fires for it too.
    seconds = (timezone.now() - since).total_seconds() if since else float("inf")
    return GaugeMetricFamily(name, description, value=seconds)


def scrape(request: HttpRequest) -> HttpResponse:
    if not settings.METRICS_TOKEN:
        return HttpResponseNotFound()
    given = request.headers.get("Authorization", "")
    if not constant_time_compare(given, f"Bearer {settings.METRICS_TOKEN}"):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(DatabaseGauges())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)
    else:
        registry.register(REQUEST_SECONDS)
        registry.register(LISTS)
    return HttpResponse(generate_latest(registry), content_type=CONTENT_TYPE_LATEST)
