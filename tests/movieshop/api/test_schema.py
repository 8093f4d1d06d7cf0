"""Schemathesis calls every endpoint, in this process, with valid and invalid input."""

import os

import pytest
import schemathesis
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect
from schemathesis.checks import not_a_server_error
from schemathesis.errors import FailureGroup
from schemathesis.specs.openapi import checks

from recommender.building.rebuild import queue_rebuild
from recommender.models import Build
from tests.recommender.api.callers import Caller

#: For each endpoint and kind of caller. Raise it for a deeper search.
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 10))
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture
def schema(guest, settings, monkeypatch):
    settings.REST_FRAMEWORK = {"DEFAULT_THROTTLE_RATES": {"recommender_sign_in": None}}
    # The test's transaction must outlive each request.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    return schemathesis.openapi.from_wsgi("/api/v1/schema/", get_wsgi_application())


def test_the_schema_is_valid_and_made_without_guesses(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "/api/v1/shelves/{shelf}/" in (tmp_path / "schema.yaml").read_text()


def test_no_input_gives_a_server_error_or_an_undeclared_answer(shop, schema, staff, server, buy):
    me = Caller.of(staff)
    buy(staff, shop.thief)
    for behaviour in ("rating", "vote", "bookmark", "tag", "comment"):
        me.act("heat", behaviour, 1, text="fine")
    me.send("PUT", "cart/toy/")
    real = {
        "movies": {"item": "heat"},
        "cart": {"item": "heat"},
        "orders": {"reference": me.post("orders/").json()["reference"]},
        "comments": {"id": staff.comments.get().pk},
        "events": {"number": me.get("events/")["results"][0]["number"]},
        "tokens": {"id": me.get("tokens/")["results"][0]["id"]},
        "builds": {"id": Build.objects.get().pk},
        "jobs": {"id": queue_rebuild().pk},
    }
    operations = [result.ok() for result in schema.get_all_operations()]
    succeeded, faults = set(), []
    for operation in operations:
        things = real.get(operation.path.split("/")[3], {})
        try:
            succeeded |= fuzz(operation, things, [me.secret, server.secret])
        except (Exception, FailureGroup) as error:
            faults.append(f"{operation.label}: {getattr(error, 'message', repr(error))}")
    assert not faults, "\n\n".join(faults)
    # Refusals alone would show nothing about the shape of real answers.
    assert len(succeeded) >= 0.85 * len(operations)


def fuzz(operation, things, secrets):
    succeeded = set()
    cases = st.one_of(operation.as_strategy(generation_mode=m) for m in schemathesis.GenerationMode)

    @settings(
        max_examples=EXAMPLES,
        derandomize=True,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases)
    def run(case):
        case.cookies = {}
        call(case, secrets[0])
        # Random ids name nothing, and so would never get past the first look-up.
        if case.path_parameters:
            case.path_parameters.update(things)
        if case.query and "item" in case.query:
            case.query["item"] = "heat"
        for body in case.body if isinstance(case.body, list) else [case.body]:
            if isinstance(body, dict) and "item" in body:
                body["item"] = "heat"
                if "behaviour" in body:
                    body["behaviour"] = "dwell"
        for secret in secrets:
            call(case, secret)

    def call(case, secret):
        with transaction.atomic():
            response = case.call(headers={"Authorization": f"Bearer {secret}"})
            transaction.set_rollback(True)
        case.validate_response(response, checks=CHECKS)
        if response.status_code < 300:
            succeeded.add(operation.label)

    run()
    return succeeded


def test_the_viewer_works_under_the_content_security_policy(films, live_server, page):
    page.goto(f"{live_server.url}/api/v1/docs/")
    page.get_by_text("The genres on sale").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("Animation")
