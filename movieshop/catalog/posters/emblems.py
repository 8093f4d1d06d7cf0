"""Devices on a plain sheet. Each keeps within y = 205, and the title goes above or below."""

from .canvas import Canvas, polar


def planet(c: Canvas) -> None:
    x, y, r = c.between(85, 115), c.between(95, 115), c.between(40, 52)
    tilt = f"rotate({c.between(-32, 32)} {x} {y})"
    c.stars(c.accent, 34)
    c.line(f"M{x - 88} {y}a88 20 0 0 1 176 0", c.accent, 4, transform=tilt)
    c.disc(x, y, r, c.mid)
    shade = f"M{x} {y - r}a{r} {r} 0 0 1 0 {2 * r}a{r // 2} {r} 0 0 0 0 {-2 * r}"
    c.path(shade, c.ground, opacity=0.45, transform=tilt)
    c.line(f"M{x - 88} {y}a88 20 0 0 0 176 0", c.accent, 4, transform=tilt)
    c.disc(c.between(25, 175), c.between(22, 40), c.between(4, 8), c.accent)


def eclipse(c: Canvas) -> None:
    r = c.between(46, 58)
    c.stars(c.mid, 30)
    for spread in (34, 22, 11):
        c.disc(100, 108, r + spread, c.mid, opacity=0.3)
    c.disc(100, 108, r, c.accent)
    c.disc(*polar(100, 108, c.between(4, 12), c.between(0, 359)), r - 3, c.ground)


def vortex(c: Canvas) -> None:
    angle, turn = c.between(0, 359), c.between(25, 60)
    x, y = 100.0, 108.0
    for i, radius in enumerate(range(84, 10, -9)):
        c.disc(x, y, radius, (c.accent, c.ground, c.mid, c.ground)[i % 4])
        x, y = polar(x, y, 5, angle + i * turn)
    c.disc(x, y, 6, c.accent)


def eye(c: Canvas) -> None:
    lashes = (
        "M{:.0f} {:.0f}L{:.0f} {:.0f}".format(*polar(100, 110, 56, a), *polar(100, 110, 86, a))
        for a in range(0, 360, c.chance.choice([10, 15, 20]))
    )
    c.line("".join(lashes), c.mid, 2.5)
    c.path("M14 110q86-88 172 0-86 88-172 0", c.accent)
    x = c.between(84, 116)
    c.disc(x, 110, 33, c.mid)
    c.disc(x, 110, c.between(14, 21), c.ground)
    c.disc(x + 11, 99, 5, c.accent)


def keyhole(c: Canvas) -> None:
    for scale, colour, opacity in ((1.42, c.mid, 0.4), (1.2, c.mid, 1), (1, c.accent, 1)):
        around = f"translate(100 112) scale({scale})"
        c.path("M-30 60l14-62a32 32 0 1 1 32 0l14 62z", colour, opacity=opacity, transform=around)
    c.figure(c.between(92, 108), 172, c.ground, 1.7)


def target(c: Canvas) -> None:
    x, y = c.between(85, 115), c.between(100, 114)
    c.disc(x, y, 74, c.mid)
    c.disc(x, y, 50, c.accent)
    c.ring(x, y, 62, c.ground, 1.5)
    c.line(f"M{x - 86} {y}h52m68 0h52M{x} {y - 86}v46m0 80v46", c.ground, 3)
    c.figure(x, y + 30, c.ground, 1.9)


def slashes(c: Canvas) -> None:
    lean = c.chance.choice([-1, 1]) * c.between(30, 60)
    c.disc(c.between(80, 120), 108, c.between(52, 68), c.mid)
    for x in range(46, 160, 27):
        top, bottom, width = c.between(14, 50), c.between(165, 202), c.between(6, 13)
        blade = [(x + lean, top), (x + width, 108), (x - lean, bottom), (x - width, 108)]
        c.polygon(blade, c.chance.choice([c.accent, c.accent, c.ground]))


def blinds(c: Canvas) -> None:
    c.rect(28, 22, 144, 172, c.mid)
    c.disc(c.between(75, 125), c.between(70, 95), c.between(36, 46), c.accent)
    c.figure(c.between(70, 130), 194, c.ground, 3.6)
    lean = c.between(-14, 14)
    c.line("".join(f"M20 {y}l160 {lean}" for y in range(32, 190, 13)), c.sky, 3.5)


def pair(c: Canvas) -> None:
    angle, gap = c.between(-50, 50), c.between(24, 34)
    one, other = polar(100, 108, gap, angle), polar(100, 108, -gap, angle)
    c.disc(*one, 54, c.accent)
    c.disc(*other, 54, c.mid, opacity=0.8)
    c.ring(*polar(100, 108, 8, angle + 90), 78, c.ground, 1)


def heart(c: Canvas) -> None:
    outline = "M0 42C-70-4-34-62 0-24 34-62 70-4 0 42z"
    tilt = c.between(-14, 14)
    for scale, colour in ((2, c.mid), (1.55, c.accent), (1.1, c.ground), (0.65, c.accent)):
        c.path(outline, colour, transform=f"translate(100 106) rotate({tilt}) scale({scale})")


def tiles(c: Canvas) -> None:
    shapes = ["M-27-27h54a54 54 0 0 1-54 54z", "M-27 0a27 27 0 1 1 0 .1z", "M-27-27h54l-54 54z"]
    for x in (46, 100, 154):
        for y in (52, 106, 160):
            back, front = c.chance.sample([c.sky, c.mid, c.accent, c.ground], 2)
            c.rect(x - 27, y - 27, 54, 54, back)
            place = f"translate({x} {y}) rotate({90 * c.between(0, 3)})"
            c.path(c.chance.choice(shapes), front, transform=place)


