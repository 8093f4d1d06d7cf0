"""Signals that a host may listen to."""

from django.dispatch import Signal

#: A build went live. Argument: `build`.
build_published = Signal()

#: A list was computed. Argument: `recommendations`. Receivers must not write to the database.
list_served = Signal()
