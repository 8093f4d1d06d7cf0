import runpy

import pytest
from django.core.exceptions import ImproperlyConfigured

from movieshop.checkout.checks import real_money_is_taken

KEYS = {"STRIPE_SECRET_KEY": "sk_live_hidden", "STRIPE_WEBHOOK_SECRET": "whsec_hidden"}

pytestmark = pytest.mark.filterwarnings("ignore:.*found in sys.modules:RuntimeWarning")


@pytest.fixture
def load(monkeypatch):
    def run(environment):
        for name in (*KEYS, "PAYMENT_PROVIDER"):
            monkeypatch.delenv(name, raising=False)
        for name, value in environment.items():
            monkeypatch.setenv(name, value)
        return runpy.run_module("movieshop.settings.payments")

    return run


@pytest.mark.parametrize(
    ("environment", "provider"),
    [
        ({}, ""),
        ({"DEBUG": "true"}, ""),
        ({"PAYMENT_PROVIDER": "test"}, "test"),
        (KEYS, "stripe"),
        (KEYS | {"PAYMENT_PROVIDER": "test"}, "stripe"),
    ],
)
def test_the_environment_chooses_the_provider(load, environment, provider):
    assert load(environment)["PAYMENT_PROVIDER"] == provider


@pytest.mark.parametrize(
    ("environment", "named"),
    [
        ({"STRIPE_SECRET_KEY": "sk_live_hidden"}, "STRIPE_WEBHOOK_SECRET"),
        ({"STRIPE_WEBHOOK_SECRET": "whsec_hidden"}, "STRIPE_SECRET_KEY"),
        (KEYS | {"STRIPE_SECRET_KEY": "pk_live_hidden"}, "STRIPE_SECRET_KEY"),
        ({"PAYMENT_PROVIDER": "stripe"}, "STRIPE_SECRET_KEY"),
        ({"PAYMENT_PROVIDER": "paypal"}, "PAYMENT_PROVIDER"),
        ({"STRIPE_API_BASE": "http://stripe.example"}, "STRIPE_API_BASE"),
        ({"CURRENCY": "dollars"}, "CURRENCY"),
        *[({"DEFAULT_PRICE": bad}, "DEFAULT_PRICE") for bad in ("0", "-1", "3,99", "NaN", "1.999")],
    ],
)
def test_a_bad_setting_stops_start_up_and_is_named(load, environment, named):
    with pytest.raises(ImproperlyConfigured, match=named) as error:
        load(environment)
    assert "hidden" not in str(error.value)


@pytest.mark.parametrize(
    ("provider", "key", "warnings"),
    [
        ("", "", ["checkout.W001"]),
        ("test", "", ["checkout.W002"]),
        ("stripe", "sk_test_x", ["checkout.W003"]),
        ("stripe", "rk_live_x", []),
    ],
)
def test_the_deploy_check_warns_unless_real_money_is_taken(settings, provider, key, warnings):
    settings.PAYMENT_PROVIDER, settings.STRIPE_SECRET_KEY = provider, key
    assert [message.id for message in real_money_is_taken()] == warnings