def grin(c: Canvas) -> None:
    for _ in range(16):
        x, y = c.between(8, 192), c.between(10, 196)
        turn = f"rotate({c.between(0, 180)} {x} {y})"
        c.rect(x, y, 11, 4, c.chance.choice([c.mid, c.ground]), rx=2, transform=turn)
    c.disc(100, 108, 62, c.accent)
    tilt = f"rotate({c.between(-22, 22)} 100 108)"
    c.path("M64 114a36 36 0 0 0 72 0z", c.ground, transform=tilt)
    eyes = c.chance.choice(["M80 84v12M120 84v12", "M70 94q9-13 18 0M112 94q9-13 18 0"])
    c.line(eyes, c.ground, 6, stroke_linecap="round", transform=tilt)


def rainbow(c: Canvas) -> None:
    foot = c.between(105, 125)
    for radius, colour in ((70, c.ground), (52, c.mid), (34, c.accent)):
        arch = f"M{100 - radius} 190V{foot}a{radius} {radius} 0 0 1 {2 * radius} 0V190"
        c.line(arch, colour, 15)
    c.figure(100, 190, c.ground, 1.5)


def record(c: Canvas) -> None:
    x = c.between(88, 112)
    c.disc(x, 108, 80, c.ground)
    for radius in range(40, 78, 8):
        c.ring(x, 108, radius, c.mid, 1)
    c.disc(x, 108, 28, c.accent)
    c.disc(x, 108, 4, c.ground)
    c.line(f"M182 22l-8 86-{c.between(24, 36)} 34", c.accent, 4, stroke_linecap="round")


def bars(c: Canvas) -> None:
    for x in range(23, 180, 16):
        reach = c.between(14, 84)
        c.rect(x, 108 - reach, 11, 2 * reach, c.chance.choice([c.mid, c.accent]), rx=5.5)


def window(c: Canvas) -> None:
    c.rect(42, 26, 116, 160, c.mid)
    c.disc(c.between(78, 122), c.between(64, 100), c.between(22, 32), c.accent)
    c.path(f"M42 150Q{c.between(60, 140)} 118 158 {c.between(135, 165)}V186H42z", c.ground)
    c.line(f"M100 26v160M42 {c.between(80, 106)}h116", c.sky, 4)
    c.rect(34, 186, 132, 6, c.accent)


def rocket(c: Canvas) -> None:
    c.stars(c.accent, 26)
    c.disc(100, 108, c.between(58, 70), c.mid)
    tilt = f"translate(100 100) rotate({c.between(-40, 40)})"
    c.path("M-9 34L0 98 9 34z", c.accent, opacity=0.6, transform=tilt)
    c.path("M0-10L30 30v16L0 26l-30 20V30z", c.ground, transform=tilt)
    c.path("M0-70Q32-30 13 34h-26Q-32-30 0-70z", c.accent, transform=tilt)
    c.disc(0, -24, 8, c.ground, transform=tilt)


def signal(c: Canvas) -> None:
    for x in range(24, 180, 9):
        dashes = " ".join(str(c.between(2, 12)) for _ in range(6))
        colour = c.chance.choice([c.mid, c.mid, c.accent])
        c.line(
            f"M{x} {c.between(12, 60)}V{c.between(140, 198)}", colour, 3, stroke_dasharray=dashes
        )
    c.figure(100, 198, c.ground, 3.4)


def fingerprint(c: Canvas) -> None:
    tilt = f"rotate({c.between(-20, 20)} 100 108)"
    for radius in range(6, 70, 8):
        c.add(
            "ellipse",
            cx=100,
            cy=108,
            rx=radius,
            ry=radius * 1.25,
            fill="none",
            stroke=c.accent if radius < 40 else c.mid,
            stroke_width=4,
            stroke_linecap="round",
            stroke_dasharray=f"{c.between(30, 110)} 8 {c.between(8, 40)} 8",
            transform=tilt,
        )


def bolt(c: Canvas) -> None:
    c.path("M100 22l80 86-80 86-80-86z", c.mid)
    for shift, colour in ((6, c.ground), (0, c.accent)):
        place = f"translate({100 + shift} {106 + shift})"
        c.path("M24-86L-42 14h34l-16 72L42-18H6z", colour, transform=place)


def flower(c: Canvas) -> None:
    petals, x = c.chance.choice([6, 8, 10]), c.between(92, 108)
    c.line(f"M{x} 90q-12 60 0 110", c.ground, 3)
    c.path(f"M{x - 4} 186q8-34 42-30-8 32-42 30z", c.ground)
    for turn in range(petals):
        place = f"rotate({turn * 360 // petals} {x} 86)"
        colour = (c.mid, c.accent)[turn % 2]
        c.add("ellipse", cx=x, cy=52, rx=130 // petals, ry=30, fill=colour, transform=place)
    c.disc(x, 86, 13, c.ground)


def kite(c: Canvas) -> None:
    c.disc(c.between(80, 120), 100, c.between(56, 70), c.mid, opacity=0.5)
    tilt = f"translate(104 74) rotate({c.between(-10, 30)})"
    c.line("M0 56q-22 18 0 34t-8 34", c.ground, 2, transform=tilt)
    c.path("M0-50L38-10 0 58-38-10z", c.accent, transform=tilt)
    c.path("M0-50L38-10H-38L0 58z", c.ground, transform=tilt)
