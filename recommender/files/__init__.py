"""Reads tables as people really save them. Every importer and upload starts here."""

from .archives import open_archive
from .cells import clean_text, keyword, safe_cell
from .errors import FileError, quoted
from .labels import LabelColumn
from .numbers import NumberColumn
from .options import Limits, ReadOptions
from .sources import Source
from .layouts import Layout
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
    "open_archive",
    "open_table",
    "safe_cell",
    "quoted",
    "keyword",
]
