"""Add up what the terms of a text say, in one pass.

The rules extend VADER's (Hutto and Gilbert, 2014) to phrases and clauses. Its own
`polarity_scores` is not called: it copies the whole text for each word of feeling, so its cost is
quadratic, and it lets a negation reach into the next sentence.
"""

from collections.abc import Iterable, Iterator, Sequence

from vaderSentiment.vaderSentiment import B_INCR, BOOSTER_DICT, N_SCALAR, normalize

from .lexicon import lexicon
from .terms import terms, valence

SENTENCE_ENDS = frozenset(".!?;")
CLAUSE_ENDS = frozenset([",", ":", "(", ")", "-", "\u2013", "\u2014", "and", "because"])
#: The number of terms that a negation can reach: "not a single one of them is funny".
NEGATION_REACH = 7
#: After "never", these make a record, not a denial: "I have never laughed so hard".
COMPARISONS = frozenset(["so", "such", "more", "better", "worse"])
#: The weight of the half of a sentence that is only conceded.
CONCEDED = 0.4
#: "Too long", "too sweet": whatever there is too much of.
EXCESS = -1.4
#: From here up, a word is a verdict that "too" only strengthens: "too good".
STRONG = 2.0


def score(text: str) -> float:
    """From -1 (scorn) to 1 (praise); 0 for text that only describes, or is not in English."""
    return normalize(sum(map(_sentence, _split(terms(text), SENTENCE_ENDS))))


def _sentence(sentence: Sequence[str]) -> float:
    total = 0.0
    for half in _split(sentence, lexicon().contrasts):
        said = sum(map(_clause, _split(half, CLAUSE_ENDS)))
        total = total * CONCEDED + said
    return total


def _clause(clause: Sequence[str]) -> float:
    known = lexicon()
    values = [valence(term) for term in clause]
    compares = not COMPARISONS.isdisjoint(clause)
    total, weight, boost, negated_until = 0.0, 1.0, 0.0, -1
    for place, (term, value) in enumerate(zip(clause, values, strict=True)):
        following = values[place + 1] if place + 1 < len(clause) else None
        if term in known.negations and not (term == "never" and compares):
            negated_until = place + NEGATION_REACH
        elif term in known.concessions:
            weight = CONCEDED
        elif term == "too" and following is not None and abs(following) < STRONG:
            if place > negated_until:
                total += weight * (EXCESS - max(following, 0.0))
        elif following and (term in BOOSTER_DICT or term.endswith("ly")):
            # Before a verdict an adverb is only emphasis: "terribly funny", "perfectly awful".
            boost = BOOSTER_DICT.get(term, B_INCR)
        elif value:
            value += boost if value > 0 else -boost
            total += weight * value * (N_SCALAR if place <= negated_until else 1.0)
            boost = 0.0
    return total


def _split(sequence: Iterable[str], ends: frozenset[str]) -> Iterator[list[str]]:
    part: list[str] = []
    for term in sequence:
        if term in ends:
            yield part
            part = []
        else:
            part.append(term)
    yield part
