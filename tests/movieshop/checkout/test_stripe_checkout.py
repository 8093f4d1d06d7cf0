from decimal import Decimal

import pytest

from movieshop.catalog.models import Movie
from movieshop.checkout.errors import CheckoutError
from movieshop.checkout.models import Order
from movieshop.checkout.settlement import pretend_to_pay
from tests.movieshop.checkout.shopping import pass_time, said, status

pytestmark = pytest.mark.usefixtures("stripe")


def test_checkout_sends_the_shopper_to_a_session_for_their_order(shopper, heat, stripe):
    shopper.add(heat)
    response = shopper.check_out()
    order = Order.objects.get()
    sent = stripe.sent[order.session_id]
    assert response.url == stripe.sessions[order.session_id]["url"]
    assert sent["line_items[0][price_data][unit_amount]"] == "1999"
    assert sent["line_items[0][price_data][product_data][name]"] == "Heat"
    assert sent["success_url"] == f"http://testserver/checkout/return/{order.reference}/"
    assert sent["customer_email"] == "owner@example.com"


def test_yen_have_no_decimals(shopper, make_movie, stripe, deliver, settings):
    settings.CURRENCY = "JPY"
    order = shopper.order(make_movie("ran", price=500))
    assert stripe.sessions[order.session_id]["amount_total"] == 500
    deliver(stripe.pay(order))
    page = shopper.get("order", order.reference).text
    assert status(order) == "paid"
    assert "¥500" in page and "500.00" not in page


def test_the_return_page_believes_only_stripe(shopper, heat, stripe):
    order = shopper.order(heat)
    shopper.get("return", order.reference)
    assert shopper.post("test_payment", order.reference, outcome="pay").status_code == 404
    with pytest.raises(CheckoutError):
        pretend_to_pay(order=order, succeeds=True)
    assert shopper.library() == []
    stripe.pay(order)
    shopper.get("return", order.reference)
    assert shopper.library() == ["heat"]


def test_editing_a_film_after_the_redirect_leaves_the_order_alone(shopper, heat, stripe, deliver):
    order = shopper.order(heat)
    Movie.objects.update(price=1, title="Renamed", available=False)
    deliver(stripe.pay(order))
    assert (status(order), order.total) == ("paid", Decimal("19.99"))
    assert (order.lines.get().title, shopper.library()) == ("Heat", ["heat"])


def test_checking_out_again_returns_to_the_same_session(shopper, heat, stripe):
    assert shopper.order(heat) == shopper.order()
    assert len(stripe.sessions) == 1


def test_a_session_about_to_expire_is_replaced(shopper, heat, stripe):
    first = shopper.order(heat)
    pass_time(minutes=55)
    assert shopper.order() != first
    assert stripe.sessions[first.session_id]["status"] == "expired"


def test_a_changed_cart_closes_the_earlier_session(shopper, heat, alien, stripe):
    first, second = shopper.order(heat), shopper.order(alien)
    assert (status(first), second.total) == ("cancelled", Decimal("24.99"))
    assert stripe.sessions[first.session_id]["status"] == "expired"


def test_a_payment_not_yet_heard_of_is_not_taken_again(shopper, heat, alien, stripe):
    first = shopper.order(heat)
    stripe.pay(first)
    shopper.add(alien)
    assert "have changed" in said(shopper.check_out())
    assert (status(first), shopper.order().total) == ("paid", alien.price)


def test_cancelling_an_order_that_was_just_paid_fulfils_it(shopper, heat, stripe):
    order = shopper.order(heat)
    stripe.pay(order)
    shopper.post("cancel", order.reference)
    assert (status(order), shopper.library()) == ("paid", ["heat"])


def test_a_film_whose_payment_is_on_its_way_is_not_charged_again(
    shopper, heat, alien, stripe, deliver
):
    deliver(stripe.pay(shopper.order(heat), delayed=True))
    assert shopper.order(alien).total == alien.price


def test_a_total_below_the_minimum_is_explained(shopper, heat, make_movie, stripe, deliver):
    shopper.add(make_movie("short", price=Decimal("0.49")), make_movie("free", price=0))
    assert "below the smallest payment" in said(shopper.check_out())
    deliver(stripe.pay(shopper.order(heat)))
    assert shopper.library() == ["free", "heat", "short"]


def test_a_lost_answer_does_not_make_a_second_session(shopper, heat, stripe):
    shopper.add(heat)
    stripe.lose_answers = True
    assert "not answering" in said(shopper.check_out())
    stripe.lose_answers = False
    assert shopper.check_out().url.startswith(stripe.url)
    assert (Order.objects.count(), len(stripe.sessions)) == (1, 1)


def test_after_an_outage_checkout_starts_afresh(shopper, heat, stripe):
    stripe.down = True
    stuck = shopper.order(heat)
    pass_time(minutes=45)
    stripe.down = False
    assert shopper.order().payment_url
    assert status(stuck) == "cancelled"


def test_an_order_from_other_keys_does_not_block_checkout(shopper, heat, stripe):
    old = shopper.order(heat)
    stripe.sessions.clear()
    assert shopper.order().session_id in stripe.sessions
    assert status(old) == "expired"


def test_a_revoked_key_is_logged_and_not_shown(shopper, heat, settings, caplog):
    settings.STRIPE_SECRET_KEY = "sk_test_revoked"
    shopper.add(heat)
    assert said(shopper.check_out()).startswith("The payment provider is not answering.")
    assert "Stripe answered 401" in caplog.text


def test_an_order_left_at_a_former_provider_does_not_block_checkout(shopper, heat, settings):
    old = shopper.order(heat)
    settings.PAYMENT_PROVIDER = "test"
    assert (shopper.buy().status, status(old)) == ("paid", "cancelled")
