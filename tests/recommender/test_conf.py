import pytest
from django.core.checks import run_checks
from django.core.exceptions import ValidationError

from recommender.building.recipe import current_recipe
from recommender.models import Behaviour, SimilarityTable, Tuning

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "setting",
    [
        None,
        "catalog.Movie",
        {},
        {"ITEM_MODEL": None},
        {"ITEM_MODEL": 7},
        {"ITEM_MODEL": "Movie"},
        {"ITEM_MODEL": "catalog.Nothing"},
        {"ITEM_MODEL": "catalog.Movie", "FEATURS": {}, 1: 2},
    ],
)
def test_a_bad_setting_reaches_its_check_and_breaks_no_save_or_sign_in(
    setting, settings, django_user_model, client
):
    settings.RECOMMENDER = setting
    user = django_user_model.objects.create_user("ann")
    user.groups.create(name="regulars")
    client.force_login(user)
    assert any(error.id.startswith("recommender.E") for error in run_checks(tags=["recommender"]))


def test_builds_have_no_default_place(settings):
    settings.STORAGES = {k: v for k, v in settings.STORAGES.items() if k != "recommender"}
    assert [error.id for error in run_checks(tags=["recommender"])] == ["recommender.E008"]


def test_the_neutral_rating_is_the_middle_of_the_hosts_scale_unless_it_is_set(settings):
    settings.RECOMMENDER = settings.RECOMMENDER | {"RATING_SCALE": (1, 10)}
    assert current_recipe()[0].scheme.neutral_rating == 5.5
    Tuning.objects.update(neutral_rating=7)
    assert current_recipe()[0].scheme.neutral_rating == 7
    with pytest.raises(ValidationError, match="from 1 to 10"):
        Tuning(neutral_rating=11).full_clean()


def test_a_table_cannot_be_changed_so_that_a_shelfs_title_is_untrue():
    table = SimilarityTable.objects.get(name="purchases")
    table.measure = "tanimoto"
    table.full_clean()
    table.behaviour = Behaviour.objects.get(name="view")
    with pytest.raises(ValidationError, match="also_bought"):
        table.full_clean()
