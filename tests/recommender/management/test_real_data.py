import pytest

from tests.recommender.scenes import film, printed_items, run


@pytest.mark.django_db
def test_people_who_bought_the_regency_cake_stand_also_bought_regency_tea_ware(shared_data):
    run("import_movies", shared_data / "online-retail" / "items.csv")
    run("import_events", shared_data / "online-retail" / "events.csv.gz")
    run("rebuild_recommender")
    codes = printed_items("similar_items", "22423", "--shelf=also_bought", "--count=5")
    titles = [film(code).title.upper() for code in codes]
    assert all("REGENCY" in title and "TEA" in title for title in titles[:3]), titles
