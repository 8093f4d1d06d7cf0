from typing import Any

from django import template

from ..shelves import ABOUT_A_FILM, PERSONAL, PUBLIC, worth_offering

register = template.Library()


@register.inclusion_tag("catalog/shop_shelf.html", takes_context=True)
def shop_shelf(context: template.Context, name: str, **about: Any) -> dict[str, Any]:
    """One row of posters. `about` is `item=movie` or `basket=movies`, where the shelf needs it."""
    request = context["request"]
    return {
        "request": request,
        "name": name,
        "among": None if name in ABOUT_A_FILM else worth_offering(request),
        "has_page": name in PERSONAL + PUBLIC,
        "item": about.get("item"),
        "basket": about.get("basket", ()),
    }


@register.simple_tag(takes_context=True)
def adds_something(context: template.Context, shelf: Any) -> bool:
    """False for a shelf that is empty, or that fell back to what the page shows anyway."""
    titles = vars(context["request"]).setdefault("_shelf_titles", set())
    is_fallback = shelf.source not in ("personal", "related", shelf.shelf)
    if not shelf.results or shelf.title in titles:
        return False
    if is_fallback and shelf.shelf not in ("for_you", "similar"):
        return False
    titles.add(shelf.title)
    return True
