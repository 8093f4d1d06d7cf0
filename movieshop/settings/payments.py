"""Currency and payment providers."""

from decimal import Decimal

from .environment import env

CURRENCY = env.str("CURRENCY", "USD").upper()
DEFAULT_PRICE = Decimal(env.str("DEFAULT_PRICE", "3.99"))
