"""Prices, the cart link and the buy button. A page of buttons costs two queries in all."""

from decimal import Decimal
from functools import cached_property
from typing import Any

from django import template
from django.http import HttpRequest

from movieshop.catalog.models import Movie

from ..cart import cart_items
from ..library import owned_movies
from ..money import format_money

register = template.Library()


class Holdings:
    """The ids of the films that a request's shopper has, read when first needed."""

    def __init__(self, request: HttpRequest) -> None:
        self.user, self.session = request.user, request.session

    @classmethod
    def of(cls, context: template.Context) -> "Holdings | None":
        request = context.get("request")
        # An error page can be drawn before the middleware has said who is asking.
        if not hasattr(request, "user"):
            return None
        return vars(request).setdefault("_holdings", cls(context["request"]))

    @cached_property
    def in_cart(self) -> set[int]:
        return set(cart_items(user=self.user, session=self.session).values_list("movie", flat=True))

    @cached_property
    def owned(self) -> set[int]:
        return set(owned_movies(self.user).order_by().values_list("pk", flat=True))


@register.filter
def money(amount: Decimal | float | str | None, currency: str = "") -> str:
    """`{{ movie.price|money }}`, or `{{ order.total|money:order.currency }}`."""
    return "" if amount in (None, "") else format_money(Decimal(str(amount)), currency)


@register.inclusion_tag("checkout/cart_link.html", takes_context=True)
def cart_link(context: template.Context, out_of_band: bool = False) -> dict[str, Any]:
    holdings = Holdings.of(context)
    return {"count": len(holdings.in_cart) if holdings else 0, "out_of_band": out_of_band}


@register.inclusion_tag("checkout/buy_button.html", takes_context=True)
def buy_button(context: template.Context, movie: Movie) -> dict[str, Any]:
    holdings = Holdings.of(context)
    return {
        "movie": movie,
        "owned": owns(context, movie),
        "in_cart": holdings and movie.pk in holdings.in_cart,
    }


@register.simple_tag(takes_context=True)
def owns(context: template.Context, movie: Movie) -> bool:
    """`{% owns movie as owned %}`"""
    holdings = Holdings.of(context)
    return holdings is not None and movie.pk in holdings.owned
