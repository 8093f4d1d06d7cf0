import pytest

from tests.movieshop.pages import GPC, HTMX, acts

HEAT = "/movies/heat/opinion/"


@pytest.mark.parametrize(
    ("field", "value", "behaviour", "rows"),
    [
        ("stars", 3.5, "rating", "ratings"),
        ("vote", 1, "vote", "votes"),
        ("vote", -1, "vote", "votes"),
        ("bookmark", 1, "bookmark", "bookmarks"),
    ],
)
def test_each_button_acts_in_place_and_can_be_undone(
    signed_in, owner, films, field, value, behaviour, rows
):
    assert signed_in.post(HEAT, {field: value}, headers=HTMX).text.count('pressed="true"') == 1
    assert getattr(owner, rows).count() == 1
    assert 'pressed="true"' not in signed_in.post(HEAT, {field: 0}, headers=HTMX).text
    assert getattr(owner, rows).count() == 0
    assert acts(owner) == [("heat", behaviour, value), ("heat", behaviour, None)]


@pytest.mark.parametrize(
    ("came_from", "goes_to"),
    [("http://testserver/?a=1", "http://testserver/?a=1"), ("//other.example/", "/movies/heat/")],
)
def test_without_scripts_it_returns_to_the_page_if_that_is_ours(
    signed_in, films, came_from, goes_to
):
    assert signed_in.post(HEAT, {"vote": 1}, headers={"Referer": came_from}).url == goes_to


@pytest.mark.parametrize("data", [{}, {"stars": 6}, {"stars": "nan"}, {"vote": 2}, {"vote": "up"}])
def test_bad_values_are_refused(signed_in, films, data):
    assert signed_in.post(HEAT, data).status_code == 400


def test_a_guest_is_asked_to_sign_in_to_rate(client, films):
    sign_in = "/accounts/login/?next=/movies/heat/"
    assert client.post(HEAT, {"stars": 5}).url == sign_in
    assert client.post(HEAT, {"bookmark": 1}, headers=HTMX)["HX-Redirect"] == sign_in


def test_a_guests_votes_follow_them_in_and_do_not_stay_for_the_next_person(client, owner, films):
    client.post(HEAT, {"vote": 1})
    assert 'pressed="true"' in client.get("/movies/heat/").text
    client.post("/accounts/login/", {"login": "owner", "password": "password"})
    assert (owner.votes.get().movie, acts(owner)) == (films.heat, [("heat", "vote", 1)])
    client.post("/accounts/logout/")
    assert 'pressed="true"' not in client.get("/movies/heat/").text
    assert client.get("/taste/").context["entries"] == []


def test_under_global_privacy_control_a_rating_is_kept_but_not_recorded(signed_in, owner, films):
    signed_in.post(HEAT, {"stars": 5})
    signed_in.post(HEAT, {"stars": 1}, headers=GPC)
    assert (owner.ratings.get().stars, acts(owner)) == (1, [])
