import numpy as np
import pytest
from scipy import sparse

from recommender.engine import ratings
from recommender.engine.arguments import frozen, frozen_rows
from recommender.engine.ratings import RatingConfig, fit_ratings
from recommender.engine.ratings_kernels import Fixed, Moving, update_rows
from recommender.engine.ratings_knn import ItemPredictor, UserPredictor, index_ratings
from recommender.engine.similarity import MEASURES, Neighbourhood
from recommender.engine.threads import thread_limit
from tests.recommender.engine.twins import as_dicts, random_matrix, slow_nearest

FITS = {
    "factors": lambda stars: fit_ratings(stars, RatingConfig()),
    "items": lambda stars: ItemPredictor(index_ratings(stars)),
    "users": lambda stars: UserPredictor(index_ratings(stars)),
}
every_predictor = pytest.mark.parametrize("fit", FITS.values(), ids=FITS)

# Movies x users, from Leskovec, Rajaraman and Ullman's Mining of Massive Datasets course.
SIX_MOVIES = sparse.csr_array(
    [
        [1, 0, 3, 0, 0, 5, 0, 0, 5, 0, 4, 0],
        [0, 0, 5, 4, 0, 0, 4, 0, 0, 2, 1, 3],
        [2, 4, 0, 1, 2, 0, 3, 0, 4, 3, 5, 0],
        [0, 2, 4, 0, 5, 0, 0, 4, 0, 0, 2, 0],
        [0, 0, 4, 3, 4, 2, 0, 0, 0, 0, 2, 5],
        [1, 0, 3, 0, 3, 0, 0, 2, 0, 0, 4, 0],
    ]
)


def planted(seed, users=400, items=80):
    """True stars of rank two, and a noisy 40% of them."""
    rng = np.random.default_rng(seed)
    tastes = rng.uniform(-1, 1, (users, 2)) @ rng.uniform(-1, 1, (2, items))
    truth = 3 + tastes + rng.normal(0, 0.2, (users, 1)) + rng.normal(0, 0.2, items)
    noisy = truth + rng.normal(0, 0.2, truth.shape)
    return truth, sparse.csr_array(noisy * (rng.random(truth.shape) < 0.4))


def predict(predictor, history, targets):
    return predictor.predict(list(history), list(history.values()), targets)


@pytest.mark.parametrize(("name", "bound"), [("factors", 0.15), ("items", 0.45), ("users", 0.4)])
def test_someone_who_joined_after_the_fit_is_predicted_from_their_history(name, bound):
    truth, stars = planted(0)
    predictor = FITS[name](stars[:380])
    found = [predict(predictor, history, np.arange(80)) for history in as_dicts(stars[380:])]
    assert np.sqrt(np.mean((found - truth[380:]) ** 2)) < bound < truth[380:].std()


@every_predictor
@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (1, 1), (3, 3)])
@pytest.mark.parametrize("history", [{}, {0: 5}, {0: 0.5, 1: 0.5, 7: 1, 8: 2}])
def test_tiny_data_and_unknown_items_give_stars_on_the_scale(fit, shape, history):
    predictor = fit(sparse.csr_array(np.full(shape, 4.0)))
    found = predict(predictor, history, [0, 2, 9])
    assert ((found >= 0.5) & (found <= 5)).tolist() == [True] * 3
    assert len(predict(predictor, history, [])) == 0


@every_predictor
def test_without_a_history_the_better_film_is_predicted_higher(fit):
    good, bad, new = predict(fit(np.tile([5, 1], (30, 1))), {}, [0, 1, 2])
    assert good > 4 > new > 2 > bad


@every_predictor
def test_a_rating_of_no_stars_counts(fit):
    stars = sparse.csr_array(np.tile([1.0, 3], (60, 1)))
    stars.data[::2] = 0
    assert 0 <= predict(fit(stars), {1: 3}, [0])[0] < 0.4


@every_predictor
def test_the_order_of_a_history_does_not_matter(fit):
    stars = random_matrix(0, (60, 30), density=0.6)
    predictor, history = fit(stars), max(as_dicts(stars), key=len)
    backwards = dict(reversed(history.items()))
    assert predict(predictor, history, range(30)) == pytest.approx(
        predict(predictor, backwards, range(30)), abs=1e-5
    )


@every_predictor
@pytest.mark.parametrize("request_", [([0], [np.nan], [1]), ([0], [3], [-1]), ([0], [], [1])])
def test_a_malformed_request_is_refused(fit, request_):
    with pytest.raises(ValueError, match="must"):
        fit(np.eye(3)).predict(*request_)


