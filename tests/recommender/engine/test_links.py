import numpy as np
import pytest
from scipy import sparse

from recommender.engine.links import BACKWARD, DECAY, WINDOW, following, sharing
from recommender.engine.picking import best


def plain_following(user, item, time, weight, items):
    table = np.zeros((items, items))
    for a in range(len(item)):
        for b in range(len(item)):
            if user[a] == user[b] and 0 < abs(a - b) <= WINDOW:
                between = time[a + 1 : b + 1] if a < b else time[b:a]
                way = BACKWARD if time[b] < time[a] else 1
                table[item[a], item[b]] += (
                    weight[a] * weight[b] * way * DECAY ** (between != time[a]).sum()
                )
    scale = (np.bincount(item, weight**2, items) + 10) ** -0.4
    return table * np.outer(scale, scale)


@pytest.mark.parametrize("seed", range(5))
def test_following_agrees_with_a_plain_loop(seed):
    chance, items = np.random.default_rng(seed), 50
    lengths = chance.integers(1, 45, 6)
    user = np.repeat(np.arange(6, dtype=np.int32), lengths)
    item = np.concatenate([chance.permutation(items)[:n] for n in lengths]).astype(np.int32)
    time = np.concatenate([np.sort(chance.integers(15, size=n)) for n in lengths]).astype(float)
    weight = chance.uniform(0.2, 2, len(item)).astype(np.float32)
    table = following(user, item, time, weight, items=items, keep=items)
    assert np.allclose(table.toarray(), plain_following(user, item, time, weight, items), atol=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_sharing_keeps_the_most_appealing_products(seed):
    chance = np.random.default_rng(seed)
    vectors = sparse.random_array((40, 15), density=0.2, rng=chance, dtype=np.float32).tocsr()
    appeal = chance.uniform(1, 3, 40).astype(np.float32)
    plain = (vectors @ vectors.T).toarray() * (1 - np.eye(40))
    fifth = np.sort(plain * appeal, axis=1)[:, -5:-4]
    assert np.allclose(
        sharing(vectors, appeal, keep=5).toarray(), plain * (plain * appeal >= fifth)
    )


@pytest.mark.parametrize("seed", range(20))
def test_best_keeps_the_highest_positive_scores_and_the_earlier_of_equals(seed):
    chance = np.random.default_rng(seed)
    scores = chance.integers(-5, 30, chance.integers(0, 3000)).astype(np.float32)
    count = int(chance.integers(1, 300))
    top = np.argsort(-scores, kind="stable")[:count]
    assert best(scores, count).tolist() == sorted(top[scores[top] > 0])
