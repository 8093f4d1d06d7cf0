"""Letting go of what is stored about lists and sales, and handing a shopper their part."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from ..catalogue import KEYS_PER_QUERY
from ..conf import config
from ..models import Profile
from ..models.attribution import Click, Sale, Showing
from ..models.steering import Experiment
from ..profiles import Who, find_profile
from .crediting import read_positions
from .experiments import archive


def export_attribution(who: Who) -> dict[str, list[dict[str, Any]]]:
    profile = find_profile(who)
    showings = Showing.objects.filter(profile=profile).order_by("time")
    clicks = Click.objects.filter(showing__in=showings).select_related("item", "showing")
    sales = Sale.objects.filter(profile=profile).select_related("item")
    return {
        "lists_seen": [
            {"shelf": s.shelf, "time": s.time.isoformat(), "positions": read_positions(s.positions)}
            for s in showings
        ],
        "clicks": [
            {"shelf": click.showing.shelf, "item": click.item.key, "time": click.time.isoformat()}
            for click in clicks.order_by("time")
        ],
        "sales": [
            {"item": sale.item.key, "revenue": str(sale.revenue), "time": sale.time.isoformat()}
            for sale in sales.order_by("time")
        ],
    }


def forget_item(profile: Profile | None, key: str) -> None:
    Sale.objects.filter(profile=profile, item__key=key).delete()
    Click.objects.filter(showing__profile=profile, item__key=key).delete()


def prune_impressions() -> int:
    """Delete old impressions, clicks and sales. A/B tests keep their figures."""
    expired = timezone.now() - timedelta(days=config().keep_impressions_days)
    for test in Experiment.objects.filter(archive__isnull=True, started__lt=expired):
        if test.is_running:
            expired = min(expired, test.started)
        else:
            archive(test)
    return sum(_delete(model.objects.filter(time__lt=expired)) for model in (Sale, Showing))


def _delete(rows: QuerySet[Any]) -> int:
    """A few at a time, so that shoppers never wait long for SQLite's one write lock."""
    count = 0
    while ids := list(rows.values_list("pk", flat=True)[:KEYS_PER_QUERY]):
        rows.filter(pk__in=ids).delete()
        count += len(ids)
    return count
