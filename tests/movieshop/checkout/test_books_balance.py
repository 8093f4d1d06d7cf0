"""Whatever happens, in whatever order, a shopper ends up having paid for just what they own."""

import random
from contextlib import suppress

import pytest

from movieshop.checkout.cart import add_to_cart, remove_from_cart
from movieshop.checkout.errors import CheckoutError
from movieshop.checkout.library import owned_movies
from movieshop.checkout.orders import start_checkout
from movieshop.checkout.reconciliation import reconcile
from movieshop.checkout.refunds import refund_order
from recommender.jobs import run_pending
from tests.movieshop.checkout.shopping import pass_time


@pytest.mark.parametrize("seed", range(4))
def test_money_kept_equals_films_owned(shopper, owner, make_movie, stripe, deliver, rf, seed):
    chance = random.Random(seed)
    # Powers of two, so that equal sums mean equal sets of films.
    movies = [make_movie(f"m{n}", price=2**n) for n in range(6)]
    events, delayed = [], []

    def buy():
        remove_from_cart(user=owner, movie=chance.choice(movies))
        add_to_cart(user=owner, movie=chance.choice(movies))
        order = start_checkout(user=owner, request=rf.post("/"))
        if order.status == "open" and chance.random() < 0.8:
            slow = chance.random() < 0.3
            events.append(stripe.pay(order, delayed=slow))
            delayed.extend([order] * slow)

    def bank_answers():
        if delayed:
            events.append(chance.choice([stripe.clear, stripe.bounce])(delayed.pop()))

    def webhook():
        if events:
            deliver(chance.choice(events))

    def refund():
        if paid := list(owner.orders.filter(status="paid")):
            order = chance.choice(paid)
            refund_order(order=order, lines=[chance.choice(list(order.lines.all()))])

    for _ in range(40):
        stripe.down, stripe.lose_answers = chance.random() < 0.1, chance.random() < 0.1
        with suppress(CheckoutError):
            chance.choice([buy, buy, bank_answers, webhook, refund])()
    stripe.down = stripe.lose_answers = False
    pass_time(minutes=10)
    assert reconcile().errors == 0
    run_pending()

    taken = sum(each["amount"] for each in stripe.intents.values() if each["status"] == "succeeded")
    kept = taken - sum(each["amount"] for each in stripe.refunds)
    assert taken > 0
    assert kept == 100 * sum(movie.price for movie in owned_movies(owner))
    assert sorted(code for code, bought in dict(shopper.purchases()).items() if bought) == (
        shopper.library()
    )
