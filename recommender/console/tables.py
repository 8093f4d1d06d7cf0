"""Reading the live build's similarity tables."""

from collections.abc import Iterator

import numpy as np
from django.utils.translation import gettext as _

from ..catalogue import in_chunks, item_keys
from ..errors import InvalidInput
from ..models import Profile
from ..serving.edition import Edition


def require_table(edition: Edition, name: str) -> bool:
    """Whether the table, as built, is one of users."""
    if name not in edition.model.item_tables and name not in edition.model.user_tables:
        raise InvalidInput(_("The live build does not have this table yet. Rebuild first."))
    return name in edition.model.user_tables


def item_neighbours(edition: Edition, name: str, key: str) -> list[tuple[str, float, bool]]:
    """Each neighbour's key and similarity, and whether public shelves may show the pair."""
    column = edition.columns.get(key, edition.model.items)
    if column >= edition.model.items:
        return []
    table = edition.model.item_tables[name]
    row = slice(*table.neighbours.indptr[column : column + 2])
    others, values = table.neighbours.indices[row], table.neighbours.data[row]
    public = table.public[[column]].toarray()[0, others] != 0
    return [
        (edition.keys[others[n]], float(values[n]), bool(public[n]))
        for n in np.lexsort((others, -values))
    ]


def user_neighbours(edition: Edition, name: str, profile_id: int) -> list[tuple[int, float]]:
    """Each neighbour's profile id and similarity."""
    row = edition.row_of(profile_id)
    if row < 0:
        return []
    others, values = edition.model.user_tables[name].row(row)
    order = np.lexsort((others, -values))
    return list(
        zip(edition.snapshot.profiles[others[order]].tolist(), values[order].tolist(), strict=True)
    )


def all_pairs(edition: Edition, name: str) -> Iterator[list[tuple[str, str, float]]]:
    """A row of the table at a time, without items or shoppers deleted since the build."""
    if name in edition.model.item_tables:
        table, keys, alive = (
            edition.model.item_tables[name].neighbours,
            edition.keys,
            {*item_keys()},
        )
        for column, key in enumerate(edition.snapshot.keys):
            row = slice(*table.indptr[column : column + 2])
            pairs = zip(table.indices[row].tolist(), table.data[row].tolist(), strict=True)
            best_first = sorted(pairs, key=lambda pair: -pair[1]) if key in alive else []
            yield [(key, keys[other], value) for other, value in best_first if keys[other] in alive]
        return
    labels = {
        pk: outside_id or f"#{pk}"
        for chunk in in_chunks(edition.snapshot.profiles.tolist())
        for pk, outside_id in Profile.objects.filter(pk__in=chunk).values_list("pk", "outside_id")
    }
    for pk, label in labels.items():
        neighbours = user_neighbours(edition, name, pk)
        yield [(label, labels[other], value) for other, value in neighbours if other in labels]
