"""The five questions that an operator asks."""

from . import inspector, overview, sales, steering, weights

__all__ = ["inspector", "overview", "sales", "steering", "weights"]
