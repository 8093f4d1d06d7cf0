"""The pieces that every page of the shop may use."""

from functools import cache
from typing import Any
from urllib.parse import urlencode

from django import template
from django.templatetags.static import static
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from recommender.shortcuts import audience_is_simulated

from ..models import Movie
from ..posters import Design, design_poster

register = template.Library()
register.simple_tag(audience_is_simulated)


@register.filter
def poster_design(movie: Movie) -> Design:
    return design_poster(seed=movie.code, title=str(movie), genres=movie.genre_line)


@register.inclusion_tag("catalog/poster.html")
def poster(movie: Movie) -> dict[str, Any]:
    """Decoration, as wide as its parent: name the film beside it. It makes no query."""
    return {"movie": movie, "design": poster_design(movie)}


@register.simple_tag
def sample_art(genre: str, seed: str) -> SafeString:
    """A poster's picture that belongs to no film."""
    art = design_poster(seed=seed, title="", genres=genre).art
    return format_html('<svg viewBox="0 0 200 300" aria-hidden="true">{}</svg>', art)


@register.simple_tag
@cache
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("shop/icons.svg"),
        name,
    )


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, label: str, page: str, *args: str) -> SafeString:
    address = reverse(page, args=args)
    if context["request"].path == address:
        return format_html('<a href="{}" aria-current="page">{}</a>', address, label)
    return format_html('<a href="{}">{}</a>', address, label)


@register.simple_tag(takes_context=True)
def sign_in_url(context: template.Context, page: str) -> str:
    """The address of the sign-in or sign-up page, leading back to where the shopper was."""
    request = context["request"]
    on_account_page = request.path.startswith("/accounts/")
    back = request.GET.get("next", "/") if on_account_page else request.get_full_path()
    return reverse(page) if back == "/" else f"{reverse(page)}?{urlencode({'next': back})}"
