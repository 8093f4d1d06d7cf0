from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from movieshop.accounts.consent import is_personalised
from movieshop.checkout.library import owned_movies
from movieshop.reviews.opinions import Opinions

from ..forms import genres_on_sale
from ..models import on_sale
from .start import SKIPPED_SESSION_KEY


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    personalised = is_personalised(request)
    has_begun = (
        request.session.get(SKIPPED_SESSION_KEY)
        or Opinions.of(request).any()
        or owned_movies(request.user).exists()
    )
    context = {
        "stocked": on_sale().exists(),
        "personalised": personalised,
        "invite": personalised and not has_begun,
        "genres": genres_on_sale(),
    }
    return render(request, "catalog/home.html", context)
