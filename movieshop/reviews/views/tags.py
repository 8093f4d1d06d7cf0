from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from movieshop.catalog.responses import ask_to_sign_in, visible_movie, wants_fragment
from recommender.shortcuts import InvalidInput

from .. import actions
from ..reading import tags_on


@require_POST
def tags(request: HttpRequest, code: str) -> HttpResponse:
    """Adds the tag in `text`, or takes back the one in `remove`."""
    movie = visible_movie(request, code)
    if not request.user.is_authenticated:
        return ask_to_sign_in(request, movie.get_absolute_url())
    text, problem = request.POST.get("text", ""), ""
    try:
        if "remove" in request.POST:
            actions.untag(who=request, movie=movie, text=request.POST["remove"])
        else:
            actions.tag(who=request, movie=movie, text=text)
    except InvalidInput as error:
        problem = str(error)
    if wants_fragment(request):
        context = {"movie": movie, "tags": tags_on(movie, reader=request.user)}
        refused = {"problem": problem, "text": text} if problem else {}
        return render(request, "reviews/tags.html", context | refused)
    if problem:
        messages.error(request, problem)
        return redirect(movie)
    return redirect(f"{movie.get_absolute_url()}#tags")
