"""Turning a payment into licences, exactly once."""

import logging

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from recommender.jobs import enqueue

from .licences import grant
from .models import Order, Refund
from .providers.base import Payment
from .receipts import send_receipt
from .refunds import request_refund, send_requested_refunds

logger = logging.getLogger(__name__)

#: Money that arrives is honoured, even for an order that the shop had given up on.
UNPAID = (
    Order.Status.OPEN,
    Order.Status.PROCESSING,
    Order.Status.FAILED,
    Order.Status.EXPIRED,
    Order.Status.CANCELLED,
)


@transaction.atomic
def fulfil(*, order: Order, payment: Payment) -> bool:
    """Grant a paid order's films. Return whether this call was the one that did."""
    right = (payment.amount, payment.currency) == (order.total, order.currency)
    problem = "" if right else _mismatch(order, payment)
    # The webhook, its repeats, the return page and reconciliation all race to this UPDATE.
    claimed = Order.objects.filter(pk=order.pk, status__in=UNPAID).update(
        status=Order.Status.PAID if right else Order.Status.HELD,
        paid=timezone.now() if right else None,
        received=payment.amount,
        payment_id=payment.payment_id,
        payment_url="",
        problem=problem,
    )
    order.refresh_from_db()
    if not claimed:
        return False
    if not right:
        logger.error("%s: %s", order, problem)
        return False

    lines = list(order.lines.select_related("movie"))
    granted = grant(order, lines)
    if undelivered := [line for line in lines if line not in granted and line.price]:
        request_refund(order=order, lines=undelivered, reason=Refund.Reason.UNDELIVERED)
        enqueue(send_requested_refunds, order_id=order.pk)
    enqueue(send_receipt, order_id=order.pk)
    return True


def _mismatch(order: Order, payment: Payment) -> str:
    return _(
        "%(received)s was paid instead of %(total)s, so no film was granted. "
        "Refund the payment in the provider's dashboard."
    ) % {
        "received": f"{payment.amount} {payment.currency}",
        "total": f"{order.total} {order.currency}",
    }
