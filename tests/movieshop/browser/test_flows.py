"""What a shopper does, in Chromium, with scripts and without."""

import re

from playwright.sync_api import expect

from movieshop.reviews import actions


def button(scope, name, **state):
    return scope.get_by_role("button", name=name, **state)


def test_a_newcomer_signs_up_rates_and_buys_a_recommendation(any_page, live_server, shop, settings):
    page, settings.PAYMENT_PROVIDER = any_page, "test"
    page.goto(live_server.url)
    page.get_by_role("searchbox").fill("toy story")
    page.keyboard.press("Enter")
    page.locator(".card").get_by_role("link", name="Toy Story").click()
    page.get_by_role("link", name="Sign up").click()
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Email").fill("newcomer@example.com")
    for box in page.get_by_label("Password").all():
        box.fill("a long pass phrase")
    button(page, "Sign Up").click()
    button(page, "Rate 5 out of 5").click()
    expect(page.locator("#rating-summary")).to_contain_text("6 ratings")

    page.get_by_role("link", name="Movieshop").click()
    first = page.get_by_role("region", name="For you", exact=True).locator(".card").first
    expect(first.locator(".card-reason")).to_contain_text("Toy Story")
    code = first.get_attribute("data-item")
    assert code in ("nemo", "up", "lion")

    first.locator(".card-link").click()
    button(page, "Add to cart").click()
    expect(page.locator("#cart-link")).to_contain_text("1")
    page.locator("#cart-link").click()
    button(page, "Check out").click()
    button(page, re.compile(r"^Pay ")).click()
    page.get_by_role("link", name="Movieshop").click()
    expect(page.locator("#for_you .card")).to_have_count(6)
    expect(page.locator(f"[data-item={code}]")).to_have_count(0)


def test_a_guest_picks_a_film_asks_why_and_says_not_to_use_it(any_page, live_server, shop):
    page = any_page
    page.goto(live_server.url)
    page.get_by_role("link", name="Pick a few films").click()
    page.get_by_role("checkbox", name="Heat").first.check()
    button(page, "Show my films").click()
    expect(page.locator("#for_you h2")).to_have_text("For you")

    button(page, "Why this?").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Because you liked")
    button(page.get_by_role("dialog"), "use this film").first.click()
    expect(page.locator("#toasts")).to_contain_text("no longer shapes your lists")
    title = page.locator("#toasts").inner_text().partition(" no longer")[0].strip()
    expect(page.locator(".card-reason", has_text=title)).to_have_count(0)


def test_a_cards_buttons_act_and_undo(any_page, live_server, films, owner, sign_in):
    page = any_page
    sign_in(page, owner)
    page.goto(f"{live_server.url}/movies/")
    card = page.locator(f"#film-{films.heat.pk}")
    button(card, "Not interested").click()
    button(card, "Undo").click()
    expect(button(card, "Not interested", pressed=False)).to_be_attached()
    button(card, "Watchlist").click()
    expect(button(card, "Watchlist", pressed=True)).to_be_visible()
    page.get_by_role("link", name="Watchlist").click()
    expect(page.locator(".card-title")).to_have_text(["Heat"])
    assert not owner.votes.exists()


def test_tagging_and_commenting(any_page, live_server, films, owner, sign_in):
    page = any_page
    sign_in(page, owner)
    page.goto(f"{live_server.url}/movies/heat/")
    page.get_by_label("New tag").fill("Heist")
    page.keyboard.press("Enter")
    button(page, "Remove your tag heist").click()
    expect(page.locator("#tags .chip")).to_have_count(0)

    page.get_by_label("Your comment").fill("Long.")
    button(page, "Post comment").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Your comment").fill("Long, and worth it.")
    button(page, "Save comment").click()
    expect(page.locator(".comment-text")).to_have_text("Long, and worth it.")
    page.get_by_role("link", name="Delete").click()
    button(page, "Delete comment").click()
    expect(page.locator("#comments")).to_contain_text("Nobody has written")


def test_filtering_survives_a_visit_to_a_film(any_page, live_server, films):
    page = any_page
    page.goto(f"{live_server.url}/movies/")
    page.get_by_label("Genre").select_option("Crime")
    page.get_by_label("Title or person").fill("RONIN")
    page.keyboard.press("Enter")
    expect(page.locator(".card-title")).to_have_text(["Ronin"])
    page.locator(".card-link").click()
    expect(page.locator("h1")).to_have_text("Ronin")
    page.go_back()
    expect(page.locator(".card-title")).to_have_text(["Ronin"])


def test_a_shopper_removes_an_entry_exports_and_leaves(
    any_page, live_server, shop, owner, sign_in, django_user_model
):
    page = any_page
    actions.rate(who=owner, movie=shop.heat, stars=5)
    sign_in(page, owner)
    page.goto(f"{live_server.url}/taste/")
    expect(page.locator(".bars").first).to_contain_text("Crime")
    button(page, "Remove").click()
    expect(page.get_by_text("We hardly know you yet")).to_be_visible()

    page.get_by_role("link", name="Export, opt out or delete").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export my data").click()
    assert "owner@example.com" in download.value.path().read_text()
    page.get_by_role("link", name="Delete my account").click()
    page.get_by_label("Password").fill("password")
    page.keyboard.press("Enter")
    button(page, "Delete my account for good").click()
    expect(page.locator("#toasts")).to_contain_text("Your account is deleted")
    assert not django_user_model.objects.exists()
