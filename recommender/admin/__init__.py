"""The recommender in Django's admin: five screens, and the stock pages behind them."""

from ..api import admin as keys
from . import builds, events, experiments, screens, steering, tables, tuning

__all__ = ["builds", "events", "experiments", "keys", "screens", "steering", "tables", "tuning"]
