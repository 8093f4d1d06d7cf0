import pytest
from django.core.management import CommandError, call_command

from movieshop.checkout.reconciliation import Reconciled, reconcile
from tests.movieshop.checkout.shopping import Shopper, pass_time, status


def test_orders_whose_webhooks_never_came_are_settled(django_user_model, heat, stripe, capsys):
    orders = [Shopper(django_user_model.objects.create_user(name)).order(heat) for name in "abcde"]
    stripe.pay(orders[0])
    stripe.expire(orders[1])
    stripe.pay(orders[2], delayed=True)
    stripe.pay(orders[3], delayed=True)
    stripe.bounce(orders[3])
    pass_time(minutes=10)
    call_command("reconcile_orders")
    assert list(map(status, orders)) == ["paid", "expired", "processing", "failed", "open"]
    assert capsys.readouterr().out == "Orders checked: 5. Changed: 4.\n"


def test_a_refund_whose_webhook_never_came_is_found_once(paid, shopper, stripe):
    stripe.refund_in_dashboard(paid, 499)
    assert reconcile() == Reconciled(checked=1, changed=1)
    stripe.refund_in_dashboard(paid, 2000)
    assert reconcile() == Reconciled(checked=1, changed=1)
    assert reconcile() == Reconciled()
    assert shopper.library() == []


def test_a_deleted_customers_payment_page_is_closed(shopper, owner, heat, stripe):
    order = shopper.order(heat)
    owner.delete()
    pass_time(minutes=10)
    reconcile()
    assert (status(order), order.payment_url) == ("cancelled", "")
    assert stripe.sessions[order.session_id]["status"] == "expired"


def test_an_outage_changes_nothing_and_fails_the_command(shopper, heat, stripe):
    order = shopper.order(heat)
    pass_time(days=2)
    stripe.down = True
    with pytest.raises(CommandError, match="failed: 2"):
        call_command("reconcile_orders")
    assert status(order) == "open"


def test_a_shop_without_payments_has_nothing_to_do(db, settings):
    settings.PAYMENT_PROVIDER = ""
    assert reconcile() == Reconciled()
