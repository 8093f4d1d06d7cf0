"""Titles and reasons, in words."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from ..engine.events import Kind
from ..engine.features import WORD
from ..engine.model import Model
from ..engine.ranking import Ask, History, Reason, Source, Why
from ..engine.shelves import SHELVES

TITLES = {
    "for_you": gettext_noop("For you"),
    "because_you_liked": gettext_noop("More like what you liked"),
    "people_like_you": gettext_noop("People like you enjoyed"),
    "new_for_you": gettext_noop("New for you"),
    "likely_to_buy": gettext_noop("You might want to buy"),
    "also_bought": gettext_noop("People who bought this also bought"),
    "also_viewed": gettext_noop("People who viewed this also viewed"),
    "similar": gettext_noop("More like this"),
    "with_basket": gettext_noop("Goes well with your picks"),
    "trending": gettext_noop("Trending"),
    "top_rated": gettext_noop("Top rated"),
    "catalogue": gettext_noop("From the catalogue"),
}
#: By behaviour: as the cause of another item, and as the reason for the item itself.
ACTS = {
    "vote": (gettext_noop("Because you liked %(item)s"), gettext_noop("You liked this")),
    "share": (gettext_noop("Because you shared %(item)s"), gettext_noop("You shared this")),
    "bookmark": (
        gettext_noop("Because you bookmarked %(item)s"),
        gettext_noop("You bookmarked this"),
    ),
    "tag": (gettext_noop("Because you tagged %(item)s"), gettext_noop("You tagged this")),
    "comment": (
        gettext_noop("Because you commented on %(item)s"),
        gettext_noop("You commented on this"),
    ),
    "view": (gettext_noop("Because you viewed %(item)s"), gettext_noop("You viewed this")),
    "dwell": (
        gettext_noop("Because you spent time on %(item)s"),
        gettext_noop("You spent time on this"),
    ),
    "purchase": (
        gettext_noop("Because you bought %(item)s"),
        gettext_noop("You bought this before"),
    ),
}
ANY_ACT = (
    gettext_noop("Because of your interest in %(item)s"),
    gettext_noop("You showed interest in this"),
)
TOGETHER = {
    Kind.PURCHASE: gettext_noop("Bought by people who bought %(item)s"),
    Kind.COUNT: gettext_noop("Viewed by people who viewed %(item)s"),
    None: gettext_noop("Liked by people who liked %(item)s"),
}
PLAIN = {
    Why.PEOPLE: gettext_noop("Liked by people whose taste is like yours"),
    Why.POPULAR: gettext_noop("Popular with other shoppers"),
    Why.TRENDING: gettext_noop("Popular lately"),
    Why.CATALOGUE: gettext_noop("From the catalogue"),
    # For when the item behind the reason has been withdrawn, and may not be named.
    Why.OWN_ITEMS: gettext_noop("Based on your history"),
    Why.TOGETHER: gettext_noop("Often chosen together"),
}


@dataclass(frozen=True)
class Wording:
    model: Model
    history: History
    ask: Ask
    #: The host's instance, or None, for each item that a reason may name.
    named: Mapping[int, Any]
    #: The items that stand in the history only because they were asked about.
    basket: Collection[int]

    def title(self, source: Source, first: Reason | None) -> str:
        if source not in (Source.PERSONAL, Source.RELATED):
            return _(TITLES[source])
        if self.ask.shelf == "because_you_liked" and first and (cause := self.causes(first)):
            return self._because(cause[0], stars=False)
        return _(TITLES[self.ask.shelf])

    def causes(self, reason: Reason) -> list[int]:
        return [item for item in reason.items if self.named[item] is not None]

    def own_items(self, reason: Reason) -> tuple[Any, ...]:
        if not SHELVES[self.ask.shelf].personal:
            return ()
        return tuple(self.named[item] for item in self.causes(reason) if item not in self.basket)

    def sentence(self, item: int, reason: Reason) -> str:
        causes = self.causes(reason)
        if reason.why == Why.OWN_INTEREST or causes[:1] == [item]:
            return _(ACTS.get(self._act(item)[0], ANY_ACT)[1])
        if reason.why == Why.OWN_ITEMS and causes:
            return self._because(causes[0])
        if reason.why == Why.FEATURE:
            return self._feature(reason.feature, self.named[causes[0]] if causes else None)
        if reason.why == Why.TOGETHER and causes:
            behaviour = self.model.recipe.tables[self.ask.table].behaviour
            kind = None if behaviour is None else self.model.recipe.scheme.kinds[behaviour]
            return _(TOGETHER.get(kind, TOGETHER[None])) % {"item": self.named[causes[0]]}
        if reason.why == Why.TOP_RATED:
            count = int(self.model.popularity.rating_count[item])
            text = ngettext(
                "Rated %(mean).1f by %(count)s person",
                "Rated %(mean).1f by %(count)s people",
                count,
            )
            return text % {"mean": self.model.popularity.rating_mean[item], "count": f"{count:,}"}
        return _(PLAIN[reason.why])

    def _act(self, item: int) -> tuple[str, float]:
        """The behaviour that did most for the shopper's liking of `item`, and their stars."""
        cells = self.history.cells
        cell = np.argmax(cells.item == item)
        return self.model.recipe.scheme.names[cells.parts[cell].argmax()], cells.stars[cell]

    def _because(self, item: int, *, stars: bool = True) -> str:
        if item in self.basket:
            return _("Goes well with %(item)s") % {"item": self.named[item]}
        act, rating = self._act(item)
        if act == "rating" and stars:
            # Stars first, lest "Toy Story 5 stars" read as a sequel.
            text = _("Because you gave %(stars)g stars to %(item)s")
        else:
            text = _(ACTS.get("vote" if act == "rating" else act, ANY_ACT)[0])
        return text % {"item": self.named[item], "stars": rating}

    def _feature(self, feature: int, cause: Any) -> str:
        label, value = self.model.content.features.name(feature)
        if cause is None:
            text = _("A close match") if label == WORD else _("Matches on %(label)s: %(value)s")
        elif label == WORD:
            text = _("Shares “%(value)s” with %(item)s")
        else:
            text = _("Like %(item)s (%(label)s: %(value)s)")
        return text % {"label": label, "value": value, "item": cause}
