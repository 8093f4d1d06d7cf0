"""The pieces that every page of the shop may use."""

from typing import Any

from django import template
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from movieshop.catalog.models import Movie
from movieshop.catalog.posters import design_poster

register = template.Library()


@register.inclusion_tag("catalog/poster.html")
def poster(movie: Movie) -> dict[str, Any]:
    """Decoration, as wide as its parent: name the film beside it. It makes no query."""
    title = str(movie)
    design = design_poster(seed=movie.code, title=title, genres=movie.genre_line)
    return {"movie": movie, "title": title, "design": design}


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>',
        static("shop/icons.svg"),
        name,
    )
