"""The tracking script, in a real browser."""

from recommender.models import Event, Profile
from recommender.models.attribution import Click, Showing

SET_VISIBILITY = """state => {
    Object.defineProperty(document, "visibilityState", {value: state, configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def reported(page, word):
    return page.expect_response(lambda r: "beacon" in r.url and word in (r.request.post_data or ""))


def test_dwell_is_only_the_time_for_which_the_page_was_visible(shop, live_server, page):
    page.clock.install()
    with reported(page, "view"):
        page.goto(live_server.url + shop.toy.get_absolute_url())
    for _ in range(2):
        page.clock.fast_forward(100_000)
        with reported(page, "dwell"):
            page.evaluate(SET_VISIBILITY, "hidden")
        page.clock.fast_forward(900_000)
        page.evaluate(SET_VISIBILITY, "visible")
    events = Event.objects.filter(profile=Profile.objects.get(guest__isnull=False))
    assert events.filter(behaviour__name="view").count() == 1
    dwells = events.filter(behaviour__name="dwell").values_list("value", flat=True)
    assert [100 <= seconds < 160 for seconds in dwells] == [True, True]


def test_only_cards_that_were_on_screen_count_and_a_link_is_a_click(shop, live_server, page):
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(live_server.url)
    card = page.locator('[data-shelf-token^="for_you"] [data-position="1"]')
    with reported(page, "for_you"):
        card.scroll_into_view_if_needed()
    assert 1 <= Showing.objects.get(shelf="for_you").impressions < 8
    key = card.get_attribute("data-item")
    with reported(page, "view"):
        card.locator("a").first.click()
    for _ in range(50):
        if not Click.objects.exists():
            page.wait_for_timeout(100)
    assert list(Click.objects.values_list("item__key", "position")) == [(key, 1)]
    assert Profile.objects.filter(guest__isnull=False).count() == 1
