import pytest

from movieshop.reviews import actions
from recommender.shortcuts import history, record
from tests.movieshop.pages import acts


def remove(client, event):
    return client.post(f"/taste/entries/{event.pk}/remove/")


def test_charts_show_what_is_liked_and_the_history_shows_all(signed_in, owner, shop):
    actions.rate(who=owner, movie=shop.heat, stars=5)
    actions.vote(who=owner, movie=shop.toy, value=-1)
    record(owner, shop.thief, "dwell", 42)
    context = signed_in.get("/taste/").context
    assert [[bar.label for bar in bars] for _, _, bars in context["charts"]] == [
        ["Crime"],
        ["Émile Noir"],
    ]
    assert [entry.summary for entry in context["entries"]] == [
        "Spent 42 s on its page",
        "Not interested",
        "Rated 5 out of 5",
    ]


@pytest.mark.parametrize(
    ("act", "arguments", "rows"),
    [
        (actions.rate, {"stars": 4}, "ratings"),
        (actions.vote, {"value": 1}, "votes"),
        (actions.bookmark, {}, "bookmarks"),
        (actions.tag, {"text": "tense"}, "tags"),
        (actions.comment, {"text": "Tense."}, "comments"),
    ],
)
def test_removing_an_entry_takes_the_act_back(signed_in, owner, films, act, arguments, rows):
    act(who=owner, movie=films.heat, **arguments)
    remove(signed_in, history(owner).get())
    assert (acts(owner), getattr(owner, rows).count()) == ([], 0)


def test_removing_an_old_rating_keeps_the_new(signed_in, owner, films):
    for stars in (2, 5):
        actions.rate(who=owner, movie=films.heat, stars=stars)
    remove(signed_in, history(owner).last())
    assert (acts(owner), owner.ratings.get().stars) == ([("heat", "rating", 5)], 5)


def test_a_forgotten_purchase_stays_owned(signed_in, owner, films, buy):
    buy(owner, films.heat)
    remove(signed_in, history(owner).get())
    assert (acts(owner), owner.licences.count()) == ([], 1)
    assert 'data-item="heat"' not in signed_in.get("/").text


def test_nobody_removes_anothers_entry(signed_in, outsider, films):
    event = record(outsider, films.heat, "view")
    assert remove(signed_in, event).status_code == 404
    assert len(acts(outsider)) == 1


def test_the_entry_of_a_deleted_film_can_be_removed(signed_in, owner, films):
    actions.rate(who=owner, movie=films.heat, stars=4)
    films.heat.delete()
    assert "A film that has left the shop" in signed_in.get("/taste/").text
    remove(signed_in, history(owner).get())
    assert acts(owner) == []


def test_a_film_that_is_not_to_be_used_stops_being_a_reason_until_undone(signed_in, owner, shop):
    actions.rate(who=owner, movie=shop.toy, stars=5)
    signed_in.post("/taste/movies/toy/mute/")
    assert "stars to Toy Story" not in signed_in.get("/").text
    assert owner.ratings.exists()
    signed_in.post("/taste/movies/toy/mute/", {"undo": ""})
    assert "stars to Toy Story" in signed_in.get("/").text
