import copy

import pytest
from django.db import connection

from recommender.checks import check_install

urlpatterns = []


def found():
    messages = check_install()
    assert all(message.hint for message in messages)
    return [message.id.removeprefix("recommender.") for message in messages]


def test_the_shop_is_installed_correctly():
    assert found() == []


def test_a_missing_setting_is_reported(settings):
    settings.RECOMMENDER = None
    assert found() == ["E001"]


@pytest.mark.parametrize(
    ("mistake", "number"),
    [
        ({"ITEM_MODLE": "catalog.Movie"}, "E001"),
        ({"ITEM_MODEL": object}, "E002"),
        ({"FEATURES": ["year"]}, "E002"),
        ({"TEXT_FIELDS": "title"}, "E002"),
        ({"RATING_SCALE": (5, 1)}, "E002"),
        ({"THREADS": 0}, "E002"),
        ({"REBUILD_HOURS": "1"}, "E002"),
        ({"REPEAT_PURCHASES": "no"}, "E002"),
        ({"AVAILABLE": print}, "E002"),
        ({"ITEM_MODEL": "Movie"}, "E003"),
        ({"ITEM_MODEL": "catalog.Film"}, "E003"),
        ({"KEY_FIELD": "title"}, "E004"),
        ({"KEY_FIELD": "sku"}, "E004"),
        ({"KEY_FIELD": "genres"}, "E004"),
        ({"FEATURES": {"genre": "genres.name"}, "CLASSES": []}, "E005"),
        ({"TEXT_FIELDS": ["genres__title"]}, "E005"),
        ({"CLASSES": ["genres__name"]}, "E006"),
        ({"AVAILABLE": "movieshop.nowhere.on_sale"}, "E007"),
        ({"CONSENT": "movieshop.catalog.models.on_sale"}, "E007"),
        ({"SENTIMENT": "math.pi"}, "E007"),
        ({"STORAGE": "elsewhere"}, "E008"),
        ({"STORAGE": "default"}, "E009"),
    ],
)
def test_each_mistake_in_the_setting_has_its_number(settings, mistake, number):
    settings.RECOMMENDER = settings.RECOMMENDER | mistake
    assert found() == [number]


def test_missing_sessions_are_reported(settings):
    settings.MIDDLEWARE = [path for path in settings.MIDDLEWARE if "sessions" not in path]
    assert found() == ["W001"]


def test_templates_without_the_request_are_reported(settings):
    templates = copy.deepcopy(settings.TEMPLATES)
    templates[0]["OPTIONS"]["context_processors"] = []
    settings.TEMPLATES = templates
    assert found() == ["W002"]


def test_missing_urls_are_reported(settings):
    settings.ROOT_URLCONF = __name__
    assert found() == ["W003"]


def test_only_sqlite_needs_immediate_transactions(monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "OPTIONS", {})
    assert found() == (["W004"] if connection.vendor == "sqlite" else [])
