"""Can I steer it?"""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone

from ...console import wording
from ...models import Shelf
from ...models.screens import Steering
from ...models.steering import Experiment, Rule
from ..steering import options_of
from .screen import Screen


@admin.register(Steering)
class SteeringAdmin(Screen):
    def show(self, request: HttpRequest) -> Any:
        rules = Rule.objects.exclude(ends__lte=timezone.now())
        tests = {test.shelf_id: test for test in Experiment.objects.all() if test.is_running}
        return self.page(
            request,
            "steering",
            rules=[
                {
                    "rule": rule,
                    "what": wording.rule_sentence(rule),
                    "where": wording.rule_shelf(rule),
                    "state": wording.rule_state(rule),
                }
                for rule in rules.select_related("item", "item_class", "shelf")[:100]
            ],
            shelves=[
                (
                    shelf,
                    wording.shelf_title(shelf.name),
                    options_of(shelf.name),
                    tests.get(shelf.pk),
                )
                for shelf in Shelf.objects.select_related("table")
            ],
        )
