"""What the operator has set, in the engine's terms."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from ..conf import config
from ..engine.events import Kind, Noise, Scheme
from ..engine.model import Recipe
from ..engine.prediction import Predictor
from ..engine.similarity import Neighbourhood
from ..engine.tables import TableSpec
from ..models import Behaviour, SimilarityTable, Tuning
from ..models.tuning import MAX_NEIGHBOURS


def current_recipe(weights: Mapping[str, float] | None = None) -> tuple[Recipe, tuple[int, ...]]:
    """The recipe, with `weights` tried in place of the saved ones, and its behaviours' ids."""
    behaviours, tuning = list(Behaviour.objects.all()), Tuning.load()
    ids = tuple(behaviour.pk for behaviour in behaviours)
    scheme = Scheme(
        names=tuple(behaviour.name for behaviour in behaviours),
        kinds=np.array([Kind[behaviour.kind.upper()] for behaviour in behaviours], np.int8),
        weights=np.array([(weights or {}).get(b.name, b.weight) for b in behaviours], float),
        neutral_rating=tuning.neutral,
        rating_scale=config().rating_scale,
        noise=Noise(*(float(getattr(tuning, name)) for name in Noise._fields)),
    )
    tables = {
        table.name: TableSpec(
            axis=table.axis,
            behaviour=ids.index(table.behaviour_id) if table.behaviour_id else None,
            neighbourhood=Neighbourhood(
                measure=table.measure,
                k=table.k or MAX_NEIGHBOURS,
                threshold=table.threshold,
                min_overlap=table.min_overlap,
                shrinkage=table.shrinkage,
            ),
        )
        for table in SimilarityTable.objects.all()
    }
    predictor = Predictor(
        algorithm=tuning.predictor,
        measure=tuning.predictor_measure or None,
        neighbours=tuning.predictor_neighbours,
        centre=tuning.centre_item_predictions,
    )
    recipe = Recipe(
        scheme=scheme,
        tables=tables,
        predictor=predictor,
        repeat_purchases=config().repeat_purchases,
    )
    return recipe, ids


def describe_table(spec: TableSpec, scheme: Scheme) -> dict[str, Any]:
    behaviour = None if spec.behaviour is None else scheme.names[spec.behaviour]
    return {"axis": spec.axis, "behaviour": behaviour, **asdict(spec.neighbourhood)}


def describe_recipe(recipe: Recipe) -> dict[str, Any]:
    scheme = recipe.scheme
    return {
        "weights": dict(zip(scheme.names, scheme.weights.tolist(), strict=True)),
        "neutral_rating": scheme.neutral_rating,
        "noise": scheme.noise._asdict(),
        "predictor": asdict(recipe.predictor),
    }
