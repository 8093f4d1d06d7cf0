from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from movieshop.reviews import actions as reviews
from movieshop.uploads import actions
from movieshop.uploads.exports import read_export
from movieshop.uploads.models import Entry, Upload
from recommender.files import FileError, ReadOptions, Source
from recommender.jobs import run_pending
from recommender.shortcuts import InvalidInput, history
from tests.archives import zipped
from tests.movieshop.uploads.exports import IMDB_2021, LIST, RATINGS, REVIEWS, letterboxd_zip


@pytest.mark.parametrize("folder", ["", "letterboxd-someone/"])
def test_each_file_of_a_letterboxd_zip_is_told_apart_by_its_path(upload, owner, folder):
    entries = upload(letterboxd_zip(folder), "export.zip")
    assert {entry.title: entry.outcome for entry in entries} == {
        "Heat": "matched",
        "Fargo": "matched",
        "Amélie": "matched",
        "Dune": "ambiguous",
        "Stalker": "not-found",
        "Se7en": "skipped",
    }
    rating = owner.ratings.get()
    assert (rating.stars, rating.time) == (4.5, datetime(2020, 2, 3, tzinfo=UTC))
    assert owner.bookmarks.get().movie.code == "fargo"
    assert owner.votes.get(value=1).movie.code == "amelie"
    assert owner.comments.get().text == "Tense & long.\n\nI <3 it"
    assert {tag.text for tag in owner.tags.all()} == {"heists", "la"}


def test_uploaded_acts_keep_their_dates_and_count_as_imported(upload, owner, films):
    reviews.bookmark(who=owner, movie=films["matrix"])
    upload(letterboxd_zip(), "export.zip")
    imported = history(owner).filter(batch__complete=True)
    assert {event.when.year for event in imported} == {2020, 2021}
    assert (imported.count(), history(owner).count()) == (6, 7)


def test_uploading_again_adds_nothing_and_keeps_no_words(upload, owner):
    for _ in range(2):
        upload(letterboxd_zip(), "export.zip")
    assert history(owner).count() == 6
    assert "Tense" not in str(list(Entry.objects.values()))


def test_reviews_and_tags_can_be_kept_private(upload, owner):
    upload(letterboxd_zip(), "export.zip", with_words=False)
    assert (owner.ratings.count(), owner.comments.count(), owner.tags.count()) == (1, 0, 0)


def test_a_later_rating_in_the_shop_stays(upload, owner, films):
    reviews.rate(who=owner, movie=films["heat"], stars=2)
    (entry,) = upload(f"{RATINGS}2020-02-03,Heat,1995,u,5\n")
    assert owner.ratings.get().stars == 2
    assert "later rating of 2 stays" in entry.note


def test_a_diary_gives_its_latest_rating(upload, owner):
    upload(f"{REVIEWS}2021-01-01,Heat,1995,u,5\n2019-01-01,Heat,1995,u,3\n", "diary.csv")
    assert owner.ratings.get().stars == 5


def test_a_review_that_is_too_long_is_reported_and_the_rest_is_added(upload, owner):
    (entry,) = upload(f"{REVIEWS}2021-01-01,Heat,1995,u,5,,{'x' * 10_001},long\n", "reviews.csv")
    assert "left out" in entry.note
    assert (owner.ratings.count(), owner.tags.count(), owner.comments.count()) == (1, 1, 0)


def test_a_lone_list_is_known_by_its_name(upload, owner):
    upload(f"{LIST}2021-06-07,Fargo,1996,u\n", "watchlist (1).csv")
    assert owner.bookmarks.count() == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{LIST}2021-06-07,Fargo,1996,u\n", "no column of your ratings"),
        ("Const,Title,IMDb Rating\ntt0113277,Heat,8\n", "no column of your ratings"),
        (f"{RATINGS}2021-06-07,Fargo,1996,u,8\n", "line 2: the rating 8 is not"),
        (f"{IMDB_2021}heat,8,2018-04-05,Heat\n", "line 2: the IMDb id"),
        (RATINGS, "no films in it"),
        pytest.param(zipped({"deleted/ratings.csv": RATINGS}), "not a Letterboxd export", id="zip"),
        pytest.param(RATINGS + ",A,,,1\n" * 20_001, "limit of 20,000 rows", id="rows"),
        pytest.param(REVIEWS + f',A,,,,,,"{"t," * 60_000}"\n' * 2, "limit of 100,000", id="tags"),
    ],
)
def test_a_bad_export_is_refused_whole(upload, content, message):
    with pytest.raises(FileError, match=message):
        upload(content, "export.csv")
    assert not Upload.objects.exists()


def start(owner):
    return actions.start_upload(user=owner, source=Source.from_bytes("a.zip", letterboxd_zip()))


def test_one_upload_runs_at_a_time(films, owner):
    start(owner)
    with pytest.raises(InvalidInput, match="still being added"):
        start(owner)


def test_an_interrupted_job_goes_on_where_it_stopped(films, owner, monkeypatch):
    job = start(owner).job
    monkeypatch.setattr(actions, "ENTRIES_PER_TRANSACTION", 2)
    monkeypatch.setattr(actions, "report", lambda job, progress: progress and 1 / 0)
    with pytest.raises(ZeroDivisionError):
        actions.add_upload(job, **job.arguments)
    assert Entry.objects.exclude(outcome="").count() == 2
    monkeypatch.undo()
    run_pending()
    assert not Entry.objects.filter(outcome="").exists()
    assert history(owner).count() == 6


def test_deleting_the_account_takes_a_waiting_upload_with_it(films, owner):
    job = start(owner).job
    owner.delete()
    run_pending()
    job.refresh_from_db()
    assert job.status == "done"
    assert not Entry.objects.exists()


def test_reports_are_deleted_after_a_week(upload, owner):
    upload(letterboxd_zip(), "export.zip")
    for days, left in [(6, 1), (8, 0)]:
        Upload.objects.update(created=timezone.now() - timedelta(days=days))
        actions.prune_uploads()
        assert Upload.objects.count() == left
    assert owner.ratings.exists()


CELLS = ["", "Heat", "1995", "4", "2020-01-01", "tt1", "<i>&#0;&#xD800;", "&#" + "9" * 5000]


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(
    header=st.sampled_from([RATINGS, REVIEWS, IMDB_2021]),
    cells=st.lists(st.sampled_from(CELLS) | st.text(max_size=8), min_size=5, max_size=9),
    start=st.sampled_from(["", "2020-01-01,Heat,1995,u,4,,", "tt1,4,2020-01-01,"]),
)
def test_any_row_gives_storable_acts_or_a_file_error(header, cells, start):
    content = (header + start + ",".join(cells[: 9 - start.count(",")])).encode()
    with suppress(FileError):
        for entry in read_export(
            Source.from_bytes("a.csv", content), ReadOptions()
        ).entries.values():
            assert 0.5 <= (entry.stars or 1) <= 5
            assert all(b"\0" not in str(value).encode() for _act, value, _time in entry.acts)
