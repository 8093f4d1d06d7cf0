from typing import Any

from django.core.management.base import CommandParser

from ...engine.shelves import SHELVES
from ...serving.recommending import recommend
from ..base import RecommenderCommand, id_cell, item_named


class Command(RecommenderCommand):
    help = "Print the items that go with an item as CSV, best first."

    def add_arguments(self, parser: CommandParser) -> None:
        shelves = [name for name, kind in SHELVES.items() if kind.about_items]
        parser.add_argument("item")
        parser.add_argument("--shelf", default="similar", choices=shelves)
        parser.add_argument("--count", type=int, default=10)

    def handle(self, *, item: str, shelf: str, count: int, **options: Any) -> None:
        listed = recommend(None, shelf, item=item_named(item), count=count)
        self.say(listed.title if listed else f"{listed.title}: nothing yet.")
        self.write_csv(["item", "score"], ([id_cell(r.key), f"{r.score:.6g}"] for r in listed))
