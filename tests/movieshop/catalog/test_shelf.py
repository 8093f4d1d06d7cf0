import pytest

from movieshop.reviews import actions


def codes(response):
    return [result.key for result in response.context["shelf"]]


def test_a_personal_shelf_can_be_filtered(signed_in, owner, shop):
    actions.rate(who=owner, movie=shop.toy, stars=5)
    assert set(codes(signed_in.get("/shelves/for_you/?genre=Animation&decade=1990"))) == {
        "up",
        "lion",
    }


def test_more_films_never_repeats_one(client, make_movie):
    for number in range(30):
        make_movie(str(number))
    first = client.get("/shelves/for_you/")
    second = client.get("/shelves/for_you/", {"page": first.context["shelf"].next_page})
    assert (len(codes(first)), len(set(codes(first) + codes(second)))) == (24, 30)
    assert "More films" not in second.text


@pytest.mark.parametrize(
    ("address", "status"), [("similar/", 404), ("nonsense/", 404), ("for_you/?page=!", 400)]
)
def test_a_bad_address_is_refused(client, films, address, status):
    assert client.get(f"/shelves/{address}").status_code == status
