import pytest
from django.contrib.auth.models import Permission

from recommender.catalogue import item_ids
from recommender.models import Rule, Shelf
from recommender.models.jobs import WorkerVisit
from recommender.shortcuts import record
from tests.movieshop.conftest import buy, films, shop

__all__ = ["buy", "films", "shop"]


@pytest.fixture
def fan(shop, owner):
    """`owner`, who loves Toy Story."""
    record(owner, shop.toy, "rating", 5)
    return owner


@pytest.fixture
def rule(db):
    """`rule("pin", "heat", shelf="for_you", position=2)`."""

    def make(action, key=None, *, shelf=None, **fields):
        shelf = shelf and Shelf.objects.get(name=shelf)
        item = key and item_ids([key])[key]
        return Rule.objects.create(action=action, item_id=item, shelf=shelf, **fields)

    return make


@pytest.fixture
def manager(client, staff):
    client.force_login(staff)
    return client


@pytest.fixture
def clerk(client, outsider):
    """`clerk("view_build")`: a client signed in as staff with only those permissions."""

    def sign_in(*codenames):
        outsider.is_staff = True
        outsider.save()
        found = Permission.objects.filter(content_type__app_label="recommender")
        outsider.user_permissions.set([found.get(codename=codename) for codename in codenames])
        client.force_login(outsider)
        return client

    return sign_in


@pytest.fixture
def no_worker(db):
    """A slow job's heartbeat has a connection of its own, so its mark outlives an earlier test."""
    WorkerVisit.objects.all().delete()
