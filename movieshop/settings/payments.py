"""Currency and payment providers. A bad or half-made setting stops start-up."""

import re
from decimal import Decimal
from urllib.parse import urlsplit

from babel.numbers import is_currency
from django.core.exceptions import ImproperlyConfigured

from .environment import env

CURRENCY = env.str("CURRENCY", "USD").strip().upper()
if not is_currency(CURRENCY):
    raise ImproperlyConfigured(f"CURRENCY must be an ISO 4217 code such as USD, not {CURRENCY!r}.")

_price = env.str("DEFAULT_PRICE", "3.99").strip()
if not re.fullmatch(r"\d{1,7}(\.\d{1,2})?", _price) or not Decimal(_price):
    raise ImproperlyConfigured(f"DEFAULT_PRICE must be above zero, like 3.99, not {_price!r}.")
DEFAULT_PRICE = Decimal(_price)

STRIPE_SECRET_KEY = env.str("STRIPE_SECRET_KEY", "").strip()
STRIPE_WEBHOOK_SECRET = env.str("STRIPE_WEBHOOK_SECRET", "").strip()
STRIPE_API_BASE = env.str("STRIPE_API_BASE", "https://api.stripe.com").rstrip("/")
STRIPE_CHECKOUT_ORIGIN = env.str("STRIPE_CHECKOUT_ORIGIN", "https://checkout.stripe.com")

PAYMENT_PROVIDER = env.str("PAYMENT_PROVIDER", "").strip().lower()
if PAYMENT_PROVIDER not in ("", "stripe", "test"):
    raise ImproperlyConfigured(
        f"PAYMENT_PROVIDER must be 'stripe', 'test' or unset, not {PAYMENT_PROVIDER!r}."
    )

# Keys win, so that a PAYMENT_PROVIDER=test left over from a trial gives nothing away.
if STRIPE_SECRET_KEY or STRIPE_WEBHOOK_SECRET or PAYMENT_PROVIDER == "stripe":
    PAYMENT_PROVIDER = "stripe"
    if not STRIPE_SECRET_KEY.startswith(("sk_", "rk_")):
        raise ImproperlyConfigured("Stripe needs STRIPE_SECRET_KEY, which starts with sk_ or rk_.")
    if not STRIPE_WEBHOOK_SECRET.startswith("whsec_"):
        raise ImproperlyConfigured("Stripe needs STRIPE_WEBHOOK_SECRET, which starts with whsec_.")

for _name, _address in (
    ("STRIPE_API_BASE", urlsplit(STRIPE_API_BASE)),
    ("STRIPE_CHECKOUT_ORIGIN", urlsplit(STRIPE_CHECKOUT_ORIGIN)),
):
    _local = _address.scheme == "http" and _address.hostname in ("localhost", "127.0.0.1", "::1")
    if not (_local or (_address.scheme == "https" and _address.hostname)):
        raise ImproperlyConfigured(f"{_name} must be an https:// address, or one on loopback.")
