"""Trying weights without making them live."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..building.loading import Ingredients, load_ingredients
from ..building.recipe import current_recipe, describe_recipe
from ..conf import config
from ..engine.threads import thread_count, thread_limit
from ..engine.training import Progress, train
from ..engine.weight_search import suggest_weights
from ..jobs import Job, enqueue, job, report
from ..models import Profile
from ..serving.batch import Lister
from ..serving.edition import Edition
from ..serving.shopper import read_history

SAMPLE_SHOPPERS = 6
LIST_LENGTH = 8


def queue_preview(*, weights: Mapping[str, float]) -> Job:
    return enqueue(preview_job, weights=dict(weights))


def queue_suggestion() -> Job:
    return enqueue(suggest_job)


def find_preview(pk: int) -> Job | None:
    kinds = [f"{__name__}.{work.__name__}" for work in (preview_job, suggest_job)]
    return Job.objects.filter(pk=pk, kind__in=kinds).first()


def recent_previews() -> list[Job]:
    return list(Job.objects.filter(kind__startswith=f"{__name__}.")[:3])


@job
def preview_job(job: Job, *, weights: dict[str, float]) -> dict[str, Any]:
    with thread_limit(config().threads or thread_count()):
        report(job, 0, "Reading events")
        return _compare(load_ingredients(), weights, _part(job, 0.05, 1))


@job
def suggest_job(job: Job) -> dict[str, Any]:
    """It proposes, and never applies."""
    with thread_limit(config().threads or thread_count()):
        report(job, 0, "Reading events")
        ingredients = load_ingredients()
        log, recipe = ingredients.log, ingredients.recipe
        report(job, 0.05, "Setting recent events aside, to test against")
        found = suggest_weights(log, recipe, progress=_part(job, 0.05, 0.7))
        if not found["better"]:
            return {"suggested": False, "judged": bool(found["before"])}
        result = _compare(ingredients, found["weights"], _part(job, 0.7, 1), score=False)
    # The search's own scores come from cases that it was not allowed to search on.
    for side in ("before", "after"):
        result[side]["scores"] = found[side]
    return result | {"suggested": True}


def _part(job: Job, start: float, end: float) -> Progress:
    return lambda done, message: report(job, start + (end - start) * done, message)


def _compare(
    now: Ingredients, weights: Mapping[str, float], progress: Progress, *, score: bool = True
) -> dict[str, Any]:
    """Both sides are built afresh from the same events, so that only the weights differ."""
    shoppers = _sample(now)
    tried = replace(now, recipe=current_recipe(weights)[0])
    before = _try(
        now, shoppers, score, lambda done, _: progress(done / 2, "Trying the old weights")
    )
    after = _try(tried, shoppers, score, lambda done, _: progress(0.5 + done / 2, "Trying the new"))
    return {"shoppers": [shopper.pk for shopper in shoppers], "before": before, "after": after}


def _try(
    ingredients: Ingredients, shoppers: list[Profile], score: bool, progress: Progress
) -> dict[str, Any]:
    model, _, scores = train(ingredients.log, ingredients.recipe, progress=progress, score=score)
    edition = Edition.of(ingredients.snapshot(model))
    lister = Lister("for_you", count=LIST_LENGTH, edition=edition)
    lists = (lister.list_for(read_history(shopper, edition)) for shopper in shoppers)
    return {
        "weights": describe_recipe(ingredients.recipe)["weights"],
        "scores": scores,
        "lists": [[result.key for result in listed] for listed in lists],
    }


def _sample(ingredients: Ingredients) -> list[Profile]:
    """From short histories to long, leaving out the extremes, where the crawlers are."""
    counts = np.bincount(ingredients.log.events.user, minlength=ingredients.log.users)
    order = np.argsort(counts, kind="stable")
    order = order[counts[order] > 0]
    places = np.unique((np.linspace(0.1, 0.9, SAMPLE_SHOPPERS) * len(order)).astype(int))
    ids = ingredients.profiles[order[places]].tolist() if len(order) else []
    found = Profile.objects.in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def surviving_samples(result: Mapping[str, Any]) -> list[tuple[Profile, list[str], list[str]]]:
    """Each sample shopper who has not been erased since, with their lists before and after."""
    found = Profile.objects.in_bulk(result["shoppers"])
    rows = zip(result["shoppers"], result["before"]["lists"], result["after"]["lists"], strict=True)
    return [(found[pk], before, after) for pk, before, after in rows if pk in found]
