"""Catching up on whatever a lost webhook, a timeout or a mail outage left undone."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from recommender.jobs import enqueue

from .cart import prune_guest_carts
from .errors import CheckoutError
from .models import Order, Refund
from .providers import current_provider
from .receipts import send_receipt
from .refunds import finish_refunds
from .settlement import cancel_order, refresh_order

logger = logging.getLogger(__name__)

#: Younger work is left to its own webhook or job.
GRACE = timedelta(minutes=5)
REFUND_DAYS = 7
RECEIPT_DAYS = 3


@dataclass
class Reconciled:
    checked: int = 0
    changed: int = 0
    errors: int = 0


def reconcile(*, days: int = REFUND_DAYS) -> Reconciled:
    """Settle every unfinished order, and find refunds made at the provider in the last days."""
    result, now = Reconciled(), timezone.now()
    unfinished = Q(
        status__in=[Order.Status.OPEN, Order.Status.PROCESSING], created__lt=now - GRACE
    ) | Q(
        pk__in=Refund.objects.filter(
            status__in=[Refund.Status.REQUESTED, Refund.Status.PENDING], created__lt=now - GRACE
        ).values("order")
    )
    due = set(Order.objects.filter(unfinished).values_list("pk", flat=True))
    try:
        due.update(_refunded_unnoticed(days))
    except CheckoutError as error:
        logger.warning("Could not list refunds: %s", error)
        result.errors += 1

    for pk in sorted(due):
        order = Order.objects.get(pk=pk)
        before = (order.status, order.refunded)
        result.checked += 1
        try:
            _settle(order)
        except Exception:  # One bad order must not hold up those after it.
            logger.exception("Could not reconcile %s", order)
            result.errors += 1
        order.refresh_from_db()
        result.changed += before != (order.status, order.refunded)

    no_receipt = Order.objects.filter(
        status=Order.Status.PAID,
        receipt_sent=None,
        user__email__gt="",
        paid__range=(now - timedelta(days=RECEIPT_DAYS), now - GRACE),
    )
    for pk in no_receipt.values_list("pk", flat=True):
        enqueue(send_receipt, order_id=pk)
    prune_guest_carts()
    return result


def _refunded_unnoticed(days: int) -> Iterator[int]:
    if not settings.PAYMENT_PROVIDER:
        return
    since = timezone.now() - timedelta(days=days)
    for payment_id, report in current_provider().recent_refunds(since):
        known = Refund.objects.filter(provider_id=report.provider_id, status=report.status)
        orders = Order.objects.filter(payment_id=payment_id).exclude(refunds__in=known)
        yield from orders.values_list("pk", flat=True)


def _settle(order: Order) -> None:
    if order.status == Order.Status.OPEN and not (order.session_id and order.user):
        cancel_order(order=order)
    elif order.refunds.filter(status=Refund.Status.REQUESTED).exists():
        finish_refunds(order=order)
    else:
        refresh_order(order=order)
