import numpy as np

from recommender.engine.ranker import Examples, fit_ranker


def examples(seed, cases=3000):
    """The wanted candidate is highest in feature 0 or in feature 1, as feature 2 says."""
    chance = np.random.default_rng(seed)
    features = chance.normal(size=(cases, 12, 4)).astype(np.float32)
    features[:, :, 2] = switch = chance.integers(2, size=(cases, 1))
    features[:, :, 3] = 7
    gains = np.zeros((cases, 12), np.float32)
    gains[:, 10:], features[:, 10:] = -1, 0
    best = np.where(switch, features[:, :10, 1], features[:, :10, 0]).argmax(axis=1)
    gains[np.arange(cases), best] = 1
    return Examples(features, gains, np.arange(cases))


def test_the_worth_of_a_signal_can_depend_on_the_shopper():
    ranker, unseen = fit_ranker(examples(0), np.zeros(4)), examples(1, 500)
    chosen = ranker.score(unseen.features[:, :10]).argmax(axis=1)
    assert (chosen == unseen.gains.argmax(axis=1)).mean() > 0.85


def test_a_feature_that_never_varied_does_not_count_later():
    ranker, rows = fit_ranker(examples(0, 300), np.ones(4)), examples(1, 1).features[0]
    assert np.array_equal(ranker.score(rows), ranker.score(rows * np.float32([1, 1, 1, 50])))


def test_contributions_add_up_to_the_lead_over_the_baseline():
    ranker, rows = fit_ranker(examples(0, 300), np.zeros(4)), examples(1, 1).features[0]
    scores = ranker.score(rows)
    assert np.allclose(
        ranker.contributions(rows, rows[0]).sum(axis=1), scores - scores[0], atol=1e-4
    )
