"""Titles as catalogues file them, and as people say and type them."""

import re
from functools import lru_cache

from anyascii import anyascii

# "I", "De" and "Da" are left out: they end too many titles that were never turned round.
_ARTICLES = "The|An?|L['’]|L[aeo]s?|Il|Gli|El|Un[ae]?|Der|Die|Das|Eine?|Het|Det"  # noqa: RUF001
_FILED = re.compile(
    rf"(?P<open>^|\((?:a\.k\.a\. )?)(?P<rest>[^()]+?), (?P<article>{_ARTICLES})(?=$|\)| \(|: )"
)
_LEADING_ARTICLE = re.compile(r"^(?:the|an?) (?=.)")
_UNSPACED_SCRIPT = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_WORD = re.compile(r"[a-z0-9]+")


def natural_title(title: str) -> str:
    """Turn "Tenant, The (Locataire, Le)" into "The Tenant (Le Locataire)"."""

    def turn(match: re.Match[str]) -> str:
        # "Die, Mommie, Die" is English, and the right way round.
        if match["rest"].startswith(f"{match['article']},"):
            return match[0]
        gap = " " if match["article"][-1].isalpha() else ""
        return f"{match['open']}{match['article']}{gap}{match['rest']}"

    return _FILED.sub(turn, title)


@lru_cache(maxsize=4096)  # A card names its film about ten times.
def short_title(title: str) -> str:
    """The natural title without the other names that follow it in brackets."""
    return natural_title(title).partition(" (")[0] if title.endswith(")") else natural_title(title)


def words(text: str) -> list[str]:
    """The words of a text in plain lower-case letters, whatever its accents or script."""
    spaced = _UNSPACED_SCRIPT.sub(r" \g<0> ", text)
    return _WORD.findall(anyascii(spaced).lower().replace("'", "").replace("&", " and "))


def searchable(text: str) -> str:
    """Each spelling that should find the text, with a space before every word.

    "Spider-Man" is found by "spider man" and "spiderman", "L'Avventura" by "avventura".
    """
    split = words(re.sub(r"\W", " ", text))
    joined = ["".join(words(chunk)) for chunk in text.split()]
    return "".join(f" {word}" for word in dict.fromkeys([*words(text), *split, *joined]))


def sort_key(title: str) -> str:
    return _LEADING_ARTICLE.sub("", " ".join(words(short_title(title))))
