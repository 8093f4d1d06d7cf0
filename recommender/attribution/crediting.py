from decimal import Decimal

from django.db.models import Model

from ..profiles import Who


def credit_purchase(who: Who, item: Model, revenue: Decimal) -> None:
    """Not built yet."""
