"""Who is drawn to which film, which films they visit, and what they make of them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from .films import Film, series_of

#: A shopper's first taste is often joined by one of these, and otherwise by any other.
KINDRED = {
    "action": ["superheroes", "sci-fi", "crime", "asian"],
    "adventure": ["fantasy", "sci-fi", "action"],
    "anime": ["asian", "fantasy", "pixar"],
    "arthouse": ["classics", "indie", "asian"],
    "asian": ["anime", "arthouse", "action"],
    "classics": ["arthouse", "westerns", "musicals"],
    "comedy": ["romance", "indie", "adventure"],
    "crime": ["thrillers", "drama", "westerns"],
    "drama": ["war", "crime", "indie"],
    "family": ["pixar", "fantasy", "musicals"],
    "fantasy": ["adventure", "family", "superheroes"],
    "horror": ["thrillers", "sci-fi"],
    "indie": ["arthouse", "comedy", "drama"],
    "musicals": ["romance", "classics", "family"],
    "pixar": ["family", "anime"],
    "romance": ["musicals", "comedy", "drama"],
    "sci-fi": ["adventure", "superheroes", "action"],
    "superheroes": ["action", "sci-fi"],
    "thrillers": ["crime", "horror"],
    "war": ["drama", "westerns"],
    "westerns": ["classics", "war"],
}
DIRECTOR_FANS = 0.3
#: A director needs this many films in the catalogue to have fans.
BODY_OF_WORK = 3


def draw_affinity(films: list[Film], shoppers: int, rng: np.random.Generator) -> np.ndarray:
    """Shoppers x films, from 0 (not their kind of film) to 1 (exactly their kind)."""
    tastes = list(KINDRED)
    taste_films = _membership(tastes, [film.tastes for film in films])
    credits = Counter(name for film in films for name in film.directors)
    directors = [name for name, count in credits.items() if count >= BODY_OF_WORK]
    director_films = _membership(directors, [film.directors for film in films])
    following = taste_films.sum(axis=1) / taste_films.sum()

    affinity = np.empty((shoppers, len(films)))
    for shopper in range(shoppers):
        first, other = rng.choice(len(tastes), size=2, replace=False, p=following)
        kindred = tastes.index(rng.choice(KINDRED[tastes[first]]))
        strengths = np.array([1.0, rng.uniform(0.4, 0.9), rng.uniform(0.2, 0.8)])
        affinity[shopper] = (strengths[:, None] * taste_films[[first, kindred, other]]).max(axis=0)
        if rng.random() < DIRECTOR_FANS:
            overlap = director_films @ taste_films[first] + 0.1
            favourite = rng.choice(len(directors), p=overlap / overlap.sum())
            affinity[shopper] = np.maximum(affinity[shopper], director_films[favourite])
    return affinity


def draw_visited(films: list[Film], affinity: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shoppers x films: whether they open its page. Most open few, and a few open very many."""
    shoppers = len(affinity)
    pull = 4.2 * affinity + 0.55 * np.array([film.fame for film in films])
    # Adding Gumbel noise and taking the highest samples without replacement, by exp(pull).
    rank = (-pull - rng.gumbel(size=pull.shape)).argsort(axis=1).argsort(axis=1)
    visited = rank < rng.lognormal(2.9, 0.7, (shoppers, 1)).clip(3, 130)
    for original, *sequels in series_of(films):
        visited[:, original] |= visited[:, sequels].any(axis=1) & (rng.random(shoppers) < 0.6)
        follows = rng.random((shoppers, len(sequels))) < 0.45 * affinity[:, [original]] ** 2
        visited[:, sequels] |= visited[:, [original]] & follows
    return visited


def draw_stars(films: list[Film], affinity: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Shoppers x films: the stars they would give, in halves."""
    merit = 0.8 + 0.5 * np.array([film.quality for film in films]) + rng.normal(0, 0.1, len(films))
    generosity = rng.normal(0, 0.3, (len(affinity), 1))
    stars = merit + 1.3 * affinity + generosity + rng.normal(0, 0.55, affinity.shape)
    return (np.round(2 * stars) / 2).clip(0.5, 5)


def _membership(names: Sequence[str], of_films: Sequence[Sequence[str]]) -> np.ndarray:
    return np.array([[name in listed for listed in of_films] for name in names], dtype=float)
