import pytest

from movieshop.reviews import actions

LISTS = {"/watchlist/": "up", "/ratings/": "heat", "/likes/": "toy", "/not-interested/": "drive"}


def codes(response):
    return [row.movie.code for row in response.context["page"]]


@pytest.mark.parametrize("address", LISTS)
def test_a_list_is_private_and_helpful_when_empty(client, owner, outsider, films, address):
    actions.bookmark(who=owner, movie=films.up)
    actions.rate(who=owner, movie=films.heat, stars=4)
    actions.vote(who=owner, movie=films.toy, value=1)
    actions.vote(who=owner, movie=films.drive, value=-1)
    assert client.get(address).url == f"/accounts/login/?next={address}"
    client.force_login(outsider)
    assert 'class="empty"' in client.get(address).text
    client.force_login(owner)
    assert codes(client.get(address)) == [LISTS[address]]


def test_ratings_sort_and_have_a_histogram(signed_in, owner, films):
    for movie, stars in ((films.up, 3), (films.heat, 5), (films.toy, 3)):
        actions.rate(who=owner, movie=movie, stars=stars)
    response = signed_in.get("/ratings/?sort=highest")
    assert codes(response) == ["heat", "toy", "up"]
    assert {bar.label: bar.value for bar in response.context["bars"] if bar.value} == {3: 2, 5: 1}
