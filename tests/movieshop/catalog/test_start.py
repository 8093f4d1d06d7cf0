import pytest

from movieshop.catalog.starters import starter_films
from tests.movieshop.pages import acts, shelves


def test_genres_take_turns(films):
    assert [movie.code for movie in starter_films()][:4] == ["toy", "heat", "nemo", "thief"]


def test_a_guests_picks_make_the_home_page_personal(client, shop):
    response = client.post("/start/", {"films": [shop.toy.pk]}, follow=True)
    assert set(shelves(response)["for_you"][:3]) == {"nemo", "up", "lion"}
    assert "Because you liked Toy Story" in response.text


def test_a_group_likes_each_of_its_films_once(signed_in, owner, films):
    signed_in.post("/start/", {"films": [f"{films.toy.pk} {films.up.pk} ", films.up.pk]})
    assert sorted(acts(owner)) == [("toy", "vote", 1), ("up", "vote", 1)]


def test_asking_for_more_choices_keeps_the_picks(signed_in, owner, films):
    response = signed_in.post("/start/", {"films": [films.up.pk], "more": "2"})
    assert (response.url, acts(owner)) == ("/start/?page=2", [("up", "vote", 1)])


def test_skipping_records_nothing_and_ends_the_invitation(signed_in, owner, films):
    response = signed_in.post("/start/", {"films": [films.up.pk], "skip": ""}, follow=True)
    assert "Pick a few films" not in response.text
    assert acts(owner) == []


@pytest.mark.parametrize("picks", [[], ["x"], ["9" * 30], ["1"] * 100])
def test_no_picks_or_bad_ones_return_to_the_page_with_a_message(signed_in, owner, films, picks):
    response = signed_in.post("/start/", {"films": picks}, follow=True)
    assert response.redirect_chain == [("/start/", 302)]
    assert len(response.context["messages"]) == 1
    assert acts(owner) == []
