"""Finding films, for pages and the API alike."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from itertools import islice

from django.db.models import Case, F, Q, QuerySet, When
from django.utils.translation import gettext_lazy as _

from .indexing import credited_names
from .models import Movie, on_sale
from .titles import searchable, sort_key, words

MAX_QUERY_LENGTH = 200

#: Name -> (label, ordering).
SORTS = {
    "popular": (_("Most popular"), F("popularity").desc()),
    "rating": (_("Best rated"), F("top_rated").desc()),
    "newest": (_("Newest first"), F("year").desc(nulls_last=True)),
    "oldest": (_("Oldest first"), F("year").asc(nulls_last=True)),
    "title": (_("Title, A to Z"), F("sort_title").asc()),
    "price": (_("Lowest price"), F("price").asc()),
}


def find_movies(
    *,
    query: str = "",
    genre: str = "",
    person: str = "",
    decade: int | None = None,
    max_price: Decimal | None = None,
    min_rating: float | None = None,
    sort: str = "",
    among: QuerySet[Movie] | None = None,
) -> QuerySet[Movie]:
    """The films on sale that pass every filter given, in a stable order.

    Each word of `query` must begin a word of the title, the year or a name in the credits.
    Without `sort` (a key of SORTS), the best match comes first, then the most popular.
    """
    movies = on_sale() if among is None else among.filter(available=True)
    if genre:
        movies = movies.filter(pk__in=_linked("genres", genre__name__iexact=genre))
    if person:
        directed = Q(pk__in=_linked("directors", person__name=person))
        movies = movies.filter(directed | Q(pk__in=_linked("cast", person__name=person)))
    if decade is not None:
        movies = movies.filter(year__range=(decade, decade + 9))
    if max_price is not None:
        movies = movies.filter(price__lte=max_price)
    if min_rating is not None:
        movies = movies.filter(rating_mean__gte=min_rating)

    ordering = [SORTS[sort or "popular"][1], F("pk").asc()]
    if query := query.strip()[:MAX_QUERY_LENGTH]:
        movies = movies.filter(matching(query))
        if not sort:
            ordering.insert(0, _closeness(query).asc())
    return movies.order_by(*ordering)


def find_people(*, query: str, count: int = 3) -> list[str]:
    """The names that match, from the credits of the films that match best."""
    terms = words(query[:MAX_QUERY_LENGTH])
    if not terms:
        return []
    credited = on_sale().filter(matching(query, ["people_words"]))
    ids = list(find_movies(query=query, among=credited).values_list("pk", flat=True)[:60])
    credits = Counter(
        name
        for relation in ("directors", "cast")
        for names in credited_names(relation, ids).values()
        for name in names
    )
    matches = (
        name
        for name, _films in credits.most_common()
        if all(f" {term}" in searchable(name) for term in terms)
    )
    return list(islice(matches, count))


def _linked(relation: str, **lookup: str) -> QuerySet:
    return getattr(Movie, relation).through.objects.filter(**lookup).values("movie")


def matching(query: str, columns: Sequence[str] = ("title_words", "people_words")) -> Q:
    """Each word of `query` begins a word in one of `columns`."""
    query = query[:MAX_QUERY_LENGTH]
    each_term = [
        Q(*((f"{column}__contains", f" {term}") for column in columns), _connector=Q.OR)
        for term in dict.fromkeys(words(query))
    ]
    return Q(*each_term) if each_term else Q(title__contains=query.replace("\0", "\ufffd"))


def _closeness(query: str) -> Case:
    return Case(
        When(sort_title=sort_key(query), then=0),
        When(matching(query, ["title_words"]), then=1),
        When(people_words__contains=f" {' '.join(words(query))}", then=2),
        default=3,
    )
