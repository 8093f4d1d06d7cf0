"""Loads events in bulk, from files and from QuerySets: all of them or none, and never twice."""

from ..catalogue import in_chunks
from .batches import as_import, clear_abandoned_imports
from .bulk import taking_turns
from .event_file import EventFile, join_events
from .querysets import load_events
from .reading import EventOptions, events_from_rows, read_events
from .storing import Imported, import_events, store_events

__all__ = [
    "EventFile",
    "EventOptions",
    "Imported",
    "as_import",
    "clear_abandoned_imports",
    "events_from_rows",
    "import_events",
    "in_chunks",
    "join_events",
    "load_events",
    "read_events",
    "store_events",
    "taking_turns",
]
