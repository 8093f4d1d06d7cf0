import pytest


def test_suggestions_hold_people_and_their_films(client, films):
    text = client.get("/search/?q=emile").text
    assert 'href="/people/%C3%89mile%20Noir/"' in text
    assert 'href="/movies/heat/"' in text
    assert "Toy Story" not in text


def test_an_empty_box_suggests_nothing(client, films):
    assert client.get("/search/?q=+").text == ""


@pytest.mark.parametrize("query", ["<b>zzz", "\0", "zzz " * 2000, "語彙" * 300])
def test_odd_queries_find_nothing_and_stay_text(client, films, query):
    text = client.get("/search/", {"q": query}).text
    assert "Nothing matches" in text
    assert "<b>" not in text
