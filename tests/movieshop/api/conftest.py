import pytest

from tests.recommender.api.callers import Caller


@pytest.fixture(autouse=True)
def _test_payments(settings):
    settings.PAYMENT_PROVIDER = "test"


@pytest.fixture
def guest(db):
    return Caller()


@pytest.fixture
def me(owner):
    return Caller.of(owner)


@pytest.fixture
def server(db):
    return Caller.server()
