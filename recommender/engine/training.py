"""Fitting a model to a log."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from .als import AlsConfig, fit_als
from .clock import days_ago
from .content import Content
from .denoising import RULES
from .ease import EaseConfig, fit_ease
from .model import Log, Model, Recipe
from .popularity import Popularity
from .groups import name_groups
from .prediction import Ratings
from .preferences import preferences
from .tables import ItemTable, UserTable


def train(
    log: Log, recipe: Recipe, *, previous: Model | None, progress: Callable[[float, str], None]
) -> tuple[Model, dict[str, Any], dict[str, Any]]:
    scheme = recipe.scheme
    cells = preferences(log.events, scheme, users=log.users, items=log.items)
    matrix, specs = cells.matrix(cells.value), recipe.tables.items()
    model = Model(
        recipe=recipe,
        scales=cells.scales,
        popularity=Popularity.of(cells, days_ago(cells.time), neutral_rating=scheme.neutral_rating),
        content=Content.of(log.features.adding(log.tags, items=log.items)),
        item_tables={n: ItemTable.of(s, cells, scheme) for n, s in specs if s.axis == "item"},
        user_tables={n: UserTable.of(s, cells, scheme) for n, s in specs if s.axis == "user"},
        als=fit_als(matrix, AlsConfig(iterations=8)) if matrix.nnz else None,
        ease=fit_ease(matrix, EaseConfig(max_items=2000)) if matrix.nnz else None,
    )
    model = replace(model, ratings=Ratings.of(cells))
    if model.als:
        likes = np.bincount(cells.item[cells.value > 0], minlength=log.items)
        model = replace(model, groups=name_groups(model.als.item_factors, likes, model.content.features))
    report = {
        "events": log.events.size,
        "shoppers": log.users,
        "items": log.items,
        "preferences": matrix.nnz,
        "dropped": dict(zip(RULES, cells.dropped.tolist(), strict=True)),
        "broken": [],
    }
    return model, report, {}
