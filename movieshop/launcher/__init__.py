"""The `movieshop` command."""
