import pytest

from recommender.building.rebuild import rebuild
from recommender.jobs import run_pending
from recommender.models.steering import WeightChange
from tests.recommender.api.callers import Caller, refusal


def test_a_new_weight_is_logged_and_reaches_the_next_build(staff):
    operator = Caller.of(staff)
    job = operator.send("PATCH", "weights/", {"weights": {"view": 0.05}}).json()["job"]
    assert operator.post("rebuild/").json()["id"] == job["id"]
    assert WeightChange.objects.get().user == staff
    run_pending()
    done = operator.get(f"jobs/{job['id']}/")
    build = operator.get(f"builds/{done['result']['build']}/")
    assert (done["status"], build["live"]) == ("done", True)
    assert "0.05" in str(build["recipe"])


@pytest.mark.parametrize("bad", [{"rating": -1}, {"rating": "nan"}, {"nope": 1}, {"a\0": 1}])
def test_one_bad_weight_changes_none(bad):
    server = Caller.server()
    before = server.get("weights/")
    assert refusal(server.send("PATCH", "weights/", {"weights": {"view": 9} | bad}))[0] == 400
    assert server.get("weights/") == before
    assert server.get("jobs/")["count"] == 0


def test_publishing_an_earlier_build_rolls_back():
    server, first = Caller.server(), rebuild()
    rebuild()
    server.post(f"builds/{first.pk}/publish/")
    assert [build["live"] for build in server.get("builds/")["results"]] == [False, True]
    assert server.get("shelves/top_rated/")["build"] == first.pk
