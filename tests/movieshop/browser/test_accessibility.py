"""axe-core finds nothing serious, and no page is wider than a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from movieshop.reviews import actions
from recommender.models import Batch

GUEST_PAGES = ["/", "/start/", "/accounts/login/", "/accounts/signup/", "/privacy/", "/nowhere/"]
SHOPPER_PAGES = [
    "/",
    "/movies/",
    "/movies/?q=zzz&decade=x",
    "/movies/toy/",
    "/shelves/for_you/",
    "/ratings/",
    "/taste/",
    "/privacy/",
    "/accounts/email/",
]


def faults(page):
    found = Axe().run(page).response["violations"]
    serious = [
        (page.url, violation["id"], violation["nodes"][0]["html"])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        serious.append((page.url, "scrolls sideways"))
    return serious


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 390)])
def test_pages_are_accessible(page, live_server, shop, owner, outsider, sign_in, scheme, width):
    Batch.objects.create(source="demo", complete=True, simulated=True)
    actions.rate(who=owner, movie=shop.toy, stars=4.5)
    actions.bookmark(who=owner, movie=shop.toy)
    actions.vote(who=owner, movie=shop.toy, value=1)
    actions.vote(who=owner, movie=shop.drive, value=-1)
    for user in (owner, outsider):
        actions.tag(who=user, movie=shop.toy, text="w" * 50)
        actions.comment(who=user, movie=shop.toy, text="Wow" * 100)
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 900})

    found = []
    for address in GUEST_PAGES:
        page.goto(live_server.url + address)
        found += faults(page)
    sign_in(page, owner)
    for address in SHOPPER_PAGES:
        page.goto(live_server.url + address)
        found += faults(page)

    page.goto(f"{live_server.url}/shelves/for_you/")
    page.get_by_role("searchbox").fill("emile")
    page.locator("#suggestions a").first.wait_for()
    found += faults(page)
    page.get_by_role("button", name="Why this?").first.press("Enter")
    found += faults(page)
    assert found == []
