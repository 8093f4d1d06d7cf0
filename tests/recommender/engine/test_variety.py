import numpy as np

from recommender.engine.content import Content
from recommender.engine.features import Features, words_of
from recommender.engine.variety import spread_out

TITLES = [f"Rocket Saga {n}" for n in range(6)] + [letter * 3 for letter in "abcdefgh"]
FACTS = [fact for item, title in enumerate(TITLES) for fact in words_of(item, title)]
CONTENT = Content.of(Features().adding(FACTS, items=len(TITLES)))
ITEMS = np.arange(len(TITLES), dtype=np.int32)
CLOSE = np.linspace(1, 0.5, len(TITLES), dtype=np.float32)


def test_sequels_come_two_in_five_and_none_is_lost():
    order = spread_out(ITEMS, CLOSE, CONTENT, count=20, variety=0.3)
    assert order.tolist() == [0, 1, 6, 7, 8, 2, 3, 9, 10, 11, 4, 5, 12, 13]


def test_a_far_worse_item_is_moved_up_only_to_prevent_five_in_a_row():
    scores = np.where(ITEMS < 6, CLOSE, np.float32(0.001))
    assert spread_out(ITEMS, scores, CONTENT, count=7, variety=0.3).tolist() == [
        0,
        1,
        2,
        3,
        6,
        4,
        5,
    ]


def test_no_variety_keeps_the_order():
    assert spread_out(ITEMS, CLOSE, CONTENT, count=6, variety=0).tolist() == list(range(6))


def test_a_list_of_nothing_but_sequels_is_still_full():
    assert spread_out(ITEMS[:6], CLOSE[:6], CONTENT, count=6, variety=1).tolist() == list(range(6))
