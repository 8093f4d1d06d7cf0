"""Starting an upload, and giving its entries to the shopper's account."""

from datetime import UTC, datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _

from movieshop.catalog.models import Movie
from movieshop.reviews import actions as reviews
from recommender.files import ReadOptions, Source
from recommender.importing import as_import, taking_turns
from recommender.jobs import Job, enqueue, job, report
from recommender.shortcuts import InvalidInput

from .exports import read_export
from .matching import Catalogue, Match
from .models import KEEP_DAYS, Entry, Upload

ENTRIES_PER_TRANSACTION = 20
PUBLIC_ACTS = ("tag", "comment")


def start_upload(
    *,
    user: User,
    source: Source,
    options: ReadOptions | None = None,
    with_words: bool = True,
    privacy_control: bool = False,
) -> Upload:
    """Read the file now, and queue the rest. The report replaces that of any earlier upload."""
    export = read_export(source, options or ReadOptions())
    with transaction.atomic():
        # Of two posts at once, the second waits here and then finds the first one running.
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        for earlier in Upload.objects.filter(user=user):
            if earlier.running:
                raise InvalidInput(_("Your last upload is still being added."))
            earlier.delete()
        upload = Upload.objects.create(
            user=user, service=export.service, privacy_control=privacy_control
        )
        for entry in export.entries.values():
            entry.upload = upload
            entry.acts = [act for act in entry.acts if with_words or act[0] not in PUBLIC_ACTS]
        Entry.objects.bulk_create(export.entries.values(), batch_size=1000)
        upload.job = enqueue(add_upload, upload_id=upload.pk)
        upload.save(update_fields=["job"])
    return upload


@job
def add_upload(job: Job, *, upload_id: int) -> None:
    """Run again after a crash, it goes on with the entries that it had not reached."""
    report(job, 0)
    entries = list(Entry.objects.filter(upload=upload_id))
    matches = Catalogue().match_all(entry for entry in entries if entry.acts)
    for start in range(0, len(entries), ENTRIES_PER_TRANSACTION):
        uploads = Upload.objects.filter(pk=upload_id)
        with taking_turns():
            # The lock keeps the account from being deleted halfway through these entries.
            if not (upload := uploads.select_for_update().first()):
                return
            with as_import(upload.user, source=f"{upload.service} uploads"):
                for entry in entries[start : start + ENTRIES_PER_TRANSACTION]:
                    if not entry.outcome:
                        entry.upload = upload
                        _settle(entry, matches.get(entry.pk))
        report(job, min(1, (start + ENTRIES_PER_TRANSACTION) / len(entries)))


def choose_film(*, entry: Entry, movie: Movie) -> None:
    """The shopper says which film an ambiguous entry is."""
    with as_import(entry.upload.user, source=f"{entry.upload.service} uploads"):
        _give(entry, movie)
        entry.candidates.clear()


def prune_uploads() -> None:
    old = Upload.objects.filter(created__lt=timezone.now() - timedelta(days=KEEP_DAYS))
    for upload in old:
        upload.delete()


def _settle(entry: Entry, match: Match | None) -> None:
    match = match or Match(Entry.Outcome.SKIPPED, note=_("You did not rate or like it."))
    entry.note = match.note
    if match.outcome == Entry.Outcome.MATCHED:
        if movie := Movie.objects.filter(pk=match.films[0].id).first():
            _give(entry, movie)
            return
        match = Match(Entry.Outcome.NOT_FOUND)  # It has just been deleted.
    entry.outcome = match.outcome
    entry.save(update_fields=["outcome", "note"])
    if match.films:
        entry.candidates.set(Movie.objects.filter(pk__in=[film.id for film in match.films]))


def _give(entry: Entry, movie: Movie) -> None:
    upload, notes = entry.upload, [entry.note]
    who = _who(upload)
    for act, value, seconds in entry.acts:
        # A date from a zone ahead of ours must not outrank what the shopper does next.
        time = upload.created
        if seconds is not None:
            time = min(time, datetime.fromtimestamp(seconds, UTC))
        try:
            match act:
                case "rate":
                    kept = reviews.rate(who=who, movie=movie, stars=value, time=time)
                    if kept.stars != value:
                        notes.append(_("Your later rating of %g stays.") % kept.stars)
                case "like":
                    reviews.vote(who=who, movie=movie, value=1, time=time)
                case "bookmark":
                    reviews.bookmark(who=who, movie=movie, time=time)
                case "tag":
                    reviews.tag(who=who, movie=movie, text=value, time=time)
                case "comment":
                    reviews.comment(who=who, movie=movie, text=value, time=time)
        except InvalidInput as error:
            notes.append(_("A review or tag was left out: %s") % error)
    entry.outcome, entry.movie = Entry.Outcome.MATCHED, movie
    entry.note = " ".join(dict.fromkeys(notes)).strip()
    # The shop's own rows hold the words now, and the shopper may edit or delete them there.
    entry.acts = [[act, "" if act in PUBLIC_ACTS else value, None] for act, value, _t in entry.acts]
    entry.save(update_fields=["outcome", "movie", "note", "acts"])


def _who(upload: Upload) -> HttpRequest | User:
    if not upload.privacy_control:
        return upload.user
    request = HttpRequest()
    request.user = upload.user
    request.META["HTTP_SEC_GPC"] = "1"
    return request
