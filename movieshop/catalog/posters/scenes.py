"""Landscapes. Each ends in plain ground below y = 205, where the title goes."""

from .canvas import Canvas, polar


def _land(c: Canvas, top: int, bottom: int, step: int, colour: str, **more: object) -> None:
    peaks = [
        (x + c.between(-step // 4, step // 4), (top if i % 2 else bottom) + c.between(-9, 9))
        for i, x in enumerate(range(-step - c.between(0, step), 200 + 2 * step, step))
    ]
    c.polygon([(-60, 300), *peaks, (260, 300)], colour, **more)


def _hill(c: Canvas, y: int, colour: str, **more: object) -> None:
    bend = c.chance.choice([-1, 1]) * c.between(18, 34)
    c.path(f"M0 {y}C70 {y - bend} 130 {y + bend} 200 {y}V300H0z", colour, **more)


def mountains(c: Canvas) -> None:
    c.glow(c.between(50, 150), c.between(58, 85), c.between(20, 32))
    _land(c, 92, 135, 44, c.mid, opacity=0.55)
    _land(c, 128, 165, 34, c.mid)
    _land(c, 176, 194, 26, c.ground)


def skyline(c: Canvas) -> None:
    c.glow(c.between(45, 155), c.between(50, 80), c.between(22, 36))
    for colour, highest, lowest in ((c.mid, 70, 140), (c.ground, 112, 180)):
        x, blocks, windows = -c.between(0, 12), "", ""
        while x < 200:
            width, top = c.between(16, 30), c.between(highest, lowest)
            blocks += f"M{x} {top}h{width + 1}V300H{x}z"
            for y in range(top + 7, 190, 11):
                if c.chance.random() < 0.5:
                    windows += f"M{x + c.between(3, width - 6)} {y}h3v5h-3z"
            x += width
        c.path(blocks, colour)
    c.path(windows, c.accent)


def sea(c: Canvas) -> None:
    c.glow(c.between(60, 140), c.between(85, 115), c.between(30, 44))
    x = c.between(40, 150)
    c.path(f"M{x} 88v34h-20zM{x + 3} 98v24h14zM{x - 22} 125h42l-8 10h-27z", c.ground)
    for y, colour, opacity in ((134, c.mid, 0.8), (152, c.mid, 1), (170, c.ground, 0.5)):
        c.path(f"M{-c.between(0, 49)} {y}{'q25 16 50 0' * 5}V300H0z", colour, opacity=opacity)
    c.path(f"M{-c.between(0, 49)} 190{'q25 16 50 0' * 5}V300H0z", c.ground)


def desert(c: Canvas) -> None:
    c.glow(c.between(70, 130), c.between(95, 125), c.between(38, 52))
    for x in (c.between(-25, 5), c.between(125, 155)):
        top, width = c.between(105, 140), c.between(22, 40)
        c.path(f"M{x - 22} 195l30-35V{top}h{width}l3 14h7V160l34 35z", c.mid)
    c.rect(0, 192, 200, 108, c.ground)
    c.figure(c.between(85, 115), 193, c.ground, 1.5)


def forest(c: Canvas) -> None:
    c.stars(c.accent, 14)
    c.glow(c.between(55, 145), c.between(55, 80), c.between(22, 34))
    fir = "l10 26h-5l11 24h-6l14 60h-48l14-60h-6l11-24h-5z"
    for colour, highest in ((c.mid, 88), (c.ground, 122)):
        trees = "".join(
            f"M{x} {c.between(highest, highest + 42)}{fir}"
            for x in range(-c.between(0, 20), 220, 29)
        )
        c.path(trees, colour)
    c.rect(0, 198, 200, 102, c.ground)


def house(c: Canvas) -> None:
    x = c.between(75, 125)
    c.glow(x + c.between(-14, 14), 100, c.between(46, 58))
    _hill(c, 168, c.mid)
    c.path(f"M{x - 30} 190v-52h-5l20-22 12 13v-22h-4l17-30 17 30h-4v83z", c.ground)
    c.path(f"M{x + 6} 114h8v13h-8zM{x - 20} 144h8v12h-8z", c.accent)
    c.path(f"M-20 215Q{x} 135 220 215V300H-20z", c.ground)


def castle(c: Canvas) -> None:
    x = c.between(80, 120)
    c.stars(c.accent)
    c.glow(x + c.between(-30, 30), 88, c.between(30, 42))
    _hill(c, 160, c.mid)
    for offset in (-38, -20, 0, 20, 38):
        top = 82 + abs(offset) + c.between(0, 22)
        c.path(f"M{x + offset - 8} 200V{top}h-3l11-28 11 28h-3V200z", c.ground)
        c.rect(x + offset - 2, top + 8, 4, 8, c.accent, rx=2)
    c.rect(x - 40, 160, 80, 40, c.ground)
    _hill(c, 190, c.ground)


def road(c: Canvas) -> None:
    x = c.between(70, 130)
    c.disc(x, 112, c.between(48, 62), c.accent)
    for y, height in ((88, 2), (100, 3), (112, 4), (124, 5)):
        c.rect(0, y, 200, height, c.sky)
    c.rect(0, 136, 200, 164, c.mid)
    c.polygon([(x - 2, 136), (x + 2, 136), (205, 200), (205, 300), (-5, 300), (-5, 200)], c.ground)
    c.line(f"M{x} 139L100 198", c.accent, 2, stroke_dasharray="3 4 7 6 12 8 20")


def searchlights(c: Canvas) -> None:
    for x in (c.between(10, 50), c.between(80, 120), c.between(150, 190)):
        angle = c.between(-120, -60)
        beam = [(x, 200), polar(x, 200, 280, angle - 6), polar(x, 200, 280, angle + 6)]
        c.polygon(beam, c.accent, opacity=0.5)
    for y in (42, 76, 110):
        wings = "l2 7 15 4v3l-15-1-1 9 5 2v2h-12v-2l5-2-1-9-15 1v-3l15-4z"
        c.path(f"M{c.between(35, 165)} {y}{wings}", c.ground)
    _land(c, 164, 178, 30, c.mid)
    _land(c, 188, 194, 22, c.ground)


def balloons(c: Canvas) -> None:
    _hill(c, 168, c.mid)
    for x in c.chance.sample(range(28, 180, 24), 5):
        y, radius = c.between(36, 112), c.between(14, 26)
        c.line(f"M{x} {y + radius}q-8 22 0 44t0 30", c.ground, 0.8)
        c.disc(x, y, radius, c.chance.choice([c.accent, c.accent, c.mid, c.ground]), opacity=0.92)
    _hill(c, 192, c.ground)


def meadow(c: Canvas) -> None:
    x = c.between(70, 130)
    c.glow(x, c.between(105, 130), c.between(36, 50))
    _hill(c, 150, c.mid, opacity=0.6)
    _hill(c, 170, c.mid)
    c.path(f"M-20 212Q{x} 160 220 212V300H-20z", c.ground)
    for offset in (-8, 8)[: c.between(1, 2)]:
        c.figure(x + offset, 189, c.ground, 1.7)


def doorway(c: Canvas) -> None:
    x, width = c.between(70, 130), c.between(22, 30)
    c.rect(0, 0, 200, 300, c.ground)
    for spread, colour, opacity in ((26, c.mid, 0.25), (13, c.mid, 0.5), (0, c.accent, 1)):
        r = width + spread
        c.path(f"M{x - r} 156V78a{r} {r} 0 0 1 {2 * r} 0V156z", colour, opacity=opacity)
    c.polygon([(x - width, 156), (x + width, 156), (x + 80, 196), (x - 80, 196)], c.mid)
    c.polygon([(x - 7, 156), (x + 7, 156), (x + 22, 197), (x - 12, 197)], c.ground)
    c.figure(x, 157, c.ground, 2)


def stairs(c: Canvas) -> None:
    c.glow(c.between(45, 80), c.between(55, 80), c.between(22, 32))
    c.path(f"M-20 196{'h22v-19' * 10}V300H-20z", c.mid)
    c.path(f"M0 204{'h25v-12' * 8}V300H0z", c.ground)
    step = c.between(2, 5)
    c.figure(25 * step + 12, 204 - 12 * step, c.ground, 1.6)


def starburst(c: Canvas) -> None:
    x, y, rays = c.between(70, 130), c.between(85, 115), c.chance.choice([10, 12, 15])
    for angle in range(0, 360, 360 // rays):
        ray = [(x, y), polar(x, y, 300, angle), polar(x, y, 300, angle + 180 / rays)]
        c.polygon(ray, c.accent, opacity=0.22)
    c.disc(x, y, 66, c.mid)
    points = c.chance.choice([5, 9, 12])
    inner = 24 if points == 5 else 36
    corners = range(2 * points)
    c.polygon((polar(x, y, (56, inner)[i % 2], i * 180 / points - 90) for i in corners), c.accent)
    tilt = c.between(-12, 12)
    c.polygon([(0, 192 + tilt), (200, 192 - tilt), (200, 300), (0, 300)], c.ground)


def monolith(c: Canvas) -> None:
    x, width, top = c.between(85, 115), c.between(16, 26), c.between(48, 70)
    c.stars(c.accent)
    c.glow(x, top, c.between(16, 24))
    c.rect(0, 168, 200, 132, c.mid)
    c.line("".join(f"M{100 + 12 * i} 168l{16 * i} 34" for i in range(-8, 9)), c.accent, 0.6)
    c.line("M0 168h200M0 175h200M0 185h200", c.accent, 0.6)
    c.rect(x - width, top, 2 * width, 200 - top, c.ground)
    c.rect(0, 198, 200, 102, c.ground)
    c.figure(x + c.chance.choice([-55, 55]), 199, c.ground, 1.1)


def visitors(c: Canvas) -> None:
    x, y = c.between(75, 125), c.between(48, 66)
    c.stars(c.accent)
    _land(c, 150, 172, 36, c.mid)
    c.polygon([(x - 12, y), (x + 12, y), (x + 46, 200), (x - 46, 200)], c.accent, opacity=0.6)
    c.disc(x, y - 10, 17, c.accent)
    c.add("ellipse", cx=x, cy=y, rx=54, ry=12, fill=c.ground)
    c.line(f"M{x - 36} {y}h73", c.accent, 4, stroke_dasharray="0 12", stroke_linecap="round")
    c.rect(0, 194, 200, 106, c.ground)
    c.figure(x, 195, c.ground, 1.3)


def tree(c: Canvas) -> None:
    x = c.between(75, 125)
    _hill(c, 172, c.mid, opacity=0.5)
    for colour in (c.mid, c.mid, c.mid, c.mid, c.accent, c.mid, c.accent, c.accent):
        crown = polar(x, 88, c.between(16, 38), c.between(150, 390))
        c.disc(*crown, c.between(22, 32), colour, opacity=0.85)
    c.line(f"M{x} 200V70m0 66l-26-34m26 18l24-30", c.ground, 5, stroke_linecap="round")
    c.path(f"M-20 212Q{x} 165 220 212V300H-20z", c.ground)


def lighthouse(c: Canvas) -> None:
    x = c.chance.choice([c.between(50, 70), c.between(130, 150)])
    for side in (-1, 1):
        far = x + side * 200
        c.polygon(
            [(x, 66), (far, 66 - side * 20 - 30), (far, 96 - side * 20)], c.accent, opacity=0.6
        )
    c.path(f"M0 172{'q12.5 9 25 0' * 8}V300H0z", c.mid)
    c.path(f"M{x - 16} 190l7-112h-4v-5h5V58l8-9 8 9v15h5v5h-4l7 112z", c.ground)
    c.rect(x - 5, 60, 10, 11, c.accent)
    c.path(f"M{x - 90} 202l40-14 22-16h56l22 16 40 14z", c.ground)
    c.rect(0, 200, 200, 100, c.ground)


def flock(c: Canvas) -> None:
    c.disc(c.between(70, 130), c.between(85, 110), c.between(50, 64), c.accent)
    for _ in range(c.between(5, 8)):
        place = f"translate({c.between(24, 176)} {c.between(30, 140)}) rotate({c.between(-25, 25)})"
        size = f"scale({c.between(6, 15) / 10})"
        c.path("M-16-4q10-5 16 3 6-8 16-3Q6-5 0 4-6-5-16-4z", c.ground, transform=f"{place} {size}")
    _land(c, 166, 180, 50, c.mid)
    _hill(c, 194, c.ground)


def lamplight(c: Canvas) -> None:
    x = c.between(88, 122)
    c.polygon([(x - 6, 46), (x + 6, 46), (x + 62, 198), (x - 62, 198)], c.accent, opacity=0.85)
    rain = (f"M{c.between(0, 205)} {c.between(0, 180)}l-4 14" for _ in range(40))
    c.line("".join(rain), c.mid, 1)
    c.line(f"M{x - 68} 200V56q0-28 34-28t34 12", c.ground, 4)
    c.path(f"M{x - 14} 49a14 12 0 0 1 28 0z", c.ground)
    c.rect(0, 194, 200, 106, c.ground)
    c.figure(x + c.between(-12, 12), 195, c.ground, 2.2)
