from datetime import date
from decimal import Decimal

import pytest

from recommender.engine.features import Features, words_of


@pytest.mark.parametrize(
    ("value", "name"),
    [
        (1995, "1990s"),
        (date(2001, 4, 25), "2000s"),
        (Decimal("9.99"), "8 to 16"),
        (0, "0 or less"),
        (float("inf"), "inf"),
        (True, "True"),
        ("1995", "1995"),
    ],
)
def test_numbers_and_dates_are_grouped(value, name):
    assert Features().adding([(0, "fact", value)], items=1).name(0) == ("fact", name)


def test_adding_items_keeps_the_old_features_and_counts_a_repeated_fact_once():
    old = Features().adding([(0, "genre", "Crime")], items=2)
    new = old.adding([(2, "genre", "Crime"), (2, "genre", "Crime"), (2, "tag", "Crime")], items=3)
    assert new.has.toarray().tolist() == [[1, 0], [0, 0], [1, 1]]
    assert new.name(1) == ("tag", "Crime")


def test_words_are_folded_and_leave_out_numbers():
    assert [word for _, _, word in words_of(0, "AMÉLIE 2: L'été")] == ["amélie", "été"]
