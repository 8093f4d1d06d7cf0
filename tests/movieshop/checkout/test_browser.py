import re
import uuid

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from movieshop.checkout.models import Order
from movieshop.checkout.refunds import refund_order
from tests.movieshop.checkout.shopping import Shopper


def sign_in(page, name="owner"):
    page.locator("input[name=login]").fill(name)
    page.locator("input[name=password]").fill("password")
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "/login/" not in url)


def press(page, role, name):
    """By keyboard, as the core flows must work."""
    page.get_by_role("main").get_by_role(role, name=name).first.press("Enter")


def test_a_guest_buys_a_film_with_scripts_off(live_server, browser, owner, heat):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(live_server.url + heat.get_absolute_url())
        assert heat.delivery_url not in page.content()
        press(page, "button", "Add to cart")
        press(page, "link", "Sign in to check out")
        sign_in(page)
        press(page, "button", "Check out")
        expect(page.get_by_role("heading", name="Test payment")).to_be_visible()
        press(page, "button", "Pay $19.99 (test)")
        press(page, "link", "Go to your library")
        page.wait_for_url("**/library/")
        watch = page.get_by_role("link", name="Watch Heat")
        expect(watch).to_have_attribute("href", heat.delivery_url)


def test_adding_acts_in_place_and_keeps_the_focus(live_server, page, heat):
    page.goto(live_server.url + heat.get_absolute_url())
    press(page, "button", "Add to cart")
    expect(page.get_by_role("link", name="In your cart")).to_be_focused()
    expect(page.locator("#cart-link")).to_have_text("Cart 1")
    assert page.url.endswith(heat.get_absolute_url())
    page.keyboard.press("Enter")
    press(page, "button", "Remove Heat")
    expect(page.get_by_text("Your cart is empty")).to_be_visible()


def test_paying_at_stripe_and_coming_back(live_server, page, shopper, heat, stripe, settings):
    policy = settings.CONTENT_SECURITY_POLICY["DIRECTIVES"]
    allowed = [
        stripe.url if origin == settings.STRIPE_CHECKOUT_ORIGIN else origin
        for origin in policy["form-action"]
    ]
    settings.CONTENT_SECURITY_POLICY = {"DIRECTIVES": policy | {"form-action": allowed}}
    shopper.add(heat)
    page.goto(f"{live_server.url}/accounts/login/?next=/cart/")
    sign_in(page)
    press(page, "button", "Check out")
    expect(page).to_have_url(re.compile(f"^{stripe.url}/pay/"))
    order = Order.objects.get()
    stripe.pay(order)
    page.goto(stripe.sent[order.session_id]["success_url"])
    expect(page.get_by_role("link", name="Watch Heat")).to_be_visible()


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (390, "dark")])
def test_every_page_is_accessible_and_fits(
    live_server, page, owner, heat, alien, make_movie, width, scheme
):
    def check(*addresses):
        for address in addresses:
            assert page.goto(live_server.url + address).ok
            results = Axe().run(page)
            assert not results.violations_count, f"{address}: {results.generate_report()}"
            assert page.evaluate("document.documentElement.scrollWidth") <= width, address

    page.set_viewport_size({"width": width, "height": 900})
    page.emulate_media(color_scheme=scheme)
    check(f"/checkout/return/{uuid.uuid4()}/")
    page.goto(f"{live_server.url}/accounts/login/?next=/cart/")
    sign_in(page)
    check("/cart/", "/orders/", "/library/")
    shopper = Shopper(owner)
    bought = shopper.buy(heat, alien)
    refund_order(order=bought, lines=bought.lines.filter(code="alien"))
    unpaid = shopper.order(alien, make_movie("long", title="Supercalifragilistic" * 4))
    check("/cart/", "/orders/", "/library/", f"/checkout/test/{unpaid.reference}/")
    check(bought.get_absolute_url(), unpaid.get_absolute_url())
