import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import Permission
from django.urls import reverse

from movieshop.checkout.models import Order
from tests.movieshop.checkout.shopping import said, status

ORDERS = "/admin/checkout/order/"


@pytest.fixture
def manager(client, staff):
    client.force_login(staff)
    return client


def refund(client, order, *codes):
    lines = [line.pk for line in order.lines.filter(code__in=codes)]
    return client.post(reverse("admin:checkout_order_refund", args=[order.pk]), {"lines": lines})


def test_staff_refund_a_film_once_and_it_is_logged(manager, staff, paid, shopper, stripe):
    assert "Refund…" in manager.get(f"{ORDERS}{paid.pk}/change/").text
    assert "Tick at least one" in refund(manager, paid).text
    assert said(refund(manager, paid, "alien")) == "Refund of $5.00: paid back."
    assert "refunded already" in refund(manager, paid, "alien").text
    assert (len(stripe.refunds), shopper.library()) == (1, ["heat"])
    assert LogEntry.objects.get().user == staff
    assert "$5.00" in manager.get("/admin/checkout/refund/").text
    assert (
        paid.number in manager.get(f"/admin/checkout/refund/{paid.refunds.get().pk}/change/").text
    )


def test_staff_are_told_when_the_provider_is_down(manager, paid, stripe):
    stripe.down = True
    assert "will be sent again" in said(refund(manager, paid, "heat"))


def test_seeing_orders_does_not_allow_refunds(client, outsider, paid, stripe):
    outsider.is_staff = True
    outsider.save()
    outsider.user_permissions.add(Permission.objects.get(codename="view_order"))
    client.force_login(outsider)
    page = client.get(f"{ORDERS}{paid.pk}/change/").text
    assert "Heat" in page and "Refund…" not in page
    assert (refund(client, paid, "heat").status_code, stripe.refunds) == (403, [])


def test_orders_cannot_be_edited_or_deleted(manager, paid):
    for action in ("change", "delete"):
        assert manager.post(f"{ORDERS}{paid.pk}/{action}/", {"post": "yes"}).status_code == 403


def test_deleting_a_customer_or_a_film_in_the_admin_keeps_the_order(manager, paid, owner, heat):
    film = f"catalog/movie/{heat.pk}"
    assert "Withdraw it from sale" in manager.post(f"/admin/{film}/delete/", {"post": "yes"}).text
    for address in (f"auth/user/{owner.pk}", film):
        assert manager.post(f"/admin/{address}/delete/", {"post": "yes"}).status_code == 302
    page = manager.get(f"{ORDERS}{paid.pk}/change/").text
    assert "Deleted account" in page and "Heat" in page


def test_an_order_is_found_by_what_a_customer_would_quote(manager, paid):
    for query in (paid.number, "owner@example.com", "alien", paid.payment_id):
        assert list(manager.get(ORDERS, {"q": query}).context["cl"].result_list) == [paid]
    assert not manager.get(ORDERS, {"q": "nobody"}).context["cl"].result_list


def test_staff_can_ask_the_provider_and_clear_a_problem(manager, shopper, heat, stripe):
    order = shopper.order(heat)
    stripe.sessions[order.session_id]["amount_total"] = 100
    stripe.pay(order)
    for action, flagged in (("ask_provider", 1), ("mark_dealt_with", 0)):
        manager.post(ORDERS, {"action": action, "_selected_action": order.pk})
        assert manager.get(ORDERS, {"attention": "yes"}).context["cl"].result_count == flagged
    assert status(order) == Order.Status.HELD
