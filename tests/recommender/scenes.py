"""Small shops whose right lists are known, set up and read through the public interfaces."""

import csv
import io
import time

from django.core.management import call_command

from movieshop.catalog.models import Movie, create_placeholders
from recommender.building.rebuild import rebuild
from recommender.importing import events_from_rows, store_events
from recommender.shortcuts import Outsider, recommend, record

DAY = 86400
ALGORITHMS = ["blend", "item", "user", "als", "ease", "content", "popular"]


def load(rows):
    """Import rows of (user, item, behaviour[, value[, time[, text]]]), making missing films."""
    whole = [(*row, None, None, None)[:6] for row in rows]
    store_events(events=events_from_rows(whole, name="scene"), provide_items=create_placeholders)


def build(rows):
    load(rows)
    return rebuild()


def acts(behaviour, value=1, at=None, **items_by_user):
    """`acts("purchase", ann="A B", bob="B")`."""
    return [
        (user, item, behaviour, value, at)
        for user, items in items_by_user.items()
        for item in items.split()
    ]


def likes(**items_by_user):
    return acts("rating", 5, **items_by_user)


def crowd(name, size, items):
    return {f"{name}{n}": items for n in range(size)}


def two_tastes(make_movie, end=None):
    """Westerns W0 to W5, musicals M0 to M5, a HIT for all, and a LONE film with a single 5.

    Twelve fans of each genre view, buy and like all of it but one film, over two days.
    """
    for n in range(6):
        make_movie(f"W{n}", genres=["Western"], directors=["Ford"] if n < 2 else [])
        make_movie(f"M{n}", genres=["Musical"], directors=["Demy"] if n < 2 else [])
    start, rows = (end or time.time()) - 3 * DAY, []
    for genre in "WM":
        for fan in range(12):
            films = [f"{genre}{(fan + n) % 6}" for n in range(1, 6)]
            films.insert(fan % 5, "HIT")
            for n, film in enumerate(films):
                at = int(start + fan * DAY / 6 + n * 600 + (genre == "M") * 7)
                for step, act in enumerate([("view", 1), ("purchase", 1), ("rating", 5)]):
                    rows.append((f"{genre}-fan{fan}", film, *act, at + 60 * step))
    return [*rows, ("loner", "LONE", "rating", 5, int(start))]


def film(code):
    return Movie.objects.get(code=code)


def like(who, *codes):
    for code in codes:
        record(who, film(code), "rating", 5)


def listed(who=None, shelf="for_you", **options):
    who = Outsider(who) if isinstance(who, str) else who
    return [result.key for result in recommend(who, shelf, **options)]


def run(*arguments):
    """What a command prints on standard output, and on standard error."""
    out, err = io.StringIO(), io.StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


def table(*arguments):
    return list(csv.DictReader(io.StringIO(run(*arguments)[0], newline="")))


def printed_items(*arguments):
    return [row["item"] for row in table(*arguments)]
