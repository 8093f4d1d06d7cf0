"""Cut text into the words, phrases, marks and symbols that the lexicon knows."""

import re
import unicodedata
from collections.abc import Iterator

from .lexicon import lexicon

_TOKEN = re.compile(
    r"""
      \d{1,3}(?:\.\d)?(?:\ ?/\ ?|\ out\ of\ )(?:100|10|5|4)(?![\d/])  # a mark: 8/10
    | (?<!the\ )\d(?:\.\d)?\ stars?\b                                # not the 2 stars
    | (?<!\S)(?:[:;=]-?[()dp/]|</?3)(?!\w)                           # an emoticon
    | \w+
    | (?<=\s)-(?=\s)                                                 # a dash, not a hyphen
    | [^\w\s"*-]
    """,
    re.VERBOSE,
)
_APOSTROPHES_AND_ACCENTS = re.compile("['`\u2018\u2019\u0300-\u036f\ufe0f]")
_MARK = re.compile(r"([\d.]+)(?: ?/ ?| out of )(\d+)|([\d.]+) stars?")
_MIDDLING_MARK = 0.55
_ENDINGS = [("ly", ""), ("ly", "le"), ("ily", "y"), ("ally", ""), ("ly", "l")]


def terms(text: str) -> Iterator[str]:
    """The text's tokens in lower case, with each known phrase joined into one."""
    known = lexicon()
    # A character at a time: normalising a long run of accents at once takes quadratic time.
    plain = "".join(unicodedata.normalize("NFKD", character) for character in text).casefold()
    words = _TOKEN.findall(_APOSTROPHES_AND_ACCENTS.sub("", plain))
    start = 0
    while start < len(words):
        size = known.reach.get(words[start], 1)
        while size > 1 and " ".join(words[start : start + size]) not in known.terms:
            size -= 1
        yield " ".join(words[start : start + size])
        start += size


def valence(term: str) -> float:
    """What the term says by itself, from -4 to 4."""
    known = lexicon().valence
    if mark := _MARK.fullmatch(term):
        share = float(mark[1] or mark[3]) / float(mark[2] or 5)
        return 7 * (share - _MIDDLING_MARK) if share <= 1 else 0.0
    stems = (term.removesuffix(end) + stem for end, stem in _ENDINGS if term.endswith(end))
    return next((known[form] for form in (term, *stems) if form in known), 0.0)
