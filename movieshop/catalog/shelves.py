"""What the shop asks of the recommender for each shelf."""

from django.db.models import QuerySet
from django.http import HttpRequest

from movieshop.accounts.consent import is_personalised
from movieshop.checkout.library import owned_movies
from movieshop.reviews import guests
from movieshop.reviews.models import Rating, Vote

from .models import Movie, on_sale

PERSONAL = ("for_you", "because_you_liked", "likely_to_buy", "people_like_you", "new_for_you")
PUBLIC = ("trending", "top_rated")
ABOUT_A_FILM = ("similar", "also_bought", "also_viewed")


def worth_offering(request: HttpRequest) -> QuerySet[Movie]:
    """Films on sale, less those that the shopper owns or has turned down.

    This rests on the shop's own rows, so it holds for someone of whom nothing is recorded.
    """
    user = request.user
    if not user.is_authenticated:
        refused = [pk for pk, vote in guests.votes(request).items() if vote == Vote.Value.DOWN]
        return on_sale().exclude(pk__in=refused)
    refusals = Vote.objects.filter(user=user, value=Vote.Value.DOWN)
    movies = on_sale().exclude(pk__in=owned_movies(user).values("pk"))
    movies = movies.exclude(pk__in=refusals.values("movie"))
    if not is_personalised(request):
        movies = movies.exclude(pk__in=Rating.objects.filter(user=user).values("movie"))
    return movies
