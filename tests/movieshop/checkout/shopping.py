"""A shopper who uses the shop's real pages."""

import re
from datetime import timedelta

from django.contrib.messages import get_messages
from django.db.models import F
from django.test import Client
from django.urls import reverse

from movieshop.checkout.library import owned_movies
from movieshop.checkout.models import Order, Refund
from recommender.models import Event


class Shopper:
    def __init__(self, user=None):
        self.user, self.client = user, Client()
        if user:
            self.client.force_login(user)

    def get(self, name, *args, **options):
        return self.client.get(reverse(f"checkout:{name}", args=args), **options)

    def post(self, name, *args, headers=None, **data):
        return self.client.post(reverse(f"checkout:{name}", args=args), data, headers=headers)

    def add(self, *movies):
        for movie in movies:
            self.post("add", movie.code)

    def cart(self):
        return [movie.code for movie in self.get("cart").context["cart"].movies]

    def seen(self):
        """What the cart page's form would send."""
        field = re.search(r'name="seen" value="(\w+)"', self.get("cart").text)
        return field[1] if field else ""

    def check_out(self):
        return self.post("start", seen=self.seen())

    def order(self, *movies):
        self.add(*movies)
        self.check_out()
        return Order.objects.filter(user=self.user).latest("id")

    def buy(self, *movies):
        """Pay through the test provider."""
        order = self.order(*movies)
        self.post("test_payment", order.reference, outcome="pay")
        order.refresh_from_db()
        return order

    def library(self):
        return sorted(movie.code for movie in owned_movies(self.user))

    def purchases(self):
        events = Event.objects.filter(profile__user=self.user, behaviour__name="purchase")
        return list(events.order_by("id").values_list("item__key", "value"))


def said(response):
    return " ".join(str(message) for message in get_messages(response.wsgi_request))


def status(order):
    order.refresh_from_db()
    return order.status


def pass_time(**duration):
    """Make every order and refund that much older."""
    earlier = timedelta(**duration)
    Order.objects.update(created=F("created") - earlier, paid=F("paid") - earlier)
    Refund.objects.update(created=F("created") - earlier)
