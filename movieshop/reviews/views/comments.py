from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from movieshop.catalog.models import Movie
from movieshop.catalog.responses import ask_to_sign_in, go_back, visible_movie
from recommender.shortcuts import InvalidInput

from .. import actions
from ..models import Comment


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def add(request: HttpRequest, code: str) -> HttpResponse:
    return _write(request, visible_movie(request, code), None)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    comment = get_object_or_404(Comment, pk=pk, user=request.user)
    return _write(request, comment.movie, comment)


def _write(request: HttpRequest, movie: Movie, comment: Comment | None) -> HttpResponse:
    """A refused comment comes back in its form, so that no words are lost."""
    text, problem = request.POST.get("text", comment.text if comment else ""), ""
    if request.method == "POST":
        try:
            if comment:
                actions.edit_comment(who=request, comment=comment, text=text)
            else:
                actions.comment(who=request, movie=movie, text=text)
            return redirect(f"{movie.get_absolute_url()}#comments")
        except InvalidInput as error:
            problem = str(error)
    context = {"movie": movie, "comment": comment, "text": text, "problem": problem}
    return render(request, "reviews/write.html", context, status=400 if problem else 200)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    comment = get_object_or_404(Comment, pk=pk, user=request.user)
    if request.method != "POST":
        return render(request, "reviews/delete.html", {"comment": comment})
    actions.delete_comment(who=request, comment=comment)
    messages.success(request, _("Your comment is deleted."))
    return redirect(comment.movie)


@require_POST
def report(request: HttpRequest, pk: int) -> HttpResponse:
    comment = get_object_or_404(Comment, pk=pk, hidden=False)
    page = comment.movie.get_absolute_url()
    if not request.user.is_authenticated:
        return ask_to_sign_in(request, page)
    actions.report_comment(who=request, comment=comment)
    return go_back(request, page, f"#comment-{comment.pk}")
