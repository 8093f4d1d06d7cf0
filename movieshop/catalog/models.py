"""Films and the people who made them."""

from collections.abc import Sequence
from decimal import Decimal

from django.conf import settings
from django.core.validators import MinValueValidator
from django.db import models


class Genre(models.Model):
    name = models.CharField(max_length=100, unique=True)

    def __str__(self) -> str:
        return self.name


class Person(models.Model):
    name = models.CharField(max_length=200, unique=True)

    class Meta:
        verbose_name_plural = "people"

    def __str__(self) -> str:
        return self.name


def default_price() -> Decimal:
    return settings.DEFAULT_PRICE


class Movie(models.Model):
    code = models.CharField(
        max_length=100, unique=True, help_text="The id used in imports, commands and the API."
    )
    title = models.CharField(max_length=300)
    year = models.PositiveSmallIntegerField(null=True, blank=True)
    genres = models.ManyToManyField(Genre, blank=True, related_name="movies")
    directors = models.ManyToManyField(Person, blank=True, related_name="directed")
    cast = models.ManyToManyField(Person, blank=True, related_name="acted_in")
    imdb_id = models.CharField(max_length=20, blank=True, db_index=True)
    price = models.DecimalField(
        max_digits=9, decimal_places=2, default=default_price, validators=[MinValueValidator(0)]
    )
    overview = models.TextField(blank=True)
    poster_url = models.URLField(max_length=500, blank=True)
    delivery_url = models.URLField(
        max_length=500, blank=True, help_text="Shown only to shoppers who own the film."
    )
    available = models.BooleanField(default=True, help_text="Untick to withdraw the film.")

    def __str__(self) -> str:
        return self.title


def on_sale() -> models.QuerySet[Movie]:
    return Movie.objects.filter(available=True)


def create_placeholders(codes: Sequence[str]) -> None:
    """Make a film, titled with its id, for each id that an event file brought."""
    Movie.objects.bulk_create(Movie(code=code, title=code) for code in codes)
