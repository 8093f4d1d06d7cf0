"""The tags and comments of simulated shoppers."""

from random import Random

from .films import Film

GOOD_TAGS = ["masterpiece", "rewatchable", "great acting", "great soundtrack", "must see"]
BAD_TAGS = ["boring", "overrated", "predictable", "too long", "forgettable"]
PRAISE = [
    "One of the best things {director} has made.",
    "{actor} is superb in this.",
    "Even better the second time. Highly recommended.",
    "Not a dull minute in it.",
    "I put it off for years, and it is wonderful.",
    "Worth it for {actor} alone.",
    "My favourite film of {year}.",
]
PRAISE_BY_GENRE = {
    "Action": "The set pieces are spectacular.",
    "Animation": "Every frame is gorgeous.",
    "Comedy": "Hilarious from the first scene.",
    "Crime": "Ruthless people, brilliantly written.",
    "Drama": "Quietly devastating, and beautifully acted.",
    "Family": "The children loved it, and so did I.",
    "Horror": "Terrifying. I slept badly, but it is a masterpiece.",
    "Musical": "The songs are a joy.",
    "Mystery": "A clever puzzle that kept me guessing.",
    "Romance": "The leads have wonderful chemistry.",
    "Sci-Fi": "Big ideas and a stunning world.",
    "Thriller": "Had me on the edge of my seat.",
    "War": "Brutal, harrowing and unforgettable.",
}
SHRUGS = [
    "A bit slow, but {actor} is good.",
    "Decent enough for a weeknight.",
    "Some fine scenes, some filler.",
    "Okay. I may come back to it.",
]
COMPLAINTS = [
    "I expected more from {director}.",
    "{actor} is wasted here.",
    "Too long, and I lost interest halfway.",
    "Not my cup of tea.",
    "Predictable and forgettable.",
]


def tag_for(film: Film, stars: float, chance: Random) -> str:
    if stars <= 2:
        return chance.choice(BAD_TAGS)
    if stars >= 4.5 and chance.random() < 0.2:
        return chance.choice(GOOD_TAGS)
    return chance.choice(film.tags or [f"{film.year // 10}0s", film.genres[0].lower()])


def comment_on(film: Film, stars: float, chance: Random) -> str:
    if stars >= 4:
        lines = PRAISE + [PRAISE_BY_GENRE[name] for name in film.genres if name in PRAISE_BY_GENRE]
    else:
        lines = SHRUGS if stars > 2.5 else COMPLAINTS
    line = chance.choice(lines)
    return line.format(director=film.directors[0], actor=film.cast[0], year=film.year)
