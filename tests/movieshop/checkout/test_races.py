"""Real threads, each with its own database connection, released together."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from django.db import connection

from movieshop.checkout.errors import CheckoutError
from movieshop.checkout.fulfilment import fulfil
from movieshop.checkout.models import CartItem, Licence, Order, Refund
from movieshop.checkout.providers.base import Payment
from movieshop.checkout.reconciliation import reconcile
from movieshop.checkout.refunds import refund_order
from recommender.models import Job
from tests.movieshop.checkout.shopping import Shopper, pass_time

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(*calls):
    start = threading.Barrier(len(calls))

    def run(call):
        start.wait()
        try:
            return call()
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def test_checkout_posts_at_once_make_one_order_before_stripe_is_called(
    shopper, owner, heat, stripe
):
    committed = []

    def look_from_another_connection(params):
        committed.append(Order.objects.filter(reference=params["client_reference_id"]).exists())
        connection.close()
        time.sleep(0.1)  # The other posts arrive while this one is in flight.

    stripe.on_create = look_from_another_connection
    shopper.add(heat)
    seen = shopper.seen()
    answers = at_once(*[partial(Shopper(owner).post, "start", seen=seen) for _ in range(4)])
    assert {answer.url for answer in answers} == {Order.objects.get().payment_url}
    assert (committed, len(stripe.sessions)) == ([True], 1)


def test_webhooks_return_page_and_reconciliation_at_once_grant_once(shopper, heat, stripe, deliver):
    order = shopper.order(heat)
    webhook = partial(deliver, stripe.pay(order))
    pass_time(minutes=10)
    *answers, _, reconciled = at_once(
        webhook, webhook, webhook, partial(shopper.get, "return", order.reference), reconcile
    )
    assert (answers, reconciled.errors) == ([200] * 3, 0)
    assert (Licence.objects.count(), shopper.purchases()) == (1, [("heat", 1)])
    assert Job.objects.filter(kind__endswith="send_receipt").count() == 1
    assert not Refund.objects.exists()


def test_two_orders_for_the_same_films_paid_at_once_refund_the_extra(shopper, heat, alien):
    first = shopper.order(heat, alien)
    shopper.post("cancel", first.reference)
    CartItem.objects.all().delete()
    second = shopper.order(alien, heat)
    payment = Payment(status="paid", amount=first.total, currency="USD")
    at_once(*[partial(fulfil, order=order, payment=payment) for order in (first, second)])
    assert sorted(shopper.purchases()) == [("alien", 1), ("heat", 1)]
    assert Refund.objects.get().amount == first.total


def test_a_refund_asked_for_twice_at_once_is_paid_once(paid, stripe):
    def refund():
        with suppress(CheckoutError):
            order = Order.objects.get()
            refund_order(order=order, lines=order.lines.filter(code="alien"))

    at_once(refund, refund, refund)
    assert [refund["amount"] for refund in stripe.refunds] == [500]


def test_adding_from_two_tabs_at_once_leaves_one_copy(owner, heat):
    at_once(*[partial(Shopper(owner).add, heat) for _ in range(3)])
    assert CartItem.objects.count() == 1
