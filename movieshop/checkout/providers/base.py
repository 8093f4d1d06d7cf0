"""What the shop needs from a payment provider."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Protocol

from ..models import Order, Refund


@dataclass(frozen=True, kw_only=True)
class RefundReport:
    provider_id: str
    amount: Decimal
    status: Refund.Status
    #: The reference of the shop's own Refund, if the shop asked for this one.
    reference: str = ""
    reason: Refund.Reason = Refund.Reason.PROVIDER


@dataclass(frozen=True, kw_only=True)
class Payment:
    """The provider's account of an order."""

    status: Order.Status
    amount: Decimal = Decimal(0)
    currency: str = ""
    payment_id: str = ""
    refunds: tuple[RefundReport, ...] = ()


class Provider(Protocol):
    """Any method may raise ProviderUnavailable or ProviderRefused."""

    name: str

    def start(self, order: Order) -> tuple[str, str]:
        """Open a payment page, and return its id and address. Safe to repeat."""

    def look_up(self, order: Order) -> Payment:
        """Say how the payment stands now."""

    def cancel(self, order: Order) -> Payment:
        """Close the payment page if it is still open, and say how the payment stands."""

    def refund(self, refund: Refund) -> RefundReport:
        """Pay money back. Safe to repeat."""

    def recent_refunds(self, since: datetime) -> Iterable[tuple[str, RefundReport]]:
        """Each refund made since then, with the id of its payment."""
