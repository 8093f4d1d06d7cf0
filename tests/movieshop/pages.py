"""Reading the shop's pages and what they recorded."""

import re

from recommender.shortcuts import history

HTMX = {"HX-Request": "true"}
GPC = {"Sec-GPC": "1"}


def shelves(response):
    """Each shelf's name, with the codes of its films."""
    found = re.findall(r'<section class="shelf" id="(\w+)"(.*?)</section>', response.text, re.S)
    return {name: re.findall(r'data-item="(.*?)"', body) for name, body in found}


def listed(response):
    return [movie.code for movie in response.context["page"]]


def acts(who):
    """(film, behaviour, value or words), oldest first."""
    return [
        (event.item.key, event.behaviour.name, event.text or event.value)
        for event in reversed(history(who))
    ]
