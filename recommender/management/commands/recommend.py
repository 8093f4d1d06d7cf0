from collections.abc import Iterable
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from ...engine.ranking import History
from ...files import safe_cell
from ...importing import read_events
from ...serving.batch import Lister, histories_in
from ...serving.shopper import read_history
from ..base import RecommenderCommand, everyone, id_cell, name_of, shopper_named


class Command(RecommenderCommand):
    help = "Print shoppers' lists as CSV, best first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("users", nargs="*", metavar="USER", help="an imported id or user name")
        parser.add_argument("--all", action="store_true", help="every shopper but guests")
        parser.add_argument(
            "--histories", type=Path, metavar="FILE", help="an event file, of which none is stored"
        )
        parser.add_argument("--shelf", default="for_you")
        parser.add_argument("--algorithm")
        parser.add_argument("--count", type=int, default=10)

    def handle(self, *, users: list[str], histories: Path | None, **options: Any) -> None:
        if [bool(users), options["all"], bool(histories)].count(True) != 1:
            raise CommandError("Give one of: some users, --all, or --histories FILE.")
        lister = Lister(options["shelf"], count=options["count"], algorithm=options["algorithm"])
        edition = lister.edition
        if edition.build is None:
            self.say("No build is live, so these lists are a fallback. Run rebuild_recommender.")
        found: Iterable[tuple[str, History]]
        if histories:
            found = histories_in(read_events(histories), edition)
        else:
            named = [(name, shopper_named(name)) for name in users]
            shoppers = named or ((name_of(profile), profile) for profile in everyone().iterator())
            found = ((name, read_history(who, edition)) for name, who in shoppers)
        self.write_csv(
            ["user", "item", "score", "reason"],
            (
                [id_cell(name), id_cell(entry.key), f"{entry.score:.6g}", safe_cell(entry.reason)]
                for name, history in found
                for entry in lister.list_for(history)
            ),
        )
