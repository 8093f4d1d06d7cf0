from tests.movieshop.pages import HTMX, acts


def test_sharing_is_recorded(signed_in, owner, films):
    assert signed_in.post("/movies/heat/share/", headers=HTMX).status_code == 204
    assert acts(owner) == [("heat", "share", 1)]


def test_without_scripts_a_guest_is_shown_the_link(client, films):
    response = client.post("/movies/heat/share/", follow=True)
    assert "share the film: http://testserver/movies/heat/" in response.text
