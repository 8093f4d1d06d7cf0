from django.urls import reverse

from recommender.console import previews
from recommender.console.weights import current_weights, set_weights
from recommender.jobs import run_pending
from recommender.models import Build, Profile


def page_of(job):
    return reverse("admin:recommender_weightpreview_preview", args=[job.pk])


def scores(mean):
    blend = {"ndcg": {"mean": mean, "error": 0.01}, "recall": {"mean": mean}, "coverage": 0.5}
    return {"algorithms": {"blend": blend}}


def test_a_suggestion_is_shown_with_its_scores_and_waits_to_be_applied(shop, manager, monkeypatch):
    before = current_weights()
    proposal = before | {"view": 0.75}
    found = {"weights": proposal, "before": scores(0.2), "after": scores(0.3), "better": True}
    monkeypatch.setattr(previews, "suggest_weights", lambda *args, **options: found)
    job = previews.queue_suggestion()
    run_pending()
    text = manager.get(page_of(job)).text
    assert "score clearly better" in text and "0.300 ± 0.020" in text
    assert current_weights() == before and Build.objects.count() == 1
    manager.post(page_of(job))
    assert current_weights() == proposal


def test_a_preview_drops_erased_shoppers_and_says_when_it_is_out_of_date(shop, manager):
    job = previews.queue_preview(weights={"rating": 0})
    run_pending()
    samples = manager.get(page_of(job)).context["samples"]
    Profile.objects.get(pk=samples[0]["profile"].pk).delete()
    set_weights(weights={"vote": 3})
    response = manager.get(page_of(job))
    assert response.context["samples"] == samples[1:]
    assert "have changed since this preview" in response.text


def test_an_empty_shop_can_preview_and_ask_for_a_suggestion(manager):
    jobs = [previews.queue_preview(weights={"view": 1}), previews.queue_suggestion()]
    run_pending()
    for job in jobs:
        assert "too little history" in manager.get(page_of(job)).text
