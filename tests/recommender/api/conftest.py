"""The API as a host gets it with no hooks of its own."""

import pytest

from recommender.api.hooks import Hooks, hooks
from tests.recommender.api.callers import Caller


@pytest.fixture(autouse=True)
def _default_hooks(monkeypatch, make_movie):
    monkeypatch.setattr(hooks(), "__class__", Hooks)
    make_movie("heat")


@pytest.fixture
def me(owner):
    return Caller.of(owner)
