from datetime import timedelta

import pytest
from django.contrib.auth.models import AnonymousUser
from django.urls import reverse
from django.utils import timezone

from movieshop.catalog.models import Movie
from movieshop.checkout.cart import MAX_FILMS, add_to_cart, prune_guest_carts, read_cart
from movieshop.checkout.errors import CheckoutError
from movieshop.checkout.models import CartItem
from tests.movieshop.checkout.shopping import Shopper, said


def sign_in(guest, user):
    login = {"login": user.username, "password": "password"}
    return guest.client.post(reverse("account_login"), login)


def test_a_film_added_twice_is_in_the_cart_once(shopper, heat, alien):
    shopper.add(heat, alien, heat)
    assert shopper.cart() == ["heat", "alien"]
    shopper.post("remove", "heat")
    assert shopper.cart() == ["alien"]


def test_guests_have_separate_carts(heat, alien):
    one, other = Shopper(), Shopper()
    one.add(heat)
    other.add(alien)
    Shopper().post("remove", "heat")
    other.post("remove", "heat")
    assert (one.cart(), other.cart(), Shopper().cart()) == (["heat"], ["alien"], [])


def test_signing_in_merges_carts_without_what_is_owned(shopper, owner, make_movie):
    a, b, c = map(make_movie, "abc")
    shopper.buy(a)
    shopper.add(b, c)
    guest = Shopper()
    guest.add(a, b)
    sign_in(guest, owner)
    assert guest.cart() == ["b", "c"]
    assert not CartItem.objects.filter(user=None).exists()


def test_a_guest_who_signs_in_to_pay_sees_the_merged_cart_first(shopper, owner, heat, alien):
    shopper.add(alien)
    guest = Shopper()
    guest.add(heat)
    login = {"login": "owner", "password": "password"}
    landed = guest.client.post(guest.check_out().url, login, follow=True)
    assert [movie.code for movie in landed.context["cart"].movies] == ["alien", "heat"]
    assert not owner.orders.exists()


def test_the_next_person_on_the_browser_gets_an_empty_cart(owner, outsider, heat):
    browser = Shopper()
    browser.add(heat)
    sign_in(browser, owner)
    browser.client.post(reverse("account_logout"))
    assert browser.cart() == []
    sign_in(browser, outsider)
    assert browser.cart() == []
    assert read_cart(user=owner).movies == [heat]


def test_owned_and_withdrawn_films_cannot_be_added(shopper, heat, make_movie):
    shopper.buy(heat)
    make_movie("gone", available=False)
    assert "already own" in said(shopper.post("add", "heat"))
    assert "no longer on sale" in said(shopper.post("add", "gone"))
    assert shopper.post("add", "unknown").status_code == 404
    assert not CartItem.objects.exists()


def test_a_full_cart_refuses_more_and_can_be_bought(shopper, owner, heat, stripe, deliver):
    movies = Movie.objects.bulk_create(Movie(code=n, title=str(n)) for n in range(MAX_FILMS))
    CartItem.objects.bulk_create(CartItem(user=owner, movie=movie) for movie in movies)
    assert "up to 100 films" in said(shopper.post("add", "heat"))
    deliver(stripe.pay(shopper.order()))
    assert len(shopper.library()) == MAX_FILMS


def test_any_code_can_be_added(shopper, make_movie):
    shopper.add(make_movie("a/b ?é%"))
    assert shopper.cart() == ["a/b ?é%"]


def test_looking_changes_nothing(heat):
    guest = Shopper()
    assert guest.get("add", "heat").status_code == 405
    assert "sessionid" not in guest.get("cart").cookies


def test_an_account_needs_no_session_but_a_guest_does(owner, heat):
    add_to_cart(user=owner, movie=heat)
    assert read_cart(user=owner).total == heat.price
    with pytest.raises(CheckoutError, match="Sign in"):
        add_to_cart(user=AnonymousUser(), movie=heat)


def test_only_old_guest_carts_are_pruned(shopper, heat, alien):
    guest = Shopper()
    guest.add(heat)
    shopper.add(heat)
    CartItem.objects.update(added=timezone.now() - timedelta(days=31))
    guest.add(alien)
    prune_guest_carts()
    assert (guest.cart(), shopper.cart()) == (["alien"], ["heat"])
