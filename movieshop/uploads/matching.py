"""Which of the shop's films an entry is. When in doubt, the shopper is asked."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from typing import NamedTuple

from django.utils.translation import gettext as _

from movieshop.catalog.models import Movie
from movieshop.catalog.titles import natural_title, short_title, sort_key, words

from .models import Entry

Outcome = Entry.Outcome
MAX_CANDIDATES = 8
MIN_SHARED_LETTERS = 6
MIN_LIKENESS = 0.8
#: IMDb's words for a film, in the languages of its site. Any other type may be a series.
FILM_KIND = re.compile(
    r"movie|film|pelicula|short|video$|kurzfilm|metrage|metraggio|cortometraje|curta"
)
OTHER_TITLE = re.compile(r"\((?:a\.k\.a\. )?([^()]+)\)")


class Film(NamedTuple):
    id: int
    title: str
    year: int | None
    imdb_id: str


@dataclass(frozen=True)
class Match:
    outcome: str
    #: The film, if it was matched; those that it might be, if that is ambiguous.
    films: tuple[Film, ...] = ()
    note: str = ""


class Catalogue:
    def __init__(self) -> None:
        self._by_imdb_id: dict[str, Film] = {}
        self._by_title: defaultdict[str, list[Film]] = defaultdict(list)
        self._titles_of_year: defaultdict[int | None, set[str]] = defaultdict(set)
        movies = Movie.objects.order_by("-available", "-popularity", "id")
        for film in map(Film._make, movies.values_list(*Film._fields)):
            if film.imdb_id and self._by_imdb_id.setdefault(film.imdb_id, film) is not film:
                continue  # The same film, listed twice.
            title = natural_title(film.title)
            for key in set(map(_key, [title, short_title(title), *OTHER_TITLE.findall(title)])):
                self._by_title[key].append(film)
                self._titles_of_year[film.year].add(key)

    def match_all(self, entries: Iterable[Entry]) -> dict[int, Match]:
        """By entry id."""
        matches = {entry.pk: self._match(entry) for entry in entries}
        sure = {m.films for m in matches.values() if m.outcome == Outcome.MATCHED and not m.note}
        # A film that another entry is sure of is not this one too, with its year a little off.
        return {
            pk: Match(Outcome.AMBIGUOUS, match.films)
            if match.note and match.films in sure
            else match
            for pk, match in matches.items()
        }

    def _match(self, entry: Entry) -> Match:
        if film := self._by_imdb_id.get(entry.imdb_id):
            return Match(Outcome.MATCHED, (film,))
        if entry.kind and not FILM_KIND.search(" ".join(words(entry.kind))):
            return Match(Outcome.SKIPPED, note=_("IMDb lists it as: %s") % entry.kind)
        titles = [title for title in (entry.title, entry.original_title) if title]
        named = self._named(entry, map(_key, titles))
        same_year = [film for film in named if entry.year and film.year == entry.year]
        if len(same_year) > 1:
            spelled = [words(title) for title in titles]
            same_year = [
                f for f in same_year if words(short_title(f.title)) in spelled
            ] or same_year
        if len(same_year) == 1:
            return Match(Outcome.MATCHED, (same_year[0],))
        # Festivals and cinemas often show a film in different years.
        possible = same_year or [
            film
            for film in named
            if not (entry.year and film.year) or abs(film.year - entry.year) == 1
        ]
        if len(possible) == 1 and entry.year and possible[0].year:
            note = _("Your file dates it %(year)s. Check that it is the same film.")
            return Match(Outcome.MATCHED, (possible[0],), note % {"year": entry.year})
        if possible := possible or self._resembling(entry):
            return Match(Outcome.AMBIGUOUS, tuple(possible[:MAX_CANDIDATES]))
        return Match(Outcome.NOT_FOUND)

    def _named(self, entry: Entry, keys: Iterable[str]) -> list[Film]:
        films = dict.fromkeys(film for key in keys for film in self._by_title.get(key, ()))
        # Two different IMDb ids are two different films.
        return [film for film in films if not (entry.imdb_id and film.imdb_id)]

    def _resembling(self, entry: Entry) -> list[Film]:
        """Films of the same year whose title is spelled a little otherwise, or has a subtitle."""
        if not entry.year:
            return []
        key, others = _key(entry.title), sorted(self._titles_of_year[entry.year])
        within = [
            other
            for other in others
            if min(len(key), len(other)) >= MIN_SHARED_LETTERS and (key in other or other in key)
        ]
        close = get_close_matches(key, others, cutoff=MIN_LIKENESS)
        return [film for film in self._named(entry, close + within) if film.year == entry.year]


def _key(title: str) -> str:
    """Without case, accents, spaces, punctuation or a leading article."""
    # Brackets would make sort_key drop their contents, and "Part (1)" equal "Part (2)".
    return sort_key(re.sub(r"[()]", " ", natural_title(title))).replace(" ", "") or title
