"""Figures and small bars for the console's pages. Bars are SVG, which needs no inline style."""

from collections.abc import Sequence
from typing import Any

from django.template import Library
from django.utils.html import format_html, format_html_join, json_script

register = Library()

COLOURS = 10


@register.filter
def percent(share: float | str | None, places: int = 1) -> str:
    return "\N{EN DASH}" if share is None or share == "" else f"{share:.{places}%}"


@register.simple_tag
def chart(description: dict[str, Any] | None, label: str, size: str = "") -> str:
    if not description:
        return ""
    return format_html(
        '<div class="rc-chart {}"><canvas role="img" aria-label="{}"></canvas>{}</div>',
        size,
        label,
        json_script(description),
    )


@register.simple_tag
def signed_bar(value: float) -> str:
    """For a value from -1 to 1, drawn from the middle."""
    return format_html(
        '<svg class="rc-bar" viewBox="-1 0 2 1" preserveAspectRatio="none" aria-hidden="true">'
        '<rect class="{}" x="{}" width="{}" height="1"/></svg>',
        "rc-like" if value > 0 else "rc-dislike",
        f"{min(value, 0):.3f}",
        f"{abs(value):.3f}",
    )


@register.simple_tag
def swatch(name: str, names: Sequence[str]) -> str:
    square = '<svg width="10" height="10"><rect class="rc-c{}" width="10" height="10"/></svg>'
    return format_html(square, names.index(name) % COLOURS)


@register.simple_tag
def share_bar(shares: Sequence[tuple[str, float]], names: Sequence[str]) -> str:
    """Shares that sum to 1, each coloured by its place in `names`."""
    start, pieces = 0.0, []
    for name, share in sorted(shares, key=lambda pair: names.index(pair[0])):
        colour = names.index(name) % COLOURS
        pieces.append((colour, f"{start:.3f}", f"{share:.3f}", f"{name}: {share:.0%}"))
        start += share
    rect = '<rect class="rc-c{}" x="{}" width="{}" height="1"><title>{}</title></rect>'
    return format_html(
        '<svg class="rc-bar rc-wide" viewBox="0 0 1 1" preserveAspectRatio="none">{}</svg>',
        format_html_join("", rect, pieces),
    )
