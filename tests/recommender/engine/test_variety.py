import numpy as np

from recommender.engine.content import Content
from recommender.engine.features import Features, words_of
from recommender.engine.variety import spread_out

TITLES = [f"Rocket Saga {n}" for n in range(6)] + [letter * 3 for letter in "abcdefgh"]
FACTS = [fact for item, title in enumerate(TITLES) for fact in words_of(item, title)]
CONTENT = Content.of(Features().adding(FACTS, items=len(TITLES)))
ITEMS = np.arange(len(TITLES), dtype=np.int32)


def test_sequels_come_two_in_five_and_none_is_lost():
    order = spread_out(ITEMS, CONTENT, count=20, variety=0.3)
    assert order.tolist() == [0, 1, 6, 7, 8, 2, 3, 9, 10, 11, 4, 5, 12, 13]


def test_no_variety_keeps_the_order():
    assert spread_out(ITEMS, CONTENT, count=6, variety=0).tolist() == list(range(6))


def test_a_list_of_nothing_but_sequels_is_still_full():
    assert spread_out(ITEMS[:6], CONTENT, count=6, variety=1).tolist() == list(range(6))
