"""What operators can set, apart from the behaviour weights."""

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from ..conf import config
from .events import Behaviour

MAX_NEIGHBOURS = 1000
MAX_SHELF_SIZE = 500
#: The shelves that are read from a table of items, and the kind of behaviour it must be of.
TABLE_BEHAVIOURS = {
    "also_bought": Behaviour.Kind.PURCHASE,
    "also_viewed": Behaviour.Kind.COUNT,
    "with_basket": Behaviour.Kind.PURCHASE,
    "similar": None,
}


class Measure(models.TextChoices):
    COSINE = "cosine", _("Cosine")
    CENTRED_COSINE = "centred_cosine", _("Centred cosine")
    PEARSON = "pearson", _("Pearson")
    EUCLIDEAN = "euclidean", _("Euclidean")
    TANIMOTO = "tanimoto", _("Tanimoto")


class Algorithm(models.TextChoices):
    BLEND = "blend", _("Blend of all signals")
    ITEM = "item", _("Item-based")
    USER = "user", _("User-based")
    ALS = "als", _("Matrix factorisation (ALS)")
    EASE = "ease", _("EASE")
    CONTENT = "content", _("Item features")
    POPULAR = "popular", _("Popularity")


class Tuning(models.Model):
    """The one row of settings for preprocessing and rating prediction."""

    class Predictor(models.TextChoices):
        FACTORS = "als", _("Biased matrix factorisation")
        ITEM = "item", _("Item-based")
        USER = "user", _("User-based")

    neutral_rating = models.FloatField(
        null=True,
        blank=True,
        help_text=_(
            "Ratings above this are likes, and below it dislikes. "
            "If empty, the middle of the rating scale."
        ),
    )
    repeat_seconds = models.PositiveIntegerField(
        default=5, help_text=_("The same act again within this time counts once.")
    )
    undo_seconds = models.PositiveIntegerField(
        default=10, help_text=_("An act undone within this time was a slip.")
    )
    bounce_seconds = models.PositiveIntegerField(
        default=3, help_text=_("A visit shorter than this is a bounce.")
    )
    idle_seconds = models.PositiveIntegerField(
        default=1800, help_text=_("A visit longer than this is a tab left open.")
    )
    burst_per_minute = models.PositiveIntegerField(
        default=120,
        validators=[MinValueValidator(1)],
        help_text=_("More acts of one kind than this in a minute are not a person's."),
    )
    crawler_views = models.PositiveIntegerField(
        default=2000,
        validators=[MinValueValidator(1)],
        help_text=_("Whoever views more pages than this in a day is a crawler."),
    )
    predictor = models.CharField(
        _("rating predictor"), max_length=10, choices=Predictor.choices, default=Predictor.FACTORS
    )
    predictor_measure = models.CharField(
        max_length=20,
        choices=Measure.choices,
        blank=True,
        help_text=_("If empty: centred cosine between items, Pearson between users."),
    )
    predictor_neighbours = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_NEIGHBOURS)],
        help_text=_("How many neighbours an item-based or user-based prediction asks."),
    )
    centre_item_predictions = models.BooleanField(
        default=False, help_text=_("Item-based prediction allows for each item's mean rating.")
    )

    class Meta:
        verbose_name = verbose_name_plural = _("tuning")

    def __str__(self) -> str:
        return str(_("Tuning"))

    def clean(self) -> None:
        low, high = config().rating_scale
        if not low <= self.neutral <= high:
            message = _("Ratings go from %(low)g to %(high)g.") % {"low": low, "high": high}
            raise ValidationError({"neutral_rating": message})

    @classmethod
    def load(cls) -> "Tuning":
        return cls.objects.get_or_create(pk=1)[0]

    @property
    def neutral(self) -> float:
        given = self.neutral_rating
        return sum(config().rating_scale) / 2 if given is None else float(given)


class SimilarityTable(models.Model):
    """A table of neighbours that every rebuild computes."""

    class Axis(models.TextChoices):
        ITEM = "item", _("Items")
        USER = "user", _("Users")

    name = models.SlugField(unique=True)
    axis = models.CharField(_("compares"), max_length=4, choices=Axis.choices, default=Axis.ITEM)
    behaviour = models.ForeignKey(
        Behaviour,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        help_text=_("Leave empty to use the overall preferences."),
    )
    measure = models.CharField(max_length=20, choices=Measure.choices, default=Measure.COSINE)
    k = models.PositiveIntegerField(
        _("neighbours"),
        null=True,
        blank=True,
        default=100,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_NEIGHBOURS)],
        help_text=_("Keep this many of the most similar. If empty, the threshold decides."),
    )
    threshold = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(-1), MaxValueValidator(1)],
        help_text=_("Keep only those at least this similar."),
    )
    min_overlap = models.PositiveIntegerField(
        default=1,
        validators=[MinValueValidator(1)],
        help_text=_("A pair needs this many entries in common."),
    )
    shrinkage = models.FloatField(
        default=0,
        validators=[MinValueValidator(0)],
        help_text=_("Trust pairs with little in common less. 0 turns this off."),
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        for shelf in Shelf.objects.filter(table=self) if self.pk else ():
            if not self.suits(shelf.name):
                message = _("The shelf %s is read from this table, and its title would be untrue.")
                raise ValidationError(message % shelf)

    def suits(self, shelf: str) -> bool:
        if shelf not in TABLE_BEHAVIOURS:
            return True
        kind = self.behaviour and self.behaviour.kind
        return self.axis == self.Axis.ITEM and TABLE_BEHAVIOURS[shelf] in (None, kind)


class ShelfOptions(models.Model):
    """How a shelf is filled."""

    algorithm = models.CharField(max_length=10, choices=Algorithm.choices, blank=True)
    table = models.ForeignKey(
        SimilarityTable, models.PROTECT, null=True, blank=True, related_name="+"
    )
    size = models.PositiveIntegerField(
        default=12, validators=[MinValueValidator(1), MaxValueValidator(MAX_SHELF_SIZE)]
    )
    variety = models.FloatField(
        default=0.3,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text=_("From 0 to 1: how far to spread out near-identical items, such as sequels."),
    )
    require_rating = models.BooleanField(
        default=False, help_text=_("Show only items whose predicted rating is above the cut-off.")
    )
    rating_cutoff = models.FloatField(default=3.5)

    class Meta:
        abstract = True

    def check_fits(self, shelf: str) -> None:
        """Refuse a table that would make the title of `shelf` untrue."""
        if shelf in TABLE_BEHAVIOURS and not (self.table and self.table.suits(shelf)):
            message = _("This shelf needs a table of items, of the behaviour that its title names.")
            raise ValidationError({"table": message})


class Shelf(ShelfOptions):
    name = models.SlugField(unique=True, editable=False)

    class Meta:
        ordering = ["id"]
        verbose_name_plural = _("shelves")

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        self.check_fits(self.name)
