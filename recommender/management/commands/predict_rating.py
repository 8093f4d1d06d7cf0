from typing import Any

from django.core.management.base import CommandError, CommandParser

from ...models.tuning import Measure, Tuning
from ...serving.ratings import predict_rating
from ..base import RecommenderCommand, item_named, shopper_named


class Command(RecommenderCommand):
    help = "Print the rating that a shopper would give an item."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", help="an imported id or user name")
        parser.add_argument("item")
        parser.add_argument("--algorithm", choices=Tuning.Predictor.values)
        parser.add_argument("--measure", choices=Measure.values)
        parser.add_argument("--neighbours", type=int, metavar="K")

    def handle(self, *, user: str, item: str, **options: Any) -> None:
        if options["neighbours"] is not None and options["neighbours"] < 1:
            raise CommandError("--neighbours must be 1 or more.")
        chosen = {name: options[name] for name in ("algorithm", "measure", "neighbours")}
        rating = predict_rating(shopper_named(user), item_named(item), **chosen)
        if rating is None:
            raise CommandError(
                f"There is nothing to go by: {user} has rated nothing, or the live build holds "
                "no ratings. After an import, run rebuild_recommender."
            )
        self.stdout.write(f"{rating:.2f}")
