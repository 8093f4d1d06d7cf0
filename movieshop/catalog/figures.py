"""Copies the live build's figures into columns by which the database can sort and filter."""

from recommender.shortcuts import item_figures

from .columns import write_columns
from .models import Movie

COLUMNS = ["rating_count", "rating_mean", "top_rated", "popularity"]
UNSEEN = (0, None, 0.0, 0.0)


def copy_figures() -> None:
    fresh = {
        item.key: (
            item.rating_count,
            item.rating_mean if item.rating_count else None,
            item.top_rated if item.rating_count else 0.0,
            item.popularity,
        )
        for item in item_figures()
    }
    stored = Movie.objects.values_list("pk", "code", *COLUMNS)
    changed = [
        (*figures, pk)
        for pk, code, *old in stored.iterator()
        if (figures := fresh.get(code, UNSEEN)) != tuple(old)
    ]
    write_columns(COLUMNS, changed)
