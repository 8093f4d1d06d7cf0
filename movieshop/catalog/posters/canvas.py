"""Flat SVG shapes on a sheet 200 wide and 300 high. Only numbers and colours go in, never text."""

from collections.abc import Iterable
from math import cos, radians, sin
from random import Random
from typing import NamedTuple

Point = tuple[float, float]


class Palette(NamedTuple):
    sky: str
    mid: str
    accent: str
    ground: str


def polar(x: float, y: float, radius: float, degrees: float) -> Point:
    return x + radius * cos(radians(degrees)), y + radius * sin(radians(degrees))


class Canvas:
    def __init__(self, chance: Random, palette: Palette) -> None:
        self.chance = chance
        self.between = chance.randint
        self.sky, self.mid, self.accent, self.ground = palette
        self.shapes: list[str] = []

    def add(self, shape: str, **attributes: object) -> None:
        pairs = (
            f'{name.replace("_", "-")}="{round(value, 2) if isinstance(value, float) else value}"'
            for name, value in attributes.items()
        )
        self.shapes.append(f"<{shape} {' '.join(pairs)}/>")

    def rect(self, x: float, y: float, w: float, h: float, fill: str, **more: object) -> None:
        self.add("rect", x=x, y=y, width=w, height=h, fill=fill, **more)

    def disc(self, x: float, y: float, radius: float, fill: str, **more: object) -> None:
        self.add("circle", cx=x, cy=y, r=radius, fill=fill, **more)

    def ring(self, x: float, y: float, radius: float, colour: str, width: float) -> None:
        self.disc(x, y, radius, "none", stroke=colour, stroke_width=width)

    def path(self, outline: str, fill: str, **more: object) -> None:
        self.add("path", d=outline, fill=fill, **more)

    def line(self, outline: str, colour: str, width: float, **more: object) -> None:
        self.path(outline, "none", stroke=colour, stroke_width=width, **more)

    def polygon(self, points: Iterable[Point], fill: str, **more: object) -> None:
        self.path("M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in points) + "z", fill, **more)

    def stars(self, colour: str, count: int = 22) -> None:
        dots = (f"M{self.between(4, 196)} {self.between(4, 190)}h0" for _ in range(count))
        self.line("".join(dots), colour, 1.6, stroke_linecap="round")

    def glow(self, x: float, y: float, radius: float) -> None:
        """A sun or a moon, with its halo."""
        for scale in (2.5, 1.9, 1.4):
            self.disc(x, y, radius * scale, self.accent, opacity=0.13)
        self.disc(x, y, radius, self.accent)

    def figure(self, x: float, y: float, colour: str, scale: float = 1) -> None:
        """Someone in a long coat, standing at (x, y)."""
        self.path(
            "M-4 0l1-9h-3l2-14q4-3 8 0l2 14h-3l1 9h-3l-1-9-1 9zM0-25a3.2 3.2 0 1 1 .1 0z",
            colour,
            transform=f"translate({x:.0f} {y:.0f}) scale({scale})",
        )
