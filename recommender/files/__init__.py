"""Reads tables as people really save them. Every importer and upload starts here."""

from .archives import open_archive
from .cells import clean_text, safe_cell
from .errors import FileError
from .labels import LabelColumn
from .numbers import NumberColumn
from .options import Limits, ReadOptions
from .sources import Source
from .tables import Chunk, Layout, Table, open_table
from .times import TimeColumn

__all__ = [
    "Chunk",
    "FileError",
    "LabelColumn",
    "Layout",
    "Limits",
    "NumberColumn",
    "ReadOptions",
    "Source",
    "Table",
    "TimeColumn",
    "clean_text",
    "open_archive",
    "open_table",
    "safe_cell",
]
