"""Predicted ratings, by whichever method the operator or the caller names."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Predictor:
    algorithm: str = "als"
    measure: str | None = None
    neighbours: int | None = None
    centre: bool = False
