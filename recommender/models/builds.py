"""What rebuilds leave behind."""

import secrets

from django.db import models
from django.utils.translation import gettext_lazy as _

from .events import Item
from .jobs import Job


class Build(models.Model):
    class Status(models.TextChoices):
        BUILDING = "building", _("Building")
        READY = "ready", _("Ready")
        HELD = "held", _("Held back")
        FAILED = "failed", _("Failed")

    status = models.CharField(max_length=10, choices=Status.choices, default=Status.BUILDING)
    #: Why it was held back, failed, or cannot be opened.
    problem = models.TextField(blank=True)
    created = models.DateTimeField(auto_now_add=True)
    published = models.DateTimeField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)
    #: The build's file in the recommender's storage.
    file = models.CharField(max_length=200, blank=True)
    #: The job that makes it, if no command does. When the job runs again, it takes the build up.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, editable=False, related_name="+")
    #: How many imports were complete when it began.
    imports = models.PositiveIntegerField(default=0, editable=False)
    #: The weights and settings that it was made with.
    recipe = models.JSONField(default=dict)
    #: Counts of events, shoppers and items, and what each denoising rule dropped.
    report = models.JSONField(default=dict)
    #: Held-out scores, by algorithm.
    scores = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return _("Build %(number)s") % {"number": self.pk}


class BuildTable(models.Model):
    """A similarity table as one build computed it."""

    build = models.ForeignKey(Build, models.CASCADE, related_name="tables")
    name = models.SlugField()
    definition = models.JSONField()
    #: Null for a table of users, whose rows are computed when they are asked for.
    pairs = models.PositiveBigIntegerField(null=True)

    def __str__(self) -> str:
        return self.name


class State(models.Model):
    """The one row that every request reads, to learn whether what it holds is current."""

    live = models.ForeignKey(Build, models.PROTECT, null=True, related_name="+")
    #: Drawn anew whenever something that requests keep in memory is edited.
    revision = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return str(self.live)

    @classmethod
    def revise(cls) -> None:
        """Make every process read its settings again before its next list."""
        cls.objects.update(revision=secrets.randbits(62))


class ItemClass(models.Model):
    """A group of items, from their metadata or from who likes them."""

    #: The label of one of the host's features, or "cluster".
    source = models.CharField(max_length=50)
    name = models.CharField(max_length=200)
    items = models.ManyToManyField(Item, related_name="classes")

    class Meta:
        ordering = ["source", "name"]
        verbose_name_plural = _("item classes")
        constraints = [
            models.UniqueConstraint(fields=["source", "name"], name="recommender_class_once")
        ]

    def __str__(self) -> str:
        return f"{self.source}: {self.name}"
