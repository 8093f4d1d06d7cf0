from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Case, Count, When
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from movieshop.accounts.consent import sends_privacy_signal
from recommender.files import FileError, ReadOptions, Source
from recommender.shortcuts import InvalidInput

from .actions import choose_film, start_upload
from .forms import UploadForm
from .models import KEEP_DAYS, Entry, Upload

PAGE_SIZE = 50
SLOW_START_SECONDS = 30


def _upload(request: Any) -> Upload | None:
    return Upload.objects.filter(user=request.user).select_related("job").first()


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def start(request: Any) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    ask_dates = bool(request.POST.get("dates"))
    if form.is_valid():
        try:
            start_upload(
                user=request.user,
                source=Source.from_upload(form.cleaned_data["file"]),
                options=ReadOptions(dates=form.cleaned_data["dates"] or None),
                with_words=form.cleaned_data["with_words"],
                privacy_control=sends_privacy_signal(request),
            )
        except FileError as error:
            form.add_error("file", error.problem)
            ask_dates |= "day-first" in error.option
        except InvalidInput as error:
            form.add_error("file", str(error))
        else:
            return redirect("uploads:report")
    context = {"form": form, "ask_dates": ask_dates, "upload": _upload(request), "days": KEEP_DAYS}
    return render(request, "uploads/start.html", context)


@login_required
@require_GET
@never_cache
def report(request: Any) -> HttpResponse:
    upload = _upload(request)
    polling = request.htmx and request.htmx.trigger == "upload-progress"
    if polling and not (upload and upload.running):
        return HttpResponseClientRefresh()
    if upload is None:
        return redirect("uploads:start")
    if upload.running:
        waited = (timezone.now() - upload.created).total_seconds()
        template = "uploads/progress.html" if polling else "uploads/running.html"
        return render(request, template, {"upload": upload, "slow": waited > SLOW_START_SECONDS})

    counts = dict(upload.entries.order_by().values_list("outcome").annotate(Count("id")))
    shown = request.GET.get("show")
    if shown not in Entry.Outcome.values:
        shown = next((name for name in Entry.Outcome.values if name in counts), "matched")
    entries = upload.entries.filter(outcome=shown).select_related("movie")
    noted_first = entries.order_by(Case(When(note="", then=1), default=0), "id")
    pages = Paginator(noted_first.prefetch_related("candidates"), PAGE_SIZE)
    context = {
        "upload": upload,
        "tabs": [(name, label, counts.get(name, 0)) for name, label in Entry.Outcome.choices],
        "counts": counts,
        "total": sum(counts.values()),
        "unreached": counts.get("", 0),
        "shown": shown,
        "page_obj": pages.get_page(request.GET.get("page")),
        "days": KEEP_DAYS,
    }
    return render(request, "uploads/report.html", context)


@login_required
@require_POST
def choose(request: Any, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(Entry, pk=entry_id, upload__user=request.user)
    if entry.outcome == Entry.Outcome.AMBIGUOUS:
        candidates = {str(movie.pk): movie for movie in entry.candidates.all()}
        if not (movie := candidates.get(request.POST.get("movie"))):
            raise Http404
        choose_film(entry=entry, movie=movie)
        messages.success(request, _("Added %(movie)s.") % {"movie": movie})
    return redirect(f"{reverse('uploads:report')}?show={Entry.Outcome.AMBIGUOUS}")


@login_required
@require_POST
def delete(request: Any) -> HttpResponse:
    Upload.objects.filter(user=request.user).delete()
    messages.success(request, _("The upload is deleted. What it added stays in your account."))
    return redirect("uploads:start")
