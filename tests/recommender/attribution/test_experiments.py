import json
import re
from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from recommender.attribution.experiments import outcome, stop
from recommender.attribution.privacy import prune_impressions
from recommender.attribution.seeds import in_variant
from recommender.attribution.tokens import read_token
from recommender.attribution.verdicts import Verdict
from recommender.models import Experiment, Profile, Shelf
from recommender.models.attribution import Showing
from recommender.shortcuts import (
    Outsider,
    PastList,
    PastSale,
    credit_list,
    load_traffic,
    recommend,
)

TOKEN = re.compile(r'data-shelf-token="(for_you[^"]+)".*?data-item="([^"]+)"', re.DOTALL)


def start(days_ago=0, **options):
    started = timezone.now() - timedelta(days=days_ago)
    test = Experiment.against(Shelf.objects.get(name="for_you"), started=started, **options)
    test.save()
    return test


def home(client, *, seen=False):
    """What the home page's token says. With `seen`, the browser reports on the list."""
    token, key = TOKEN.search(client.get("/").text).groups()
    if seen:
        report = json.dumps({"lists": [{"token": token, "seen": [[key, 1]]}]})
        assert client.post(reverse("recommender:beacon"), {"report": report}).status_code == 204
    return read_token(token)


def sign_in(client, user):
    details = {"login": user.username, "password": "password"}
    assert client.post(reverse("account_login"), details).status_code == 302


def test_each_side_gets_its_own_options_until_the_test_stops(shop):
    test = start(size=3)
    lists = [recommend(Outsider(f"new-{n}")) for n in range(30)]
    assert {(read_token(each.token).variant, len(each)) for each in lists} == {(0, 8), (1, 3)}
    stop(test=test)
    assert {len(recommend(Outsider(f"new-{n}"))) for n in range(30)} == {8}


def test_an_outside_id_keeps_its_side_when_it_gets_a_profile(shop):
    start(size=3)
    for who in (Outsider(f"new-{n}") for n in range(12)):
        listed = recommend(who)
        credit_list(who, listed.token, seen=[(listed[0].key, 1)])
        assert len(recommend(who)) == len(listed)


@pytest.mark.parametrize("seen", [True, False])
def test_a_guest_keeps_their_side_from_the_first_page_through_sign_in(
    shop, django_user_model, seen
):
    test, profiles = start(), Profile.objects.count()
    for number in range(8):
        client = Client()
        first = home(client)
        assert first.experiment == test.pk
        assert Profile.objects.count() == profiles + number
        assert home(client, seen=seen).variant == home(client).variant == first.variant
        sign_in(client, django_user_model.objects.create_user(f"u{number}", password="password"))
        assert home(client).variant == first.variant


@pytest.mark.parametrize("account_has_seen_it", [True, False])
def test_an_account_keeps_its_own_side_only_if_it_has_seen_it(shop, owner, account_has_seen_it):
    test, guest = start(), Client()
    side = home(guest, seen=True).variant
    other_seed = next(seed for seed in range(99) if in_variant(seed, test.pk) != side)
    Profile.objects.create(user=owner, seed=other_seed)
    if account_has_seen_it:
        listed = recommend(owner)
        credit_list(owner, listed.token, seen=[(listed[0].key, 1)])
    sign_in(guest, owner)
    assert home(guest).variant == (side != account_has_seen_it)
    assert sum(sample.shoppers for sample in outcome(test).samples["click"]) == 1


def test_somebody_who_refuses_tracking_is_left_out(shop):
    start()
    assert home(Client(headers={"Sec-GPC": "1"}), seen=True).experiment == 0
    assert not Showing.objects.exists()


def play(test, *, clickers, shoppers=120):
    """On each side, that many shoppers click; the first of them does so fifty times."""
    lists, time = [], test.started + timedelta(hours=1)
    for on_b, count in enumerate(clickers):
        for n in range(shoppers):
            user, click = f"{on_b}-{n}", ("toy", 1) if n < count else None
            seen = PastList(user, time, "for_you", "personal", [1], click, test, bool(on_b))
            lists += [seen] * (1 if n else 50)
    Profile.objects.bulk_create(Profile(outside_id=user) for user in {e.user for e in lists})
    hour = timedelta(hours=1)
    sales = [PastSale("1-5", "up", when, 12) for when in (time - hour / 2, time, test.end + hour)]
    load_traffic(lists=lists, sales=sales)


def test_shoppers_count_once_and_only_for_what_they_did_during_the_test(db):
    play(test := start(days_ago=20), clickers=(30, 54))
    found = outcome(test)
    assert [side.mean for side in found.samples["click"]] == [0.25, 0.45]
    assert [side.mean for side in found.samples["revenue"]] == [0, 0.1]
    assert found.verdict == Verdict.B_WINS


@pytest.mark.parametrize(
    ("clickers", "verdict"), [((30, 54), Verdict.TOO_EARLY), ((90, 10), Verdict.A_WINS)]
)
def test_before_its_end_only_an_overwhelming_gap_decides(db, clickers, verdict):
    play(test := start(days_ago=2), clickers=clickers)
    assert outcome(test).verdict == verdict
    stop(test=test)
    assert outcome(test).verdict == verdict


def test_a_result_outlives_the_impressions_behind_it(db):
    play(test := start(days_ago=100), clickers=(30, 54))
    before = outcome(test)
    prune_impressions()
    prune_impressions()
    assert not Showing.objects.exists()
    assert outcome(Experiment.objects.get()) == before
