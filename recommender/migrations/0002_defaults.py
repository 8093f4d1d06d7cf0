"""The nine behaviours, the standard tables and the eleven shelves."""

from typing import Any

from django.db import migrations

BEHAVIOURS = [
    ("rating", "rating", 2.0),
    ("vote", "vote", 1.5),
    ("share", "flag", 1.0),
    ("bookmark", "flag", 0.8),
    ("tag", "text", 0.6),
    ("comment", "text", 0.8),
    ("view", "count", 0.3),
    ("dwell", "seconds", 0.3),
    ("purchase", "purchase", 1.2),
]
# Name, axis, behaviour, minimum overlap, shrinkage.
TABLES = [
    ("overall", "item", None, 1, 10),
    ("purchases", "item", "purchase", 3, 10),
    ("views", "item", "view", 3, 10),
    ("shoppers", "user", None, 1, 10),
]
# Name, algorithm, table.
SHELVES = [
    ("for_you", "blend", None),
    ("because_you_liked", "item", "overall"),
    ("people_like_you", "user", "shoppers"),
    ("new_for_you", "content", None),
    ("likely_to_buy", "blend", None),
    ("also_bought", "", "purchases"),
    ("also_viewed", "", "views"),
    ("similar", "", "overall"),
    ("with_basket", "", "purchases"),
    ("trending", "", None),
    ("top_rated", "", None),
]


def create_defaults(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("recommender", model).objects.using(schema_editor.connection.alias)

    behaviours: dict[str | None, Any] = {
        name: rows("Behaviour").create(name=name, kind=kind, weight=weight)
        for name, kind, weight in BEHAVIOURS
    }
    tables: dict[str | None, Any] = {
        name: rows("SimilarityTable").create(
            name=name,
            axis=axis,
            behaviour=behaviours.get(behaviour),
            min_overlap=min_overlap,
            shrinkage=shrinkage,
        )
        for name, axis, behaviour, min_overlap, shrinkage in TABLES
    }
    for name, algorithm, table in SHELVES:
        rows("Shelf").create(name=name, algorithm=algorithm, table=tables.get(table))
    rows("Tuning").create()
    rows("State").create()


class Migration(migrations.Migration):
    dependencies = [("recommender", "0001_initial")]
    operations = [migrations.RunPython(create_defaults)]
