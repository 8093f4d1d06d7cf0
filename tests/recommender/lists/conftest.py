import pytest

from tests.recommender.scenes import build, two_tastes


@pytest.fixture
def tastes(make_movie):
    return build(two_tastes(make_movie))
