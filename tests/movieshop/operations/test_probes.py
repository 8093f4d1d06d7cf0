import json
import logging

import pytest
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder
from prometheus_client.parser import text_string_to_metric_families

from movieshop.operations import health
from movieshop.operations.logs import JsonFormatter
from recommender.jobs import Job

pytestmark = pytest.mark.django_db


def test_probes_answer_by_address_over_plain_http(client, settings):
    settings.SECURE_SSL_REDIRECT = True
    for path in ("/healthz", "/readyz"):
        assert client.get(path, headers={"host": "10.1.2.3"}).json() == {"status": "ok"}
    assert client.get("/admin/", headers={"host": "10.1.2.3"}).status_code == 400


def test_without_its_database_the_shop_is_alive_but_not_ready(client):
    def refuse(*args):
        raise OperationalError("connection to server at secret-host failed")

    with connection.execute_wrapper(refuse):
        assert client.get("/healthz").status_code == 200
        response = client.get("/readyz")
    assert response.status_code == 503
    assert "secret-host" not in response.text


def test_the_shop_is_not_ready_until_it_is_migrated(client):
    health._require_migrations.cache_clear()
    MigrationRecorder(connection).migration_qs.filter(app="sessions").delete()
    response = client.get("/readyz")
    assert response.status_code == 503
    assert "migrate" in response.text


@pytest.mark.parametrize(
    ("token", "header", "status"),
    [("", "", 404), ("", "Bearer ", 404), ("right", "", 401), ("right", "Bearer wrông", 401)],
)
def test_metrics_are_not_public(client, settings, token, header, status):
    settings.METRICS_TOKEN = token
    assert client.get("/metrics", headers={"authorization": header}).status_code == status


def test_metrics_count_requests_and_waiting_jobs(client, settings):
    settings.METRICS_TOKEN = "right"

    def read(name, **labels):
        text = client.get("/metrics", headers={"authorization": "Bearer right"}).text
        families = text_string_to_metric_families(text)
        samples = [sample for family in families for sample in family.samples]
        return sum(each.value for each in samples if (each.name, each.labels) == (name, labels))

    logins = {"view": "admin:login", "status": "2xx"}
    before = read("movieshop_request_seconds_count", **logins)
    client.get("/admin/login/")
    Job.objects.create(kind="waiting")
    assert read("movieshop_request_seconds_count", **logins) == before + 1
    assert read("movieshop_jobs", status="queued") == 1
    assert read("movieshop_build_age_seconds") == float("inf")


def test_a_request_is_logged_as_json_without_its_query(client, caplog):
    with caplog.at_level(logging.INFO, "movieshop.requests"):
        client.get("/admin/login/?next=private")
    line = JsonFormatter().format(caplog.records[-1])
    assert json.loads(line).items() >= {"view": "admin:login", "status": 200}.items()
    assert "private" not in line


def test_a_request_past_the_size_limit_is_refused(client, settings):
    settings.MAX_REQUEST_MEGABYTES = 1
    response = client.post("/admin/login/", b"x" * (2**20 + 1), content_type="text/csv")
    assert (response.status_code, response.text) == (413, "A request may hold at most 1 MB.")
    response = client.post("/api/v1/events/", b" " * (2**20 + 1), content_type="application/json")
    assert (response.status_code, response.json()["error"]["code"]) == (413, "too_large")
