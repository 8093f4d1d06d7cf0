"""A rebuild's parts, with each table of items cut into blocks of rows."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from .model import Recipe
from .parts import Material, Part, parts
from .tables import ItemTable, TableSpec


def split_parts(recipe: Recipe, blocks: int) -> dict[str, Part]:
    """The blocks come last: being small and even, they fill the gaps that the others leave."""
    tables = _item_tables(recipe)
    whole = {name: part for name, part in parts(recipe).items() if name not in tables}
    return whole | table_blocks(recipe, blocks)


def table_blocks(recipe: Recipe, blocks: int) -> dict[str, Part]:
    return {
        f"{name}:{block}": partial(_block, spec, block, blocks)
        for name, spec in _item_tables(recipe).items()
        for block in range(blocks)
    }


def join_parts(results: Mapping[str, Any], recipe: Recipe, blocks: int) -> dict[str, Any]:
    """From the results of `split_parts` to those of `parts`."""
    joined = dict(results)
    for name in _item_tables(recipe):
        joined[name] = ItemTable.stacked([joined.pop(f"{name}:{n}") for n in range(blocks)])
    return joined


def _item_tables(recipe: Recipe) -> dict[str, TableSpec]:
    return {f"table:{name}": spec for name, spec in recipe.tables.items() if spec.axis == "item"}


def _block(spec: TableSpec, block: int, blocks: int, material: Material) -> ItemTable:
    return ItemTable.of(spec, material.cells, material.recipe.scheme, block=block, blocks=blocks)
