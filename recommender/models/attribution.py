"""Which lists shoppers saw, what they clicked, and what they then bought."""

from django.db import models
from django.utils import timezone

from .events import Item, Profile
from .steering import Experiment


class Showing(models.Model):
    """One list on one shopper's screen. Each of its items that they saw is an impression."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="showings")
    #: From the list's token, so that a report sent twice counts once.
    nonce = models.BigIntegerField()
    time = models.DateTimeField(default=timezone.now, db_index=True)
    shelf = models.CharField(max_length=50)
    source = models.CharField(max_length=20)
    #: Only a number, since builds are pruned sooner than this.
    build = models.PositiveBigIntegerField(null=True)
    experiment = models.ForeignKey(Experiment, models.SET_NULL, null=True, related_name="showings")
    #: True on side B of the experiment.
    variant = models.BooleanField(default=False)
    #: The positions seen, in order, joined by commas. A row for each would be ten times the rows.
    positions = models.TextField()
    impressions = models.PositiveSmallIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.shelf} at {self.time}"


class Click(models.Model):
    showing = models.ForeignKey(Showing, models.CASCADE, db_index=False, related_name="clicks")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    position = models.PositiveSmallIntegerField()
    time = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["showing", "position"], name="recommender_click_once")
        ]

    def __str__(self) -> str:
        return f"{self.item} at position {self.position}"


class Sale(models.Model):
    """A purchase, with the click that it is credited to, if any."""

    profile = models.ForeignKey(Profile, models.CASCADE, related_name="sales")
    item = models.ForeignKey(Item, models.CASCADE, related_name="+")
    click = models.ForeignKey(Click, models.SET_NULL, null=True, related_name="sales")
    revenue = models.DecimalField(max_digits=15, decimal_places=3)
    time = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.item} for {self.revenue}"
