"""What was read from an upload, and what came of it. The file itself is never stored."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from movieshop.catalog.models import Movie
from recommender.jobs import Job

KEEP_DAYS = 7


class Upload(models.Model):
    """A shopper's latest upload."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="upload")
    service = models.CharField(max_length=20)
    #: The browser sent Global Privacy Control, which the job must honour in its place.
    privacy_control = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.service

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.status in (Job.Status.QUEUED, Job.Status.RUNNING)


class Entry(models.Model):
    """One film of an upload, with all that the shopper said about it."""

    class Outcome(models.TextChoices):
        MATCHED = "matched", _("Matched")
        AMBIGUOUS = "ambiguous", _("Ambiguous")
        NOT_FOUND = "not-found", _("Not found")
        SKIPPED = "skipped", _("Skipped")

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="entries")
    title = models.CharField(max_length=300)
    original_title = models.CharField(max_length=300, blank=True)
    year = models.PositiveSmallIntegerField(null=True)
    imdb_id = models.CharField(max_length=20, blank=True)
    #: IMDb's "Title Type", in the shopper's language.
    kind = models.CharField(max_length=100, blank=True)
    #: Each is [act, stars or words or None, epoch seconds or None].
    acts = models.JSONField(default=list)

    #: Empty until the job reaches the entry.
    outcome = models.CharField(max_length=10, choices=Outcome.choices, blank=True)
    movie = models.ForeignKey(Movie, models.SET_NULL, null=True, related_name="+")
    candidates = models.ManyToManyField(Movie, related_name="+")
    #: Something that the shopper should check.
    note = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        title = self.title or self.imdb_id
        return f"{title} ({self.year})" if self.year else title

    @property
    def stars(self) -> float | None:
        return next((value for act, value, _time in self.acts if act == "rate"), None)

    @property
    def act_names(self) -> set[str]:
        return {act for act, *_rest in self.acts}
