import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from movieshop.uploads.models import Entry, Upload
from recommender.jobs import Job, run_pending
from recommender.shortcuts import history
from tests.movieshop.uploads.exports import RATINGS

START, REPORT = "/uploads/", "/uploads/report/"


@pytest.fixture
def client(client, owner, films):
    client.force_login(owner)
    return client


def post(client, rows, headers=None, **fields):
    file = SimpleUploadedFile("ratings.csv", f"{RATINGS}{rows}".encode())
    return client.post(START, {"file": file, **fields}, headers=headers, follow=True)


def test_guests_are_sent_to_sign_in(client):
    client.logout()
    assert "login" in client.get(START).url
    assert "login" in client.get(REPORT).url


def test_progress_is_shown_until_the_report_is_ready(client):
    assert "<progress" in post(client, "2020-01-01,Heat,1995,u,4\n").text
    run_pending()
    assert "1 of 1 title added" in client.get(REPORT).text


def test_an_ambiguous_date_is_asked_about(client, owner):
    rows = "01/02/2020,Heat,1995,u,4\n"
    page = post(client, rows).text
    assert "could have the day or the month first" in page
    assert 'name="dates"' in page
    assert "--dates" not in page
    post(client, rows, dates="day-first")
    run_pending()
    assert owner.ratings.get().time.month == 2


def test_a_file_over_the_limit_is_refused(client):
    assert "over the limit of 20 MB" in post(client, "\n" * 21 * 2**20).text


def test_a_title_stays_text(client):
    post(client, "2020-01-01,<img src=x>,1995,u,4\n")
    run_pending()
    page = client.get(REPORT).text
    assert "&lt;img src=x&gt;" in page
    assert "<img src=x>" not in page


def test_only_its_owner_sees_or_settles_a_report(client, outsider, films):
    post(client, "2020-01-01,Dune,,u,4\n")
    run_pending()
    choose = reverse("uploads:choose", args=[Entry.objects.get().pk])
    assert client.post(choose, {"movie": films["heat"].pk}).status_code == 404

    client.force_login(outsider)
    assert client.get(REPORT).url == START
    assert client.post(choose, {"movie": films["dune-2021"].pk}).status_code == 404
    client.post(reverse("uploads:delete"))
    assert Upload.objects.exists()


def test_deleting_the_report_keeps_the_ratings(client, owner):
    post(client, "2020-01-01,Heat,1995,u,4\n")
    run_pending()
    client.post(reverse("uploads:delete"))
    assert not Entry.objects.exists()
    assert owner.ratings.exists()


def test_a_failed_job_says_so_without_its_details(client):
    post(client, "2020-01-01,Heat,1995,u,4\n")
    Job.objects.update(status="failed", error="relation does not exist")
    page = client.get(REPORT).text
    assert "Upload the file again" in page
    assert "relation" not in page


def test_global_privacy_control_reaches_the_job(client, owner):
    post(client, "2020-01-01,Heat,1995,u,4\n", headers={"Sec-GPC": "1"})
    run_pending()
    assert owner.ratings.exists()
    assert not history(owner).exists()


@pytest.mark.parametrize("year", ["1990", ""], ids=["matched", "ambiguous"])
def test_the_reports_queries_do_not_grow_with_the_upload(client, make_movie, year):
    for number in range(12):
        make_movie(f"Film {number}", year=1990)
    counts = []
    for size in (1, 12):
        post(client, "".join(f"2020-01-01,Film {number},{year},u,4\n" for number in range(size)))
        run_pending()
        with CaptureQueriesContext(connection) as queries:
            assert f"Film {size - 1}" in client.get(REPORT).text
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 12
