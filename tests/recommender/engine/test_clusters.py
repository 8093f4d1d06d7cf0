import numpy as np
import pytest

from recommender.engine.clusters import ClusterConfig, cluster


@pytest.mark.parametrize("seed", range(5))
def test_planted_directions_are_found_whatever_their_length(seed):
    rng = np.random.default_rng(seed)
    planted = np.repeat(np.arange(4), [50, 40, 30, 20])
    vectors = (np.eye(8)[planted] + rng.normal(0, 0.05, (140, 8))) * rng.lognormal(0, 2, (140, 1))
    found = cluster(vectors, ClusterConfig(count=4, seed=seed))
    assert np.array_equal(found.labels, planted)
    assert found.closeness.min() > 0.9


@pytest.mark.parametrize("seed", range(3))
def test_each_vector_joins_its_nearest_centre_which_is_the_mean_direction(seed):
    vectors = np.random.default_rng(seed).normal(size=(200, 5))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    config = ClusterConfig(count=6, iterations=200)
    found = cluster(vectors, config)
    assert np.array_equal(found.labels, (units @ found.centres.T).argmax(axis=1))
    for label, centre in enumerate(found.centres):
        total = units[found.labels == label].sum(axis=0)
        assert centre == pytest.approx(total / np.linalg.norm(total), abs=1e-5)
    assert np.array_equal(cluster(vectors, config).labels, found.labels)


@pytest.mark.parametrize(
    ("vectors", "labels"),
    [
        (np.zeros((0, 4)), []),
        ([[0, 0]], [-1]),
        ([[3]], [0]),
        ([[0, 1], [1, 0], [2, 0], [0, 0]], [1, 0, 0, -1]),
    ],
)
def test_few_directions_give_few_clusters_and_zero_vectors_join_none(vectors, labels):
    found = cluster(vectors, ClusterConfig())
    assert found.labels.tolist() == labels
    assert len(found.centres) == max(labels, default=-1) + 1
