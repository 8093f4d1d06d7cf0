import threading
from decimal import Decimal

import pytest
from django.test import Client
from django.urls import reverse

from tests.movieshop.checkout import fake_stripe
from tests.movieshop.checkout.shopping import Shopper


@pytest.fixture
def heat(make_movie):
    link = "https://films.example/watch/heat"
    return make_movie("heat", title="Heat", year=1995, price=Decimal("19.99"), delivery_url=link)


@pytest.fixture
def alien(make_movie):
    return make_movie("alien", title="Alien", year=1979, price=Decimal("5.00"))


@pytest.fixture
def shopper(owner):
    return Shopper(owner)


@pytest.fixture
def stripe(settings, monkeypatch):
    """Switch the shop to Stripe, with the real SDK talking to a fake on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with fake_stripe.FakeStripe() as fake:
        settings.STRIPE_API_BASE = fake.url
        settings.STRIPE_SECRET_KEY = fake_stripe.SECRET_KEY
        settings.STRIPE_WEBHOOK_SECRET = fake_stripe.WEBHOOK_SECRET
        settings.PAYMENT_PROVIDER = "stripe"
        threading.Thread(target=fake.serve_forever, args=[0.01], daemon=True).start()
        yield fake
        fake.shutdown()


@pytest.fixture
def deliver(stripe):
    """Post a signed webhook, and return the status of the answer."""

    def post(body, **signing):
        response = Client(enforce_csrf_checks=True).post(
            reverse("checkout:stripe_webhook"),
            body,
            content_type="application/json",
            headers={"Stripe-Signature": fake_stripe.signature(body, **signing)},
        )
        return response.status_code

    return post


@pytest.fixture
def paid(shopper, heat, alien, stripe, deliver):
    """An order for Heat (19.99) and Alien (5.00), paid through Stripe."""
    order = shopper.order(heat, alien)
    deliver(stripe.pay(order))
    order.refresh_from_db()
    return order
