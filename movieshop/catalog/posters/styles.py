"""Which pictures, colours and lettering suit which genre."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import emblems as e
from . import scenes as s
from .canvas import Canvas, Palette

Motif = Callable[[Canvas], None]


def _palettes(*rows: str) -> list[Palette]:
    return [Palette(*(f"#{colour}" for colour in row.split())) for row in rows]


NIGHT = _palettes(
    "14284b 2f5d9b f6d78b 090f1f",
    "0f3b43 1f7a78 e8f3c8 06191d",
    "2c1a52 7b3fa3 ffb27a 120a26",
    "1b2440 c2456b ffd9a8 0b0f1e",
    "0d2b22 2e7d4f c9f58a 05130f",
    "1a2f5e 3aa0c8 f2f7ff 0a1330",
)
DREAD = _palettes(
    "8f1616 4a0b0e f4dfc0 120607",
    "1c1c20 a31d1d efe6d6 08080a",
    "23302e 4f6a5c dfe6b8 0a0f0e",
    "e9e1d0 b3261e e8a33d 171313",
    "2b1230 7a1f4b ff7a45 100612",
    "b5301c 701510 ffc857 160a08",
)
DUSK = _palettes(
    "ee8a3c b8432b ffe6a7 2b1416",
    "f3c667 d2692e fff4d6 3a1d14",
    "a83848 6b2447 ffc48a 22102a",
    "f2dcb3 3f8a8c e4572e 14303a",
    "1f6670 13454f ffb347 0b2027",
    "f0b49a b0586a fff1d0 35203c",
)
BRIGHT = _palettes(
    "ffd23f ee6c4d fffaf0 1f2a56",
    "7fd1e0 2a8fbd ffe066 16325c",
    "ff9f9a e84a5f fff3c9 40204a",
    "b7e4a8 3fa66b ffd449 14453d",
    "fdf0d5 f2545b ffb627 1b4f72",
    "2552c4 6f9bff ffd94a 101c4e",
    "c62f35 ff8b6a ffe9b0 38121f",
    "cdb8f5 8a63d9 ffe27a 2b1b5a",
)
TENDER = _palettes(
    "f9dcd2 e58a8a c8324f 4a1730",
    "7a1f3d c9506b ffd6c2 2e0c1c",
    "fbe8c8 f0a06b d9485f 3d2645",
    "cfe3e8 7fa8c0 f0776c 22335a",
    "44306b b06ab3 ffd0b0 1d1436",
)
QUIET = _palettes(
    "ece3d0 8ba192 d1603d 23312f",
    "d8e0e3 6f8ea3 e9a23b 1c2a3a",
    "2f4550 58808a f4d6a0 141f26",
    "e6cfa7 a87b4f b5372b 2a211c",
    "3d3a2c 8a8450 f3e3ad 191811",
    "efe9e0 b9a9c4 cf5c46 2f2840",
)


class Style(NamedTuple):
    motifs: Sequence[Motif]
    palettes: Sequence[Palette]
    faces: Sequence[str]


_PLAYFUL = Style(
    [s.balloons, s.castle, s.sea, s.meadow, s.starburst, s.tree, e.rainbow, e.kite, e.flower],
    BRIGHT,
    ["round", "serif"],
)
_MUSICAL = Style([e.record, e.bars, s.starburst, s.lamplight], BRIGHT + NIGHT, ["serif", "block"])
_SHADOWY = Style(
    [s.skyline, s.doorway, s.lamplight, s.road, e.blinds, e.target, e.keyhole, e.fingerprint],
    DREAD + NIGHT + QUIET[:3],
    ["block", "block", "serif"],
)
_PUZZLING = Style(
    [e.vortex, e.eye, e.keyhole, e.blinds, e.fingerprint, s.stairs, s.doorway, s.lighthouse],
    DREAD + NIGHT,
    ["block", "wide"],
)
_SPACE = [e.planet, e.planet, e.eclipse, e.vortex, e.rocket, e.signal]
_LANDSCAPES = [s.meadow, s.sea, s.stairs, s.skyline, s.road, s.tree, s.flock, s.lighthouse]
ANY = Style(
    [*_LANDSCAPES, s.doorway, s.lamplight, e.window, e.pair, e.rainbow, e.tiles],
    QUIET + DUSK,
    ["serif", "serif", "wide", "block"],
)

#: The most telling genres come first: a film takes the style of the first that it has.
STYLES = {
    "western": Style([s.desert, s.desert, s.mountains, s.flock], DUSK, ["block", "serif"]),
    "animation": _PLAYFUL._replace(palettes=BRIGHT + NIGHT[:3]),
    "horror": Style(
        [s.house, s.forest, s.doorway, s.flock, e.eye, e.slashes, e.keyhole],
        DREAD,
        ["serif", "block"],
    ),
    "superhero": Style([e.bolt, s.skyline, s.starburst], NIGHT + DUSK, ["block"]),
    "sci-fi": Style(
        [*_SPACE, s.monolith, s.visitors, s.skyline, s.road, s.desert],
        NIGHT + DUSK[3:5] + DREAD[1:3],
        ["wide", "wide", "block"],
    ),
    "war": Style([s.searchlights, s.searchlights, s.flock, s.mountains], QUIET + DUSK, ["block"]),
    "musical": _MUSICAL,
    "music": _MUSICAL,
    "film-noir": _SHADOWY,
    "fantasy": Style(
        [s.castle, s.forest, s.mountains, s.doorway, s.tree, e.eclipse], NIGHT + DUSK, ["serif"]
    ),
    "children": _PLAYFUL,
    "family": _PLAYFUL,
    "crime": _SHADOWY,
    "mystery": _PUZZLING,
    "action": Style(
        [e.slashes, e.target, e.bolt, s.starburst, s.road, s.mountains], DUSK + DREAD, ["block"]
    ),
    "thriller": _PUZZLING,
    "romance": Style(
        [e.heart, e.pair, e.window, e.flower, s.meadow, s.sea, s.skyline, s.tree],
        TENDER + DUSK[2:],
        ["serif"],
    ),
    "adventure": Style(
        [s.mountains, s.sea, s.desert, s.forest, s.lighthouse], DUSK + BRIGHT, ["block", "serif"]
    ),
    "comedy": Style(
        [e.grin, e.tiles, e.rainbow, e.bars, e.kite, s.starburst, s.balloons, s.skyline],
        BRIGHT,
        ["round", "block"],
    ),
}
