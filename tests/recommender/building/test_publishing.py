from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.utils import timezone

from recommender.building.publishing import live_build, publish, reason_to_hold, roll_back
from recommender.building.rebuild import rebuild
from recommender.models import Build, Event
from recommender.shortcuts import InvalidInput, recommend
from recommender.storage import build_storage
from tests.recommender.scenes import build, crowd, likes, listed, run

pytestmark = pytest.mark.django_db

SOUND = {"broken": [], "events": 5000}


def scores(blend, popular, *, shoppers=200):
    means = {"blend": blend, "popular": popular}
    algorithms = {name: {"ndcg": {"mean": mean, "error": 0.01}} for name, mean in means.items()}
    return {"shoppers": shoppers, "algorithms": algorithms}


def test_a_build_that_lost_most_of_its_data_is_held_until_staff_publish_it():
    live = build(likes(**crowd("fan", 250, "A B C D")))
    Event.objects.exclude(item__key="A").delete()
    with pytest.raises(CommandError, match="250 events, and the live build had 1,000"):
        run("rebuild_recommender")
    held = Build.objects.first()
    assert (held.status, recommend().build) == ("held", live.pk)
    publish(held)
    assert recommend().build == held.pk
    assert rebuild().published


def test_force_publishes_a_build_that_would_be_held():
    build(likes(fan="A"))
    Build.objects.update(report={"events": 9000})
    assert "is live" in run("rebuild_recommender", "--force")[1]
    assert live_build() == Build.objects.first()


@pytest.mark.parametrize(
    ("report", "scored", "reason"),
    [
        (SOUND | {"broken": ["als"]}, {}, "not finite: als"),
        (SOUND, scores(0.02, 0.10), "below plain popularity"),
        (SOUND, scores(0.08, 0.10), None),
        (SOUND, scores(0.02, 0.10, shoppers=5), None),
        (SOUND, {}, None),
    ],
)
def test_only_a_clear_fault_holds_a_build_back(report, scored, reason):
    found = reason_to_hold(report, scored, Build(report=SOUND, created=timezone.now()))
    assert reason in found if reason else not found


def test_holding_back_does_not_keep_a_build_live_past_its_time():
    overdue = Build(report=SOUND, created=timezone.now() - timedelta(days=8))
    assert not reason_to_hold(SOUND | {"events": 1}, scores(0.02, 0.10), overdue)
    assert reason_to_hold(SOUND | {"broken": ["als"]}, {}, overdue)


def test_rolling_back_serves_the_earlier_lists_at_once():
    first = build(likes(u="A", v="A B", w="C"))
    build(likes(**crowd("fan", 9, "A C")))
    assert listed("u", algorithm="item")[0] == "C"
    assert roll_back() == first
    assert listed("u", algorithm="item")[0] == "B"
    with pytest.raises(InvalidInput, match="no earlier build"):
        roll_back()


def test_a_build_whose_file_is_gone_is_neither_published_nor_rolled_back_to():
    first, gone, last = (rebuild() for _ in range(3))
    build_storage().delete(gone.file)
    with pytest.raises(InvalidInput, match="cannot be opened"):
        publish(gone)
    assert live_build() == last
    assert roll_back() == first


@pytest.mark.parametrize("status", ["building", "failed"])
def test_an_unfinished_build_cannot_be_published(status):
    with pytest.raises(InvalidInput, match="not finished"):
        publish(Build.objects.create(status=status))
