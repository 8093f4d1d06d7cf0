"""Following one item through the steps of a shelf, to the one that decided its fate."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from ..catalogue import key_of
from ..engine.prediction import Ratings
from ..engine.ranking import Ask, History
from ..engine.shelves import SHELVES, Pick, fill, left_out
from ..models.steering import Rule
from ..profiles import Who
from ..serving.lists import ask_for
from ..serving.live import current
from ..serving.recommending import recommend
from ..serving.results import Recommendations
from ..serving.shopper import read_history
from ..serving.sides import side_of
from ..serving.stock import Stock
from .inspecting import STATES
from .wording import rule_sentence

#: How far down the ranking to look for the item.
DEPTH = 150

Action = Rule.Action


class Step(NamedTuple):
    name: str
    passed: bool
    text: str


def trace(*, who: Who, shelf: str, item: Any, about: Any = None) -> list[Step]:
    """The steps up to the first that the item fails, or else up to its place on the shelf."""
    steps = []
    for step in _Tracer(who, shelf, item, about).steps():
        steps.append(step)
        if not step.passed:
            break
    return steps


class _Tracer:
    def __init__(self, who: Who, shelf: str, item: Any, about: Any) -> None:
        live, kind = current(), SHELVES[shelf]
        about = about if kind.about_items else None
        self.edition = edition = live.edition.refreshed()
        self.model, self.key = edition.model, key_of(item)
        self.column = edition.columns[self.key]
        self.listed: Recommendations = recommend(who, shelf, item=about)
        self.history: History = read_history(who if kind.for_shopper else None, edition)
        self.steer = live.rulebook.steer(shelf, edition)
        self.rules = [rule for rule, columns in self.steer.rules if self.column in columns]
        self.missing = Stock(edition).missing
        ask = ask_for(shelf, side_of(who, shelf, live).options)
        anchors = edition.columns_of([key_of(about)] if about else [])
        self.ask: Ask = self.steer.applied_to(replace(ask, anchors=anchors, blocked=self.missing))

    def steps(self) -> Iterator[Step]:
        if self.missing[self.column]:
            yield Step(_("Available"), False, _("The shop has withdrawn it."))
        yield Step(_("Available"), True, _("The shop offers it."))
        if self.column in self.ask.anchors:
            yield Step(_("A different item"), False, _("It is the item that the shelf is about."))
        if hides := self._rules(Action.HIDE):
            yield Step(_("Not hidden"), False, _("A rule hides it: %s.") % hides)
        yield Step(_("Not hidden"), True, _("No rule hides it."))
        if SHELVES[self.ask.shelf].for_shopper:
            yield self._unseen()
        if self.ask.min_rating is not None and self.model.ratings is not None:
            yield self._predicted(self.model.ratings)
        shown = next((result for result in self.listed if result.key == self.key), None)
        if shown is None:
            yield from self._outranked()
        elif shown.featured:
            text = _("It is featured at place %(place)d by a rule: %(rule)s.")
            facts = {"place": shown.position, "rule": self._rules(Action.PIN)}
            yield Step(_("On the shelf"), True, text % facts)
        else:
            text = _("It is at place %(place)d. The shopper is told: “%(reason)s”.")
            text %= {"place": shown.position, "reason": shown.reason}
            if moved := self._rules(Action.BOOST, Action.BURY):
                text += " " + _("A rule applies: %s.") % moved
            yield Step(_("On the shelf"), True, text)

    def _rules(self, *actions: str) -> str:
        return "; ".join(rule_sentence(rule) for rule in self.rules if rule.action in actions)

    def _unseen(self) -> Step:
        name, cells = _("New to the shopper"), self.history.cells
        if not left_out(self.model, self.history, replace(self.ask, min_rating=None))[self.column]:
            return Step(name, True, _("Nothing that they did rules it out."))
        state = int(cells.state[cells.item == self.column][0])
        done = [str(deed) for bit, (_mark, deed) in STATES.items() if state & bit]
        text = _("They have already %s.") % _(" and ").join(done)
        return Step(name, False, text if done else _("What they did adds up to a dislike."))

    def _predicted(self, ratings: Ratings) -> Step:
        columns, cutoff = np.array([self.column]), self.ask.min_rating
        stars = ratings.predict(self.history, columns, self.model.recipe.predictor)[0]
        text = _("We predict %(stars).2f stars, and the shelf needs more than %(cutoff)g.")
        passed = not left_out(self.model, self.history, self.ask)[self.column]
        return Step(_("Predicted rating"), passed, text % {"stars": stars, "cutoff": cutoff})

    def _place(self, **changes: Any) -> tuple[int | None, list[Pick]]:
        picks = fill(self.model, self.history, replace(self.ask, **changes))
        return next((n for n, p in enumerate(picks, 1) if p.item == self.column), None), picks

    def _outranked(self) -> Iterator[Step]:
        size, name = self.ask.count, _("Ranked high enough")
        rank, picks = self._place(count=max(DEPTH, size), variety=0, lift=None)
        if rank is None:
            text = _("It is not among the %d best that the shelf found.") % len(picks)
            if len(picks) < DEPTH:
                text = _("Nothing that this shelf looks at points to it, so it has no score.")
            yield Step(name, False, text + self._pin_note())
            return
        # Asked at the shelf's real size too, since a longer list may draw on more candidates.
        if not (self._place(variety=0, lift=None)[0] or self._place(variety=0)[0]):
            text = _("It ranks %(rank)d, and the shelf holds %(size)d.")
            text %= {"rank": rank, "size": size}
            if picks[rank - 1].ranking.source != picks[0].ranking.source:
                text += " " + _("It is only there as a filler: nothing personal points to it.")
            elif rank > size:
                scores = {"own": picks[rank - 1].score, "last": picks[size - 1].score}
                text += " " + _("It scores %(own).3g; the last place scores %(last).3g.") % scores
            yield Step(name, False, text + self._pin_note())
        yield Step(name, True, _("By score alone it ranks %d.") % rank)
        if not self._place(variety=0)[0]:
            buried = self._rules(Action.BURY)
            text = _("A rule buries it: %s.") % buried if buried else _("Boosted items passed it.")
            yield Step(_("Steering"), False, text)
        if not self._place()[0]:
            yield Step(_("Variety"), False, _("Items very like it are already on the shelf."))
        yield Step(_("Room"), False, _("A pinned item pushed it off the end of the shelf."))

    def _pin_note(self) -> str:
        if not self._rules(Action.PIN):
            return ""
        return " " + _(
            "Its pin does not apply here: a pin needs a place on the shelf, a class gets only "
            "one, and no pin shows what a shopper owns or makes a title untrue."
        )
