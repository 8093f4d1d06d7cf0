"""Amounts as Stripe's API counts them, which is not always as ISO 4217 does.

See https://docs.stripe.com/currencies. ISK and UGX have no fractions, yet Stripe wants them
with two decimals, so they are in neither set.
"""

from decimal import Decimal

ZERO_DECIMAL = {
    *("BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA"),
    *("PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"),
}
#: Stripe wants the third decimal to be zero, as it is in every price here.
THREE_DECIMAL = {"BHD", "JOD", "KWD", "OMR", "TND"}


def _places(currency: str) -> int:
    code = currency.upper()
    return 0 if code in ZERO_DECIMAL else 3 if code in THREE_DECIMAL else 2


def to_minor_units(amount: Decimal, currency: str) -> int:
    return int(amount.scaleb(_places(currency)))


def from_minor_units(amount: int, currency: str) -> Decimal:
    return Decimal(amount).scaleb(-_places(currency))
