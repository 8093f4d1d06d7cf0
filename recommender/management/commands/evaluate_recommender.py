import json
from typing import Any

from django.core.management.base import CommandError, CommandParser

from ...building.loading import load_ingredients
from ...engine.algorithms import ALGORITHMS
from ...engine.evaluation import evaluate
from ..base import RecommenderCommand

COLUMNS = {
    "precision": "precision",
    "recall": "recall",
    "ndcg": "NDCG",
    "ndcg_short": "NDCG, short",
    "ndcg_long": "NDCG, long",
    "coverage": "coverage",
    "novelty": "novelty",
    "popularity_bias": "pop. bias",
    "rmse": "RMSE",
}


class Command(RecommenderCommand):
    help = "Score each algorithm on the latest events, having learnt only from those before."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true")

    def handle(self, **options: Any) -> None:
        ingredients = load_ingredients()
        scores = evaluate(
            ingredients.log,
            ingredients.recipe,
            algorithms=list(ALGORITHMS),
            thorough=True,
            progress=lambda done, step: self.say(f"{done:4.0%} {step}"),
        )
        if not scores:
            raise CommandError("There are too few events to hold any out and learn from the rest.")
        if options["json"]:
            self.stdout.write(json.dumps(scores, indent=2))
            return
        rows = [["algorithm", *COLUMNS.values()]]
        for name, found in scores["algorithms"].items():
            figures = found | {"rmse": scores["rmse"].get(name)}
            rows.append([name, *(_figure(figures[column]) for column in COLUMNS)])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for row in rows:
            self.stdout.write("  ".join(map(str.ljust, row, widths)).rstrip())
        how = "the latest events" if scores["split"] == "time" else "likes hidden at random"
        self.stdout.write(
            f"\nTop 10 of the whole catalogue, on {how}: {scores['cases']:,} cases from "
            f"{scores['shoppers']:,} shoppers. ± is a standard error by shopper. A short history "
            "has up to 10 items."
        )
        if new := scores["new_items"]:
            self.stdout.write(
                f"New items ({new['items']:,}, with all their events hidden, ranked by features): "
                f"NDCG {_figure(new['ndcg'])}, recall {_figure(new['recall'])}; "
                f"recall by chance {_figure(new['chance']['recall'])}."
            )


def _figure(value: Any) -> str:
    if isinstance(value, dict):
        return f"{value['mean']:.3f} ±{value['error']:.3f}"
    return "-" if value is None else f"{value:.3f}"
