import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile

from movieshop.catalog.models import Movie, Person
from movieshop.catalog.search import find_movies

MOVIES = "/admin/catalog/movie/"


@pytest.fixture
def manager(client, staff):
    client.force_login(staff)
    return client


def upload(client, text):
    file = SimpleUploadedFile("films.csv", text.encode())
    return client.post(f"{MOVIES}upload/", {"file": file}, follow=True)


def test_an_edit_reaches_search_but_never_the_code(manager, films):
    actor = Person.objects.create(name="Al Pacino")
    form = {"code": "new", "title": "Heat", "price": "1", "available": "on", "cast": [actor.pk]}
    manager.post(f"{MOVIES}{films.heat.pk}/change/", form)
    assert [movie.code for movie in find_movies(query="pacino")] == ["heat"]


def test_renaming_or_deleting_a_person_reaches_search(manager, films):
    page = f"/admin/catalog/person/{films.heat.directors.get().pk}/"
    manager.post(f"{page}change/", {"name": "Michael Mann"})
    assert (find_movies(query="mann").count(), find_movies(query="noir").count()) == (4, 0)
    manager.post(f"{page}delete/", {"post": "yes"})
    assert not find_movies(query="mann")


def test_withdrawn_films_can_be_found_and_put_back(manager, films):
    manager.post(MOVIES, {"action": "withdraw", "_selected_action": [films.lion.pk]})
    assert not find_movies(query="lion")
    assert list(manager.get(MOVIES, {"q": "the lion"}).context["cl"].result_list) == [films.lion]
    manager.post(MOVIES, {"action": "put_on_sale", "_selected_action": [films.lion.pk]})
    assert find_movies(query="lion")


def test_a_poster_must_be_a_picture(manager, db):
    poster = SimpleUploadedFile("poster.png", b"<svg/>")
    form = {"code": "x", "title": "X", "price": "1", "poster": poster}
    assert "poster" in manager.post(f"{MOVIES}add/", form).context["adminform"].errors


def test_a_csv_adds_and_updates_films(manager, films):
    response = upload(manager, "item,title\nheat,Heat Again\nalien,Alien\n")
    assert "Added: 1. Updated: 1." in response.text
    assert find_movies(query="alien").get().code == "alien"


def test_a_bad_csv_names_the_line_and_changes_nothing(manager, db):
    response = upload(manager, "item,title,year\na,Alien,1979\nb,Brazil,soon\n")
    assert "line 3" in str(response.context["form"].errors)
    assert not Movie.objects.exists()


def test_uploading_takes_more_than_the_right_to_view(signed_in, owner):
    owner.is_staff = True
    owner.save()
    owner.user_permissions.add(Permission.objects.get(codename="view_movie"))
    assert upload(signed_in, "item,title\na,Alien\n").status_code == 403


def test_a_film_that_someone_owns_cannot_be_deleted(manager, owner, films, buy):
    buy(owner, films.heat)
    for movie in (films.heat, films.up):
        manager.post(f"{MOVIES}{movie.pk}/delete/", {"post": "yes"})
    assert [movie.code for movie in Movie.objects.filter(code__in=["heat", "up"])] == ["heat"]
