"""How operators steer lists: rules, A/B tests, and the record of who changed the weights."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from .builds import ItemClass, State
from .events import Item
from .tuning import MAX_SHELF_SIZE, Shelf, ShelfOptions

MAX_TEST_DAYS = 60
OPTIONS = [field.name for field in ShelfOptions._meta.local_fields]


class Rule(models.Model):
    class Action(models.TextChoices):
        PIN = "pin", _("Pin")
        BOOST = "boost", _("Boost")
        BURY = "bury", _("Bury")
        HIDE = "hide", _("Hide")

    action = models.CharField(max_length=5, choices=Action.choices, default=Action.PIN)
    item = models.ForeignKey(Item, models.CASCADE, null=True, blank=True, related_name="rules")
    item_class = models.ForeignKey(
        ItemClass,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="rules",
        verbose_name=_("or a class of items"),
    )
    shelf = models.ForeignKey(
        Shelf,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="rules",
        help_text=_("Leave empty for every shelf."),
    )
    position = models.PositiveSmallIntegerField(
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_SHELF_SIZE)],
        help_text=_("For a pin: its place on the shelf. A class gets one place, for its best."),
    )
    strength = models.FloatField(
        default=3,
        validators=[MinValueValidator(1), MaxValueValidator(100)],
        help_text=_("For a boost: 3 moves an item from 30th place to about 10th."),
    )
    starts = models.DateTimeField(null=True, blank=True, help_text=_("Leave empty to start now."))
    ends = models.DateTimeField(null=True, blank=True, help_text=_("Leave empty to go on."))
    note = models.CharField(max_length=200, blank=True, help_text=_("Shoppers do not see this."))

    class Meta:
        ordering = ["-id"]
        verbose_name = _("steering rule")

    def __str__(self) -> str:
        return f"{self.get_action_display()} {self.item or self.item_class}"

    def clean(self) -> None:
        if (self.item_id is None) == (self.item_class_id is None):
            raise ValidationError(_("Choose either an item or a class of items."))
        if self.starts and self.ends and self.ends <= self.starts:
            raise ValidationError({"ends": _("The end must come after the start.")})

    def applies_at(self, time: datetime) -> bool:
        return (not self.starts or self.starts <= time) and (not self.ends or time < self.ends)


class Experiment(ShelfOptions):
    """Half of the shoppers get the shelf as it is (A), and half get these options (B)."""

    class Goal(models.TextChoices):
        CLICK = "click", _("Shoppers who click on the shelf")
        PURCHASE = "purchase", _("Shoppers who buy anything")
        REVENUE = "revenue", _("Revenue per shopper")

    name = models.CharField(max_length=100)
    shelf = models.ForeignKey(Shelf, models.CASCADE, related_name="experiments")
    goal = models.CharField(
        max_length=10,
        choices=Goal.choices,
        default=Goal.CLICK,
        help_text=_("What decides the winner. Clicks need the fewest shoppers."),
    )
    days = models.PositiveSmallIntegerField(
        default=14,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_TEST_DAYS)],
        help_text=_("The test starts when you save it, and ends by itself after this long."),
    )
    started = models.DateTimeField(default=timezone.now, editable=False)
    stopped = models.DateTimeField(null=True, editable=False)
    #: Side A's options, since the shelf may be edited once the test is over.
    control = models.JSONField(default=dict, editable=False)
    #: The figures, kept from before the impressions behind them were pruned.
    archive = models.JSONField(null=True, editable=False)

    class Meta:
        ordering = ["-id"]
        verbose_name = _("A/B test")

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        if self._state.adding:
            self.control = {name: getattr(self.shelf, name) for name in OPTIONS}
            self.control["table"] = self.shelf.table and self.shelf.table.name
        super().save(*args, **kwargs)

    @classmethod
    def against(cls, shelf: Shelf, **fields: Any) -> "Experiment":
        """An unsaved test whose side B is the shelf as it is, but for `fields`."""
        return cls(shelf=shelf, **{name: getattr(shelf, name) for name in OPTIONS} | fields)

    def clean(self) -> None:
        if not self.shelf_id or not self._state.adding:
            return
        self.check_fits(self.shelf.name)
        if any(other.is_running for other in self.shelf.experiments.all()):
            raise ValidationError({"shelf": _("This shelf already has a test running.")})

    @property
    def planned_end(self) -> datetime:
        return self.started + timedelta(days=self.days)

    @property
    def end(self) -> datetime:
        return self.stopped or self.planned_end

    @property
    def is_running(self) -> bool:
        return self.started <= timezone.now() < self.end


class WeightChange(models.Model):
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    time = models.DateTimeField(auto_now_add=True)
    #: Every behaviour's weight, by name.
    before = models.JSONField()
    after = models.JSONField()

    class Meta:
        ordering = ["-id"]
        default_permissions = ()

    def __str__(self) -> str:
        return ", ".join(
            f"{name} {self.before[name]:g} → {weight:g}"
            for name, weight in sorted(self.after.items())
            if self.before.get(name, weight) != weight
        )


@receiver([post_save, post_delete], sender=Rule)
@receiver([post_save, post_delete], sender=Experiment)
def _revise(**kwargs: Any) -> None:
    State.revise()
