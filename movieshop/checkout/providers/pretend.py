"""The test provider: a page of the shop's own, on which no money moves."""

from collections.abc import Iterable
from datetime import datetime

from django.urls import reverse
from django.utils import timezone

from ..models import Order, Refund
from .base import Payment, RefundReport


class PretendProvider:
    name = "test"

    def start(self, order: Order) -> tuple[str, str]:
        page = reverse("checkout:test_payment", args=[order.reference])
        return f"test_{order.reference.hex}", order.site_url + page

    def look_up(self, order: Order) -> Payment:
        late = timezone.now() > order.expires
        return Payment(status=Order.Status.EXPIRED if late else Order.Status.OPEN)

    def cancel(self, order: Order) -> Payment:
        return Payment(status=Order.Status.EXPIRED)

    def refund(self, refund: Refund) -> RefundReport:
        return RefundReport(
            provider_id=f"test_{refund.reference.hex}",
            reference=str(refund.reference),
            amount=refund.amount,
            status=Refund.Status.SUCCEEDED,
        )

    def recent_refunds(self, since: datetime) -> Iterable[tuple[str, RefundReport]]:
        return ()
