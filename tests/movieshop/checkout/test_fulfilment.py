from decimal import Decimal

import pytest
from django.core import mail

from movieshop.checkout import fulfilment
from movieshop.checkout.models import Order
from movieshop.checkout.providers.base import Payment
from movieshop.checkout.reconciliation import reconcile
from movieshop.checkout.refunds import refund_order
from movieshop.checkout.settlement import apply_payment
from recommender.jobs import run_pending
from tests.movieshop.checkout.shopping import pass_time, status


@pytest.mark.parametrize("stale", ["open", "processing", "failed", "expired", "cancelled"])
def test_a_stale_report_never_undoes_a_payment(shopper, heat, stale):
    order = shopper.buy(heat)
    apply_payment(order=order, payment=Payment(status=stale))
    assert (status(order), shopper.library()) == ("paid", ["heat"])


def test_a_fault_part_way_leaves_nothing_half_done(shopper, heat, alien, monkeypatch):
    order = shopper.order(heat, alien)
    payment = Payment(status="paid", amount=order.total, currency="USD")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(fulfilment, "enqueue", lambda *args, **kwargs: 1 / 0)
        fulfilment.fulfil(order=order, payment=payment)
    assert (status(order), shopper.library(), shopper.purchases()) == ("open", [], [])
    assert [fulfilment.fulfil(order=order, payment=payment) for _ in range(2)] == [True, False]


def test_a_film_paid_for_twice_is_granted_once_and_paid_back(shopper, heat, alien, stripe, deliver):
    first = shopper.order(heat, alien)
    Order.objects.update(status="expired")  # The shop gave up on it, but its page still works.
    shopper.post("remove", "alien")
    deliver(stripe.pay(shopper.order()))
    deliver(stripe.pay(first))
    run_pending()
    assert (status(first), first.refunded) == ("paid", Decimal("19.99"))
    assert [refund["amount"] for refund in stripe.refunds] == [1999]
    refund_order(order=first)
    assert shopper.library() == ["heat"]
    assert shopper.purchases() == [("heat", 1), ("alien", 1), ("alien", 0)]


@pytest.mark.parametrize("deleted", ["heat", "owner"])
def test_paying_for_what_can_no_longer_be_given_is_refunded(
    request, shopper, heat, stripe, deliver, deleted
):
    order = shopper.order(heat)
    request.getfixturevalue(deleted).delete()
    assert deliver(stripe.pay(order)) == 200
    run_pending()
    assert (status(order), [refund["amount"] for refund in stripe.refunds]) == ("refunded", [1999])
    assert mail.outbox == []


def test_global_privacy_control_at_checkout_binds_the_webhook(shopper, heat, stripe, deliver):
    shopper.add(heat)
    shopper.post("start", seen=shopper.seen(), headers={"Sec-GPC": "1"})
    deliver(stripe.pay(Order.objects.get()))
    assert (shopper.library(), shopper.purchases()) == (["heat"], [])


def test_the_receipt_lists_what_was_sold_in_plain_text(shopper, heat, make_movie):
    order = shopper.buy(heat, make_movie("q", title="Q & <A>", price=1))
    run_pending()
    [receipt] = mail.outbox
    assert (receipt.to, order.number in receipt.subject) == (["owner@example.com"], True)
    for text in ("Heat: $19.99", "Q & <A>: $1.00", "Total: $20.99", "No money moved"):
        assert text in receipt.body
    assert "http://testserver/library/" in receipt.body
    assert heat.delivery_url not in receipt.body


def test_failing_mail_costs_nothing_and_the_receipt_comes_later(shopper, heat, alien, monkeypatch):
    def refuse(self, messages):
        raise ConnectionRefusedError

    with monkeypatch.context() as patch:
        patch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", refuse)
        for movie in (heat, alien):
            assert shopper.buy(movie).status == "paid"
            run_pending()
    assert (shopper.library(), mail.outbox) == (["alien", "heat"], [])
    pass_time(minutes=10)
    for _ in range(2):
        reconcile()
        run_pending()
    assert len(mail.outbox) == 2
