"""What scripts add: instant search, focus, sharing and tracking."""

from playwright.sync_api import expect

from tests.movieshop.pages import acts


def tab_to(page, target):
    for _ in range(60):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError("The keyboard cannot reach it.")


def test_a_film_is_found_rated_and_unrated_by_keyboard_alone(
    page, live_server, films, owner, sign_in
):
    sign_in(page, owner)
    page.goto(live_server.url)
    tab_to(page, page.get_by_role("searchbox"))
    page.keyboard.insert_text("the lion")
    expect(page.locator("#suggestions a")).to_have_count(2)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.wait_for_url("**/movies/lion/")

    star = page.get_by_role("button", name="Rate 3.5 out of 5")
    tab_to(page, star)
    page.keyboard.press("Enter")
    expect(star).to_have_attribute("aria-pressed", "true")
    expect(star).to_be_focused()
    page.get_by_role("button", name="Remove rating").press("Enter")
    expect(page.get_by_role("button", name="Rate 0.5 out of 5")).to_be_focused()
    assert not owner.ratings.exists()


def test_a_visit_and_a_share_are_recorded(page, live_server, films, owner, sign_in):
    sign_in(page, owner)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.goto(f"{live_server.url}/movies/heat/")
    with page.expect_response("**/share/"):
        page.get_by_role("button", name="Share").click()
    assert page.evaluate("navigator.clipboard.readText()") == page.url
    assert acts(owner) == [("heat", "view", 1), ("heat", "share", 1)]


def test_a_press_that_fails_says_so(page, live_server, films):
    page.goto(f"{live_server.url}/movies/")
    page.context.set_offline(True)
    page.get_by_role("button", name="Like").first.click()
    expect(page.locator("#toasts")).to_contain_text("That did not work")
    expect(page.get_by_role("button", pressed=True)).to_have_count(0)


def test_a_shelf_scrolls_by_its_arrows(page, live_server, films):
    page.goto(live_server.url)
    last = page.locator("#for_you .card").last
    expect(last).not_to_be_in_viewport()
    page.get_by_role("button", name="Scroll on").click()
    expect(last).to_be_in_viewport()
