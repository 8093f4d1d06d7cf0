from decimal import Decimal

import pytest
from babel.numbers import list_currencies
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from movieshop.checkout.money import format_money, payable
from movieshop.checkout.providers.stripe_amounts import (
    ZERO_DECIMAL,
    from_minor_units,
    to_minor_units,
)


@pytest.mark.parametrize(
    ("price", "currency", "units"),
    [
        ("19.99", "USD", 1999),
        ("0.29", "EUR", 29),
        ("500.00", "JPY", 500),
        ("499.50", "JPY", 500),
        ("0.40", "JPY", 1),
        ("5.40", "ISK", 500),
        ("5.00", "UGX", 500),
        ("1500.00", "HUF", 150000),
        ("5.12", "KWD", 5120),
    ],
)
def test_prices_become_the_units_that_stripe_expects(price, currency, units):
    assert to_minor_units(payable(Decimal(price), currency), currency) == units


@settings(derandomize=True, deadline=None)
@given(
    st.decimals(0, 9_999_999, places=2),
    st.sampled_from(sorted(ZERO_DECIMAL)) | st.sampled_from(sorted(list_currencies())),
)
def test_what_is_shown_is_what_is_charged_and_only_zero_is_free(price, currency):
    shown = payable(price, currency)
    assert from_minor_units(to_minor_units(shown, currency), currency) == shown
    assert (shown == 0) == (price == 0)
    assert abs(shown - price) < 1


@pytest.mark.parametrize(
    ("language", "currency", "text"),
    [("en-us", "USD", "$1,999.50"), ("en-us", "JPY", "¥2,000"), ("de", "EUR", "1.999,50\xa0€")],
)
def test_money_is_written_as_the_language_writes_it(language, currency, text):
    with translation.override(language):
        assert format_money(Decimal("1999.50"), currency) == text


def test_every_language_of_django_can_show_a_price():
    from django.conf.global_settings import LANGUAGES

    for code, _name in LANGUAGES:
        with translation.override(code):
            assert "99" in format_money(Decimal("3.99"), "USD")
