"""The rating that a shopper would give."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.db.models import Model

from ..catalogue import key_of
from ..errors import InvalidInput
from ..profiles import Who
from .live import current
from .shopper import read_history


def predict_rating(
    who: Who,
    item: Model,
    *,
    algorithm: str | None = None,
    measure: str | None = None,
    neighbours: int | None = None,
) -> float | None:
    """None if the shopper has rated nothing, or if the live build has no ratings to go by."""
    edition = current().edition
    model, history = edition.model, read_history(who, edition)
    given = {"algorithm": algorithm, "measure": measure, "neighbours": neighbours}
    try:
        chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        predictor = replace(model.recipe.predictor, **chosen)
    except ValueError as error:
        raise InvalidInput(str(error)) from error
    if model.ratings is None or not history.cells.rated.any():
        return None
    # An item too new to have a column is treated like any other that nobody has rated.
    column = edition.columns.get(key_of(item), len(edition.keys))
    return float(model.ratings.predict(history, np.array([column]), predictor)[0])
