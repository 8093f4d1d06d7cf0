"""What the recommender's commands have in common."""

import csv
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db.models import Exists, OuterRef, QuerySet

from ..catalogue import items_by_key
from ..errors import InvalidInput
from ..files import safe_cell
from ..models import Event, Profile
from ..profiles import Who
from ..texts import is_storable

#: Names an account where an imported id is expected, since the two may be spelt alike.
ACCOUNT_PREFIX = "account:"
#: Such as -5, +4412 and @ann. With no bracket, bar or quote, a spreadsheet has nothing to run.
HARMLESS_ID = re.compile(r"[-+@][\w.-]*")


class RecommenderCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except InvalidInput as error:
            raise CommandError(error) from error
        except BrokenPipeError:
            # A reader such as `head` has had enough. Python would flush once more as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def write_csv(self, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)


def id_cell(text: str) -> str:
    """An id as it was imported, unless a spreadsheet would run it."""
    return text if HARMLESS_ID.fullmatch(text) else safe_cell(text)


def item_named(key: str) -> Any:
    if (item := items_by_key([key]).get(key)) is None:
        raise InvalidInput(f"There is no item with the id {key!r}.")
    return item


def shopper_named(name: str) -> Who:
    """An imported id or, failing that, an account's user name."""
    users = get_user_model()
    if is_storable(name):
        if imported := everyone().filter(outside_id=name).first():
            return imported
        with suppress(users.DoesNotExist, ValidationError, ValueError):
            return users._default_manager.get_by_natural_key(name.removeprefix(ACCOUNT_PREFIX))
    raise InvalidInput(f"There is no imported user or account called {name!r}.")


def everyone() -> QuerySet[Profile]:
    """Accounts and imported ids that have events. An unfinished import has profiles already."""
    acted = Exists(Event.objects.visible().filter(profile=OuterRef("pk")))
    return Profile.objects.filter(acted, guest=None).select_related("user").order_by("id")


def name_of(profile: Profile) -> str:
    if profile.outside_id or profile.user is None:
        return str(profile.outside_id)
    return f"{ACCOUNT_PREFIX}{profile.user.get_username()}"
