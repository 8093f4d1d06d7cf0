"""Posters drawn for films that have none: the same film always gets the same one."""

from .design import Design, design_poster

__all__ = ["Design", "design_poster"]