def test_the_textbook_example_predicts_two_point_six():
    wanted = Neighbourhood(measure="centred_cosine", k=2)
    predictor = ItemPredictor(index_ratings(SIX_MOVIES.T), wanted)
    assert predictor.predict([2, 3, 4, 5], [2, 5, 4, 3], [0]) == pytest.approx([2.6], abs=0.02)


def test_mean_centring_adds_the_neighbours_deviation_to_the_targets_mean():
    index, wanted = index_ratings([[1, 3], [3, 5]]), Neighbourhood(measure="cosine")
    assert ItemPredictor(index, wanted, centred=True).predict([1], [5], [0]) == pytest.approx([3])
    assert ItemPredictor(index, wanted).predict([1], [5], [0]) == pytest.approx([5])


@pytest.mark.parametrize("measure", MEASURES)
@pytest.mark.parametrize("centred", [False, True])
@pytest.mark.parametrize("by_users", [False, True])
def test_neighbour_predictions_match_the_plain_formula(measure, centred, by_users):
    stars = random_matrix(3, (14, 12), density=1.2)
    index, wanted = index_ratings(stars), Neighbourhood(measure=measure, k=3)
    vectors = as_dicts(stars if by_users else stars.T.tocsr())
    means = [np.mean(list(vector.values())) if centred and vector else 0 for vector in vectors]
    checked = 0
    for user, history in enumerate(as_dicts(stars)):
        predictor = (
            UserPredictor(index, wanted, centred, skip=user)
            if by_users
            else ItemPredictor(index, wanted, centred)
        )
        for item, found in enumerate(predict(predictor, history, range(12))):
            own, key = (user, item) if by_users else (item, user)
            others = {row: y for row, y in enumerate(vectors) if key in y and row != own}
            if near := slow_nearest(vectors[own], others, measure, k=3):
                deviations = [others[row][key] - means[row] for row in near]
                expected = means[own] + np.average(deviations, weights=list(near.values()))
                assert found == pytest.approx(np.clip(expected, 0, 5), abs=1e-5)
                checked += 1
    assert checked > 30


def test_the_update_matches_the_variational_equations():
    rng, noise = np.random.default_rng(0), 0.5
    stars = random_matrix(0, (20, 30))
    means, priors = rng.normal(size=(30, 16)), rng.normal(size=(20, 16)).astype(np.float32)
    variances, biases, ridge = rng.random((30, 16)), rng.normal(size=30), rng.random(16) + 1
    fixed = Fixed(*map(frozen, (means, variances, means**2 + variances, biases)))
    moving = Moving(*np.zeros((2, 20, 16), np.float32), priors, ridge.astype(np.float32))
    vectors, terms = np.zeros((7, 16), np.float32), np.zeros((3, 30), np.float32)
    terms[2] = 1
    error = update_rows((0,), frozen_rows(stars), 0, 20, fixed, moving, noise, 50, vectors, terms)
    expected_error = 0
    for row, history in enumerate(as_dicts(stars)):
        items = list(history)
        y, doubt, targets = means[items], variances[items], list(history.values()) - biases[items]
        system = y.T @ y + np.diag(doubt.sum(axis=0) + ridge)
        x, spread = (
            np.linalg.solve(system, targets @ y + ridge * priors[row]),
            noise / np.diag(system),
        )
        assert moving.means[row] == pytest.approx(x, abs=1e-4)
        assert moving.variances[row] == pytest.approx(spread, rel=1e-4)
        expected_error += ((targets - y @ x) ** 2 + doubt @ x**2 + (y**2 + doubt) @ spread).sum()
    assert error == pytest.approx(expected_error, rel=1e-4)


def test_pure_noise_is_not_mistaken_for_taste():
    rng = np.random.default_rng(0)
    stars = sparse.csr_array(rng.integers(1, 6, (300, 100)) * (rng.random((300, 100)) < 0.2))
    model = fit_ratings(stars, RatingConfig())
    assert np.std([predict(model, history, range(100)) for history in as_dicts(stars)]) < 0.3


def test_the_thread_count_does_not_change_the_model(monkeypatch):
    monkeypatch.setattr(ratings, "SMALLEST_BLOCK", 100)
    models = []
    for threads in (1, 3):
        with thread_limit(threads):
            models.append(fit_ratings(planted(1)[1], RatingConfig(iterations=3)))
    assert np.array_equal(models[0].means, models[1].means)
