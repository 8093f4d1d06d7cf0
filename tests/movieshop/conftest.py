"""A small shop with two camps of taste, for the tests of its pages."""

import time
from types import SimpleNamespace

import pytest

from recommender.building.rebuild import rebuild
from recommender.shortcuts import Outsider, record
from tests.movieshop.checkout.shopping import Shopper

CARTOONS = {"toy": "Toy Story", "nemo": "Finding Nemo", "up": "Up", "lion": "Lion King, The"}
THRILLERS = {"heat": "Heat", "thief": "Thief", "ronin": "Ronin", "drive": "Drive"}


@pytest.fixture
def films(make_movie):
    """Four cartoons and four thrillers, by code: `films.toy`."""
    made = {}
    for titles, genre, director in (
        (CARTOONS, "Animation", "A. Animator"),
        (THRILLERS, "Crime", "Émile Noir"),
    ):
        for age, (code, title) in enumerate(titles.items()):
            made[code] = make_movie(
                code, title=title, year=2005 - 5 * age, genres=[genre], directors=[director]
            )
    return SimpleNamespace(**made)


@pytest.fixture
def shop(films):
    """`films` with a live build. Five people view, buy and love each half."""
    for camp, stars in ((CARTOONS, 4.5), (THRILLERS, 5)):
        for number in range(5):
            fan = Outsider(f"{stars}-{number}")
            for hours, code in enumerate(camp, start=1):
                when = time.time() - 3600 * hours
                record(fan, getattr(films, code), "view", time=when)
                record(fan, getattr(films, code), "purchase", time=when + 60)
                record(fan, getattr(films, code), "rating", stars, time=when + 120)
    rebuild()
    return films


@pytest.fixture
def signed_in(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def buy(settings):
    """`buy(user, movie)`, through the shop's own checkout."""
    settings.PAYMENT_PROVIDER = "test"
    return lambda user, *movies: Shopper(user).buy(*movies)
