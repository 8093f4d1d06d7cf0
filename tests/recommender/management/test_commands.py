import pytest
from django.core.management import CommandError

from recommender.models import Batch, Event, Profile
from tests.recommender.scenes import (
    build,
    crowd,
    film,
    like,
    likes,
    load,
    printed_items,
    run,
    table,
)

pytestmark = pytest.mark.django_db

ROWS = likes(u="A", **crowd("fan", 3, "A B"), **crowd("other", 3, "C D"))


def test_rebuild_talks_only_on_standard_error():
    load(ROWS)
    out, err = run("rebuild_recommender")
    assert out == ""
    assert "is live: 13 events, 7 shoppers and 4 items" in err


def test_recommend_prints_csv_best_first():
    build(ROWS)
    out, err = run("recommend", "u", "--count=2", "--algorithm=item")
    header, first, _ = out.splitlines()
    assert (header, err) == ("user,item,score,reason", "")
    assert first.startswith("u,B,0.")
    assert first.endswith(",Because you gave 5 stars to A")


def test_without_a_build_recommend_says_so_and_still_answers():
    load(ROWS)
    assert "Run rebuild_recommender" in run("recommend", "u")[1]
    assert printed_items("recommend", "u") == ["B", "C", "D"]


def test_all_lists_accounts_and_imported_users_but_not_an_unfinished_import(owner):
    build(likes(u="A", v="B"))
    like(owner, "A")
    load(likes(late="A"))
    Batch.objects.filter(pk=Batch.objects.latest("id").pk).update(complete=False)
    assert [row["user"] for row in table("recommend", "--all")] == ["u", "v", "account:owner"]


def test_histories_are_scored_alone_and_not_stored(tmp_path):
    build(ROWS)
    before = Event.objects.count(), Profile.objects.count()
    path = tmp_path / "histories.csv"
    path.write_text("user,item,behaviour,value\nu,C,rating,5\nnew,A,rating,5\nnew,ZZ,rating,5\n")
    rows = table("recommend", "--histories", path, "--count=1")
    assert [(row["user"], row["item"]) for row in rows] == [("u", "D"), ("new", "B")]
    assert (Event.objects.count(), Profile.objects.count()) == before


@pytest.mark.parametrize(
    "id_", ["007", "1e3", "7.0", "-5", "+4412", "@ann", 'a,"b"', "Amélie 東京"]
)
def test_ids_come_out_as_they_were_imported(id_):
    fans = [(f"fan{n}", item, "purchase") for n in range(3) for item in ("A", id_)]
    build([*fans, (id_, "A", "purchase")])
    [row] = table("recommend", "--", id_)
    assert (row["user"], row["item"]) == (id_, id_)
    assert printed_items("similar_items", "A", "--shelf=also_bought") == [id_]
    assert printed_items("similar_items", "--", id_) == ["A"]


@pytest.mark.parametrize("formula", ["=1+1", "@SUM(A1)", "-2+3+cmd|' /C calc'!A0", "+A1&B1"])
def test_nothing_printed_runs_in_a_spreadsheet(formula, make_movie):
    make_movie("A", title=f'x",{formula}\r{formula}')
    fans = [(f"fan{n}", item, "purchase") for n in range(3) for item in ("A", formula)]
    build([*fans, (formula, "A", "purchase")])
    [row] = table("recommend", "--algorithm=item", "--", formula)
    assert row["user"] == row["item"] == f"'{formula}"
    assert row["reason"] == f"Because you bought {film('A')}"
    assert printed_items("similar_items", "A") == [f"'{formula}"]


def test_an_empty_shelf_prints_its_header_and_says_why():
    build(ROWS)
    out, err = run("similar_items", "A", "--shelf=also_bought")
    assert out == "item,score\n"
    assert "nothing yet" in err


@pytest.mark.parametrize("algorithm", ["als", "item", "user"])
def test_predict_rating_prints_a_rating_on_the_scale(algorithm):
    build(ROWS)
    assert 4 <= float(run("predict_rating", "u", "B", "--algorithm", algorithm)[0]) <= 5


def test_each_mistake_gets_a_message_that_names_it(tmp_path):
    build([*ROWS, ("viewer", "A", "view")])
    mistakes = {
        "recommend": "Give one of",
        "recommend u --all": "Give one of",
        "recommend u nobody": "no imported user or account called 'nobody'",
        "recommend \udcff": "no imported user",
        "recommend u --shelf=best": "Unknown shelf 'best'",
        "recommend u --shelf=similar": "about an item",
        "recommend u --algorithm=magic": "Unknown algorithm 'magic'",
        "recommend u --count=0": "from 1 to 500",
        f"recommend --histories={tmp_path}/none.csv": "none.csv",
        "similar_items ZZ": "no item with the id 'ZZ'",
        "similar_items A --count=-1": "from 1 to 500",
        "similar_items A --shelf=for_you": "invalid choice",
        "predict_rating u ZZ": "no item with the id 'ZZ'",
        "predict_rating viewer B": "viewer has rated nothing",
        "predict_rating u B --algorithm=item --neighbours=0": "neighbours",
    }
    for command, message in mistakes.items():
        with pytest.raises(CommandError, match=message):
            run(*command.split())
