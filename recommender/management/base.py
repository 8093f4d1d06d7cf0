"""What the recommender's commands have in common."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib.auth import get_user_model
from django.core.management.base import BaseCommand, CommandError

from ..catalogue import items_by_key
from ..errors import InvalidInput
from ..models import Profile
from ..profiles import Outsider, Who, find_profile

#: Names an account where an imported id is expected, since the two may be spelt alike.
ACCOUNT_PREFIX = "account:"


class RecommenderCommand(BaseCommand):
    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except InvalidInput as error:
            raise CommandError(error) from error

    def say(self, message: str) -> None:
        self.stderr.write(message, style_func=str)

    def write_csv(self, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        writer = csv.writer(self.stdout, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)


def item_named(key: str) -> Any:
    if (item := items_by_key([key]).get(key)) is None:
        raise InvalidInput(f"There is no item with the id {key!r}.")
    return item


def shopper_named(name: str) -> Who:
    """An imported id or, failing that, an account's user name."""
    if profile := find_profile(Outsider(name)):
        return profile
    users = get_user_model()
    try:
        return users._default_manager.get_by_natural_key(name.removeprefix(ACCOUNT_PREFIX))
    except users.DoesNotExist:
        raise InvalidInput(f"There is no imported user or account called {name!r}.") from None


def name_of(profile: Profile) -> str:
    return profile.outside_id or f"{ACCOUNT_PREFIX}{profile.user and profile.user.get_username()}"
