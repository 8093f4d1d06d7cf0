from datetime import timedelta

from django.utils import timezone

from movieshop.demo.loading import load_demo
from recommender.attribution.experiments import outcome
from recommender.attribution.reports import funnels
from recommender.attribution.verdicts import Verdict
from recommender.console.health import fallback_rate
from recommender.models import Experiment, Rule


def test_the_demo_fills_the_reports_and_says_that_it_is_simulated(db):
    load_demo()
    shelves = funnels("shelf", since=timezone.now() - timedelta(days=30)).values()
    assert len(shelves) == 6
    assert all(shelf.impressions > shelf.clicks > shelf.purchases > 0 for shelf in shelves)
    assert 0 < fallback_rate() < 0.2
    tests = Experiment.objects.all()
    assert [outcome(test).verdict for test in tests] == [Verdict.TOO_EARLY, Verdict.B_WINS]
    labels = [test.name for test in tests] + [rule.note for rule in Rule.objects.all()]
    assert [label.partition(":")[0] for label in labels] == ["Simulated"] * 4
