"""Choosing a poster's picture, colours and lettering."""

from dataclasses import dataclass
from functools import lru_cache
from math import sqrt
from random import Random

from django.utils.safestring import SafeString, mark_safe

from . import emblems
from .canvas import Canvas
from .styles import ANY, STYLES

#: The stylesheet has a class for each size, in hundredths of the poster's width.
SIZES = (19, 16, 14, 12, 10, 8, 7, 6, 5)
#: The width of a letter in each face, as a share of its size, on the generous side.
LETTER_WIDTHS = {"block": 0.52, "serif": 0.62, "wide": 1.02, "round": 0.64}
TITLE_WIDTH, TITLE_HEIGHT = 86, 29


@dataclass(frozen=True)
class Design:
    #: SVG shapes. The title is not among them: the page sets it as ordinary, escaped text.
    art: SafeString
    classes: str


@lru_cache(maxsize=4096)
def design_poster(*, seed: str, title: str, genres: str) -> Design:
    chance = Random(seed)
    own = genres.lower().replace("science fiction", "sci-fi").split(", ")
    style = next((style for genre, style in STYLES.items() if genre in own), ANY)
    motif, face = chance.choice(style.motifs), chance.choice(style.faces)
    canvas = Canvas(chance, chance.choice(style.palettes))
    motif(canvas)

    is_emblem = motif.__module__ == emblems.__name__
    on_top = is_emblem and chance.random() < 0.5
    behind_title = canvas.sky if is_emblem else canvas.ground
    art = (
        f'<rect width="200" height="300" fill="{canvas.sky}"/>'
        f'<g transform="translate(0 {88 if on_top else 0})">{"".join(canvas.shapes)}</g>'
    )
    classes = (
        f"face-{face} size-{_title_size(title, face)} "
        f"ink-{'dark' if _is_light(behind_title) else 'light'} at-{'top' if on_top else 'foot'}"
    )
    return Design(mark_safe(art), classes)


def _title_size(title: str, face: str) -> int:
    letter = LETTER_WIDTHS[face]
    longest = max(map(len, title.split()), default=1)
    fits_a_line = TITLE_WIDTH / (longest * letter)
    # Wrapped lines are, as a rule, about four fifths full.
    fits_the_box = sqrt(0.8 * TITLE_WIDTH * TITLE_HEIGHT / (max(len(title), 1) * letter))
    return next((size for size in SIZES if size <= min(fits_a_line, fits_the_box)), SIZES[-1])


def _is_light(colour: str) -> bool:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.299 * red + 0.587 * green + 0.114 * blue > 140
