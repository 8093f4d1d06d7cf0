"""Which of the shop's films an entry is. When in doubt, the shopper is asked."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from movieshop.catalog.models import Movie
from movieshop.catalog.titles import natural_title, short_title, sort_key, words

from .models import Entry

Outcome = Entry.Outcome
MAX_CANDIDATES = 8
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
        movies = Movie.objects.order_by("-available", "-popularity", "id")
        for film in map(Film._make, movies.values_list(*Film._fields)):
            if film.imdb_id and self._by_imdb_id.setdefault(film.imdb_id, film) is not film:
                continue  # The same film, listed twice.
            title = natural_title(film.title)
            for key in set(map(_key, [title, short_title(title), *OTHER_TITLE.findall(title)])):
                self._by_title[key].append(film)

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
        named = {
            film: None
            for title in titles
            for film in self._by_title.get(_key(title), ())
            # Two different IMDb ids are two different films.
            if not (entry.imdb_id and film.imdb_id)
        }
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
        if possible:
            return Match(Outcome.AMBIGUOUS, tuple(possible[:MAX_CANDIDATES]))
        return Match(Outcome.NOT_FOUND)


def _key(title: str) -> str:
    """Without case, accents, spaces, punctuation or a leading article."""
    # Brackets would make sort_key drop their contents, and "Part (1)" equal "Part (2)".
    return sort_key(re.sub(r"[()]", " ", natural_title(title))).replace(" ", "") or title
