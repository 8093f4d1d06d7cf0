"""Reads tables as people really save them. Every importer and upload starts here."""

from .archives import open_archive
from .cells import clean_text, keyword, safe_cell
from .errors import FileError, quoted
from .labels import LabelColumn
from .layouts import Layout
from .numbers import NumberColumn
from .options import Limits, ReadOptions
from .sources import Source
from .tables import Chunk, Table, open_table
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
    "keyword",
    "open_archive",
    "open_table",
    "quoted",
    "safe_cell",
]
