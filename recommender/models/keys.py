"""Credentials for the REST API, and its memory of which events it has taken."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


def digest_of(secret: str) -> str:
    """A fast hash is enough, because a secret is 256 random bits and not a password."""
    return hashlib.sha256(secret.encode()).hexdigest()


class Credential(models.Model):
    PREFIX: str

    name = models.CharField(_("name"), max_length=100)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        abstract = True
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.name

    def issue(self) -> str:
        """Save under a new secret, and return it. It cannot be read again."""
        secret = self.PREFIX + secrets.token_urlsafe(32)
        self.digest = digest_of(secret)
        self.save()
        return secret


class Token(Credential):
    """Lets a program act as one account."""

    PREFIX = "token_"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    #: The account's session hash at issue, so that a new password ends tokens as it ends sessions.
    password_mark = models.CharField(max_length=128, editable=False)

    class Meta(Credential.Meta):
        verbose_name = _("API token")


class ServerKey(Credential):
    """Lets another system act for any of its own users, within the scopes that are ticked."""

    PREFIX = "server_"
    SCOPES = ("events", "shelves", "items", "operations")

    events = models.BooleanField(
        _("events"),
        default=False,
        help_text=_("Post, read and erase the events of any outside user, purchases included."),
    )
    shelves = models.BooleanField(
        _("shelves"),
        default=False,
        help_text=_("Get shelves, tastes and predicted ratings for any outside user."),
    )
    items = models.BooleanField(
        _("items"), default=False, help_text=_("Add to the catalogue and change it.")
    )
    operations = models.BooleanField(
        _("operations"), default=False, help_text=_("Change weights, rebuild and publish builds.")
    )

    class Meta(Credential.Meta):
        verbose_name = _("server key")


class EventReceipt(models.Model):
    """An event id that has been used. It holds only keyed hashes, and so names nobody."""

    KEPT_FOR = timedelta(days=30)

    id = models.CharField(primary_key=True, max_length=40)
    content = models.CharField(max_length=40)
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.id

    @classmethod
    def prune(cls) -> None:
        cls.objects.filter(created__lt=timezone.now() - cls.KEPT_FOR).delete()
