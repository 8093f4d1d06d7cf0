"""Bringing an order into line with what its provider says."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from .errors import CheckoutError
from .fulfilment import fulfil
from .models import Order
from .providers import provider_of
from .providers.base import Payment
from .refunds import apply_refunds

Status = Order.Status

#: The states from which each unpaid state can be reached. None leads away from a paid one.
COMES_AFTER = {
    Status.PROCESSING: [Status.OPEN, Status.EXPIRED, Status.CANCELLED],
    Status.FAILED: [Status.OPEN, Status.PROCESSING],
    Status.EXPIRED: [Status.OPEN, Status.PROCESSING],
    Status.CANCELLED: [Status.OPEN],
}


def apply_payment(*, order: Order, payment: Payment) -> None:
    """Safe to call any number of times, in any order, with reports of any age."""
    if payment.status == Status.PAID:
        with transaction.atomic():
            fulfil(order=order, payment=payment)
            apply_refunds(order=order, reports=payment.refunds)
    elif earlier := COMES_AFTER.get(payment.status):
        Order.objects.filter(pk=order.pk, status__in=earlier).update(
            status=payment.status, payment_url=""
        )
    order.refresh_from_db()


def refresh_order(*, order: Order) -> None:
    """Ask the provider how the order stands now.

    A webhook only prompts this question. What it carries may be old, repeated or in another
    API version, and is never used.
    """
    if order.session_id:
        apply_payment(order=order, payment=provider_of(order).look_up(order))


def cancel_order(*, order: Order) -> None:
    """Close an open order's payment page. One that turns out to be paid is fulfilled instead."""
    # There is no page to close if none is stored, for then nobody has its address, or if the
    # shop has left that provider. The UPDATE settles the race with a checkout about to store one.
    no_page = Q(session_id="") | ~Q(provider=settings.PAYMENT_PROVIDER)
    Order.objects.filter(no_page, pk=order.pk, status=Status.OPEN).update(
        status=Status.CANCELLED, payment_url=""
    )
    order.refresh_from_db()
    if order.status != Status.OPEN:
        return
    payment = provider_of(order).cancel(order)
    if payment.status == Status.OPEN:
        raise CheckoutError(_("A payment for this order is under way. Please try again shortly."))
    if payment.status == Status.EXPIRED:
        payment = Payment(status=Status.CANCELLED)
    apply_payment(order=order, payment=payment)


def is_test_order(order: Order) -> bool:
    """True only while the shop still takes test payments."""
    return settings.PAYMENT_PROVIDER == order.provider == "test"


def pretend_to_pay(*, order: Order, succeeds: bool) -> None:
    """Pay or decline an order of the test provider. One that is no longer open stays as it is."""
    if not is_test_order(order):
        raise CheckoutError(_("This order cannot be paid with a test payment."))
    refresh_order(order=order)
    if order.status == Status.OPEN:
        status = Status.PAID if succeeds else Status.FAILED
        payment = Payment(status=status, amount=order.total, currency=order.currency)
        apply_payment(order=order, payment=payment)
