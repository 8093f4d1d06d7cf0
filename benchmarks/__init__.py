"""Measurements on public data sets. `make bench` runs the speed table."""
