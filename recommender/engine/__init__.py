"""The arithmetic: arrays in, arrays out, no Django."""

from recommender.engine.als import factorize
from recommender.engine.similarity import neighbours

__all__ = ["factorize", "neighbours"]
