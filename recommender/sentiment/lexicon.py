"""VADER's vocabulary, corrected for the way people talk about films."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

#: A pleasant word that film talk does not list may only be the subject ("friendship").
GENERAL_WEIGHT = 0.4


@dataclass(frozen=True, kw_only=True)
class Lexicon:
    valence: dict[str, float]
    negations: frozenset[str]
    contrasts: frozenset[str]
    concessions: frozenset[str]
    #: Every known word and phrase.
    terms: frozenset[str]
    #: First word -> the number of words in the longest phrase that it opens.
    reach: dict[str, int]


@cache
def lexicon() -> Lexicon:
    film = tomllib.loads(files(__package__).joinpath("film_talk.toml").read_text("utf-8"))
    valence = _general_valence()
    for value, listed in film["valence"].items():
        valence |= dict.fromkeys(_entries(listed), float(value))
    for value, listed in film["emoji"].items():
        valence |= dict.fromkeys(listed.split(), float(value))
    concessions = _entries(film["concessions"])
    contrasts = _entries(film["contrasts"])
    negations = (_entries(film["negations"]) | frozenset(NEGATE)) - concessions
    terms = negations | contrasts | concessions | frozenset(valence)
    phrases = sorted((term.split() for term in terms), key=len)
    return Lexicon(
        valence=valence,
        negations=negations,
        contrasts=contrasts,
        concessions=concessions,
        terms=terms,
        reach={words[0]: len(words) for words in phrases},
    )


def _general_valence() -> dict[str, float]:
    """VADER's pleasant words, emoticons and faces.

    Its thousands of unpleasant words are left out: nearly all name what films are about (murder,
    grief, war), and the few that are complaints are listed in film talk.
    """
    vader = SentimentIntensityAnalyzer()
    valence = {
        term: value * GENERAL_WEIGHT if term.isalpha() else value
        for term, value in vader.lexicon.items()
        if (value > 0 if term.isalpha() else term[0] in ":;=<")
    }
    for emoji, name in vader.emojis.items():
        if len(emoji) == 1 and {"face", "heart"} & set(name.split()):
            valence[emoji] = sum(vader.lexicon.get(word, 0.0) for word in name.split())
    return valence


def _entries(listed: str) -> frozenset[str]:
    return frozenset(entry.strip() for entry in listed.split(","))
