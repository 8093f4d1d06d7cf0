"""What `manage.py check --deploy` says about payments."""

from typing import Any

from django.conf import settings
from django.core import checks


def real_money_is_taken(**_options: Any) -> list[checks.CheckMessage]:
    hint = "Set STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET to live keys."
    if not settings.PAYMENT_PROVIDER:
        message, number = "Payments are not set up, so only free films can be had.", 1
    elif settings.PAYMENT_PROVIDER == "test":
        message, number = "PAYMENT_PROVIDER=test lets anyone have any film without paying.", 2
    elif settings.STRIPE_SECRET_KEY.startswith(("sk_test_", "rk_test_")):
        message, number = "Stripe's test keys let anyone pay with a test card.", 3
    else:
        return []
    return [checks.Warning(message, hint=hint, id=f"checkout.W{number:03}")]
