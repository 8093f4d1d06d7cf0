import csv
import io
from datetime import timedelta

import pytest
from django.contrib import admin
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from recommender.building.publishing import live_build
from recommender.building.rebuild import rebuild
from recommender.console import activity, health
from recommender.console.previews import queue_preview
from recommender.console.weights import current_weights, set_weights
from recommender.jobs import run_pending
from recommender.models import (
    Behaviour,
    Build,
    Event,
    Experiment,
    Job,
    Profile,
    Rule,
    Shelf,
    SimilarityTable,
)
from recommender.models.steering import WeightChange
from recommender.shortcuts import InvalidInput, Outsider, credit_list, recommend, record

MODELS = [model for model in admin.site._registry if model._meta.app_label == "recommender"]
SCREENS = [model._meta.model_name for model in MODELS if model._meta.proxy]


def url(name, *args):
    return reverse(f"admin:recommender_{name}", args=args)


def table(name):
    return SimilarityTable.objects.get(name=name).pk


def form_of(client, address, **changes):
    """What a browser would post from the page, with some fields changed."""
    form = client.get(address).context["adminform"].form
    values = {field.name: field.value() for field in form} | changes
    return {name: v for name, v in values.items() if v is not None and v is not False}


def download(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def open_every_page(client):
    for model in MODELS:
        name, row = model._meta.model_name, model.objects.first()
        assert client.get(url(f"{name}_changelist")).status_code == 200, name
        if name not in SCREENS:
            assert client.get(url(f"{name}_add")).status_code in (200, 403), name
            assert not row or client.get(url(f"{name}_change", row.pk)).status_code == 200, name


def test_every_page_opens_in_an_empty_shop(manager):
    open_every_page(manager)
    response = manager.get(url("similaritytable_browse", table("overall")), follow=True)
    assert "Rebuild first" in response.text


def test_every_page_opens_in_a_busy_shop(fan, manager, rule):
    rule("pin", "heat")
    Experiment.against(Shelf.objects.get(name="similar"), name="Test").save()
    set_weights(weights={"view": 1})
    open_every_page(manager)


def test_each_page_needs_its_own_permission(shop, clerk):
    for model in MODELS:
        name = model._meta.model_name
        assert clerk().get(url(f"{name}_changelist")).status_code == 403, name
        assert clerk(f"view_{name}").get(url(f"{name}_changelist")).status_code == 200, name
    extras = [url("inspector_items"), url("weightpreview_preview", 1)]
    extras += [url(f"similaritytable_{page}", table("overall")) for page in ("browse", "export")]
    assert {clerk().get(address).status_code for address in extras} == {403}


def test_shoppers_are_sent_to_sign_in(client, owner):
    client.force_login(owner)
    for screen in SCREENS:
        assert "/login/" in client.get(url(f"{screen}_changelist")).url


def test_somebody_who_may_only_look_can_change_nothing(shop, clerk):
    first, _ = live_build(), rebuild()
    test = Experiment.against(Shelf.objects.get(name="for_you"), size=3)
    test.save()
    preview = queue_preview(weights={"view": 9})
    run_pending()
    looker = clerk(*(f"view_{model._meta.model_name}" for model in MODELS))
    for address, data in [
        (url("overview_changelist"), {"rebuild": ""}),
        (url("overview_changelist"), {"roll_back": ""}),
        (url("overview_changelist"), {"publish": first.pk}),
        (url("build_publish", first.pk), {}),
        (url("weightpreview_changelist"), {"suggest": ""}),
        (url("weightpreview_changelist"), {"restore": "1"}),
        (url("weightpreview_preview", preview.pk), {}),
        (url("experiment_end", test.pk), {"stop": ""}),
        (url("rule_add"), {}),
    ]:
        assert looker.post(address, data).status_code == 403, (address, data)
    tester = clerk("view_experiment", "change_experiment")
    assert tester.post(url("experiment_end", test.pk), {"adopt": ""}).status_code == 403


def test_a_table_of_shoppers_needs_permission_to_see_profiles(shop, clerk):
    for page in ("browse", "export"):
        address = url(f"similaritytable_{page}", table("shoppers"))
        assert clerk("view_similaritytable").get(address).status_code == 403
        assert "4.5-1" in str(clerk("view_similaritytable", "view_profile").get(address).getvalue())


def test_saving_several_weights_in_the_list_is_one_change_and_one_rebuild(manager, staff):
    behaviours = list(Behaviour.objects.all())
    data = {"form-TOTAL_FORMS": len(behaviours), "form-INITIAL_FORMS": len(behaviours), "_save": ""}
    for n, behaviour in enumerate(behaviours):
        data |= {f"form-{n}-id": behaviour.pk, f"form-{n}-weight": 4 if n < 2 else behaviour.weight}
    assert manager.post(url("behaviour_changelist"), data).status_code == 302
    change = WeightChange.objects.get()
    assert (change.user, str(change)) == (staff, "rating 2 → 4, vote 1.5 → 4")
    assert Job.objects.count() == 1


@pytest.mark.parametrize(
    ("model", "good", "bad"),
    [
        ("behaviour", {"weight": 0}, {"weight": "nan"}),
        ("tuning", {"bounce_seconds": 9}, {"neutral_rating": 50}),
        ("similaritytable", {"measure": "tanimoto"}, {"k": None}),
    ],
)
def test_a_change_form_queues_one_rebuild_unless_it_is_refused(manager, model, good, bad):
    address = url(f"{model}_change", 1)
    assert manager.post(address, form_of(manager, address, **bad)).status_code == 200
    assert not Job.objects.exists()
    assert manager.post(address, form_of(manager, address, **good)).status_code == 302
    assert Job.objects.get().kind.endswith("rebuild_job")


@pytest.mark.parametrize("bad", [{"like": 1}, {"vote": -1}, {"vote": float("nan")}, {"vote": None}])
def test_weights_are_saved_all_or_none(db, bad):
    before = current_weights()
    with pytest.raises(InvalidInput):
        set_weights(weights={"view": 5} | bad)
    assert current_weights() == before and not Job.objects.exists()


def test_a_held_build_is_explained_and_can_be_published_anyway(shop, manager):
    first, held = live_build(), rebuild()
    manager.post(url("build_publish", first.pk))
    Build.objects.filter(pk=held.pk).update(status="held", problem="It lost its data.")
    assert "held back. It lost its data." in manager.get(url("overview_changelist")).text
    manager.post(
        url("build_changelist"), {"action": "publish_selected", "_selected_action": held.pk}
    )
    assert live_build() == held


def test_a_stale_build_and_a_silent_worker_are_warned_of(shop, no_worker):
    assert "worker is not running" in health.warnings(live_build())[0]
    run_pending()
    assert health.warnings(live_build()) == []
    Build.objects.update(created=timezone.now() - timedelta(days=2))
    assert "stale" in health.warnings(live_build())[0]


def test_the_fallback_rate_is_of_personal_shelves_that_were_seen(fan):
    assert health.fallback_rate() is None
    for who, shelf in [(fan, "for_you")] * 3 + [(Outsider("new"), "for_you"), (fan, "trending")]:
        listed = recommend(who, shelf)
        credit_list(who, listed.token, seen=[(listed[0].key, 1)])
    assert health.fallback_rate() == 0.25


def test_an_old_log_is_counted_by_day_and_a_large_one_by_the_worker(films, monkeypatch, settings):
    settings.TIME_ZONE = "UTC"
    for day, behaviour in [(0.1, "view"), (0.9, "view"), (400.6, "purchase")]:
        record(Outsider("a"), films.toy, behaviour, time=day * 86400)
    counts = [["view", [2, 0]], ["purchase", [0, 1]]]
    assert activity.daily_events() == {"days": ["1970-01-01", "1971-02-05"], "counts": counts}
    monkeypatch.setattr(activity, "MOST_EVENTS_TO_COUNT_NOW", 2)
    assert activity.daily_events() is None
    run_pending()
    assert activity.daily_events()["counts"] == counts
    assert Job.objects.count() == 1


@pytest.mark.parametrize("model", ["event", "profile"])
@pytest.mark.parametrize("query", ["", "?o=2", "?all=", "?q=5-0", "?q=Heat", "?q=%00", "?p=9"])
def test_large_lists_neither_count_nor_sort_their_table(shop, manager, model, query):
    with CaptureQueriesContext(connection) as queries:
        assert manager.get(url(f"{model}_changelist") + query).status_code == 200
    statements = [each["sql"] for each in queries]
    assert len(statements) < 20 and not any("COUNT(" in sql for sql in statements)
    for sql in statements:
        if 'FROM "recommender_event"' in sql:
            assert sql.endswith('ORDER BY "recommender_event"."id" DESC LIMIT 101')


def test_older_links_walk_through_every_event_once(shop, manager):
    seen, query = [], "?"
    while query:
        listing = manager.get(url("event_changelist") + query).context["cl"]
        seen, query = seen + [event.pk for event in listing.result_list], listing.older
    assert len(seen) > 100
    assert seen == list(Event.objects.order_by("-id").values_list("id", flat=True))
    assert manager.get(url("event_changelist") + "?text__contains=a").status_code == 400


def test_a_profile_or_a_user_can_be_deleted_with_their_history(fan, manager):
    profile = Profile.objects.get(outside_id="5-0")
    for address in (url("profile_delete", profile.pk), f"/admin/auth/user/{fan.pk}/delete/"):
        assert manager.post(address, {"post": "yes"}).status_code == 302
    assert Event.objects.count() == 9 * 12


def test_exports_are_safe_in_a_spreadsheet_and_leave_out_the_erased(make_movie, manager):
    codes = ["=1+1", '@SUM(A1),"é"']
    movies = [make_movie(code) for code in codes]
    for name in ("+cmd", "-2", "gone"):
        for movie in movies:
            record(Outsider(name), movie, "purchase")
    rebuild()
    Profile.objects.get(outside_id="gone").delete()
    for name, cells in (("overall", codes), ("shoppers", ["+cmd", "-2"])):
        heading, *rows = download(manager.get(url("similaritytable_export", table(name))))
        one, other = (f"'{cell}" for cell in cells)
        assert heading[1:] == ["neighbour", "similarity"]
        assert [row[:2] for row in rows] == [[one, other], [other, one]]
        assert 0 < float(rows[0][2]) <= 1


def test_the_sales_report_is_exported(fan, manager):
    listed = recommend(fan)
    credit_list(fan, listed.token, seen=[(listed[1].key, 2)], clicked=[(listed[0].key, 1)])
    rows = download(manager.get(url("salesreport_changelist") + "?export&days=nonsense"))
    assert rows[1] == ["shelf", "for_you", "2", "1", "0.5", "0", "0.0", "0"]


def test_a_rule_needs_one_target_and_keeps_it_when_edited(films, manager):
    data = form_of(manager, url("rule_add"), starts=None, ends=None)
    assert "either an item or a class" in manager.post(url("rule_add"), data).text
    assert "No item matches" in manager.post(url("rule_add"), data | {"item": "Jaws"}).text
    manager.post(url("rule_add"), data | {"item": "Toy Story"})
    address = url("rule_change", Rule.objects.get().pk)
    manager.post(address, form_of(manager, address, action="hide"))
    assert str(Rule.objects.get()) == "Hide toy"


def test_a_shelf_has_one_test_at_a_time_and_holds_still_during_it(manager):
    shelf = Shelf.objects.get(name="also_bought")
    add = url("experiment_add") + f"?shelf={shelf.pk}"
    untrue = form_of(manager, add, name="Test", table=table("views"))
    assert "its title names" in manager.post(add, untrue).text
    data = form_of(manager, add, name="Test", size=4, table=None)
    assert manager.post(add, data).status_code == 302
    assert Experiment.objects.get().table == shelf.table
    assert "already has a test" in manager.post(add, data).text
    address = url("shelf_change", shelf.pk)
    assert "Stop the test first" in manager.post(address, form_of(manager, address, size=5)).text
