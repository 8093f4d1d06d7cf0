"""Each page's number of queries has a ceiling, and is the same in a larger shop."""

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext

from movieshop.reviews import actions
from recommender.building.rebuild import rebuild
from recommender.shortcuts import Outsider, record

CEILINGS = {
    "/": 0,
    "/start/": 0,
    "/shelves/for_you/": 0,
    "/movies/": 0,
    "/movies/?q=animator": 0,
    "/search/?q=animator": 0,
    "/movies/toy/": 0,
    "/genres/Animation/": 0,
    "/people/A. Animator/": 0,
    "/tags/fun/": 0,
    "/watchlist/": 0,
    "/ratings/": 0,
    "/likes/": 0,
    "/not-interested/": 0,
    "/taste/": 0,
    "/privacy/": 0,
    "/privacy/export/": 0,
    "/admin/catalog/movie/": 0,
    "/admin/catalog/person/": 0,
    "/admin/reviews/comment/": 0,
    "/admin/reviews/tag/": 0,
}


@pytest.fixture
def grow(shop, staff, make_movie):
    def add(numbers):
        for number in numbers:
            movie = make_movie(
                f"film-{number}", genres=["Animation"], directors=["A. Animator"], cast=[number]
            )
            for fan in range(4):
                record(Outsider(f"4.5-{fan}"), movie, "rating", 4, time=1e9 + 3600 * number)
            writer = User.objects.create(username=f"writer-{number}")
            actions.comment(who=writer, movie=shop.toy, text="Good.")
            actions.tag(who=writer, movie=movie, text="fun")
            actions.tag(who=writer, movie=shop.toy, text=f"tag {number}")
            if number % 8 == 0:
                actions.rate(who=staff, movie=movie, stars=5)
                actions.bookmark(who=staff, movie=movie)
            if number % 8 < 2:
                actions.vote(who=staff, movie=movie, value=-1 if number % 8 else 1)
        rebuild()

    return add


def count_queries(client):
    counts = {}
    for address in CEILINGS:
        assert client.get(address).status_code == 200  # Also warms what a process keeps.
        with CaptureQueriesContext(connection) as queries:
            client.get(address)
        counts[address] = len(queries)
    return counts


def test_queries_do_not_grow_with_the_data(client, staff, grow):
    client.force_login(staff)
    grow(range(8))
    small = count_queries(client)
    grow(range(8, 120))
    large = count_queries(client)
    print(small, large)
    assert {page: count for page, count in large.items() if count > CEILINGS[page]} == {}
    assert large == small
