"""The operators' rules, as arrays that a request applies without a query."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Q
from django.utils import timezone

from ..engine.ranking import Ask
from ..models import ItemClass
from ..models.steering import Rule
from .edition import Edition

Action = Rule.Action


@dataclass(frozen=True)
class Steer:
    """The rules in force on one shelf, each with the columns of its items."""

    rules: tuple[tuple[Rule, np.ndarray], ...] = ()
    hidden: np.ndarray | None = None
    lift: np.ndarray | None = None
    #: Each pin's position, and the items that may take it, the most popular first.
    pins: tuple[tuple[int, np.ndarray], ...] = ()

    def applied_to(self, ask: Ask) -> Ask:
        if not self.rules:
            return ask
        blocked = ask.blocked
        if self.hidden is not None:
            blocked = self.hidden if blocked is None else blocked | self.hidden
        return replace(ask, blocked=blocked, lift=self.lift)


UNSTEERED = Steer()


class Rulebook:
    """Every rule that has not ended. It remembers its last answer for each shelf."""

    def __init__(self) -> None:
        open_ = Rule.objects.filter(Q(ends=None) | Q(ends__gt=timezone.now()))
        self._rules = list(open_.select_related("item", "item_class", "shelf"))
        self._keys = {rule.pk: _keys_of(rule) for rule in self._rules}
        self._last: dict[str, tuple[Edition, list[Rule], Steer]] = {}

    def steer(self, shelf: str, edition: Edition) -> Steer:
        if not self._rules:
            return UNSTEERED
        now = timezone.now()
        rules = [
            rule
            for rule in self._rules
            if (rule.shelf is None or rule.shelf.name == shelf) and rule.applies_at(now)
        ]
        last = self._last.get(shelf)
        if last is None or last[0] is not edition or last[1] != rules:
            last = self._last[shelf] = edition, rules, self._compile(rules, edition)
        return last[2]

    def _compile(self, rules: list[Rule], edition: Edition) -> Steer:
        size, pins = len(edition.keys), []
        hidden, lift, popular = np.zeros(size, bool), np.ones(size), np.zeros(size)
        popular[: edition.model.items] = edition.model.popularity.popular
        covered = tuple((rule, self._columns(rule, edition)) for rule in rules)
        for rule, columns in covered:
            if rule.action == Action.HIDE:
                hidden[columns] = True
            elif rule.action != Action.PIN:
                lift[columns] *= rule.strength if rule.action == Action.BOOST else 0
            else:
                pins.append((rule.position, columns[np.argsort(-popular[columns], kind="stable")]))
        pins.sort(key=lambda pin: pin[0])
        return Steer(
            covered, hidden if hidden.any() else None, lift if (lift != 1).any() else None, (*pins,)
        )

    def _columns(self, rule: Rule, edition: Edition) -> np.ndarray:
        columns = edition.columns_of(self._keys[rule.pk])
        if rule.item_class is None:
            return columns
        return np.union1d(columns, np.fromiter(_newer_members(rule.item_class, edition), np.int32))


def _keys_of(rule: Rule) -> list[str]:
    if rule.item_class:
        return list(rule.item_class.items.values_list("key", flat=True))
    return [rule.item.key] if rule.item else []


def _newer_members(item_class: ItemClass, edition: Edition) -> Iterable[int]:
    """The table of classes is as old as the build, but a new horror film is horror already."""
    features, built = edition.model.content.features, edition.model.items
    newer = features.has[built:].tocoo()
    name = item_class.source, item_class.name
    wanted = [feature for feature in np.unique(newer.col) if features.name(feature) == name]
    return built + newer.row[np.isin(newer.col, wanted)]
