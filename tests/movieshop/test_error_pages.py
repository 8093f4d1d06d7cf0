from django.test import Client, RequestFactory
from django.views.defaults import server_error


def test_a_missing_page_offers_a_way_on(client, db):
    response = client.get("/nowhere/")
    assert response.status_code == 404
    assert "Search the films" in response.text


def test_a_stale_form_is_explained(films):
    response = Client(enforce_csrf_checks=True).post("/movies/heat/opinion/", {"vote": 1})
    assert response.status_code == 403
    assert "That form has expired" in response.text


def test_the_fault_page_needs_no_database():
    assert "Something broke" in server_error(RequestFactory().get("/")).text
