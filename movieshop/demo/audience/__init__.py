"""A seeded, simulated audience. It shows the product at work, and is no measure of accuracy."""

from .acts import Act
from .simulation import simulate

__all__ = ["Act", "simulate"]
