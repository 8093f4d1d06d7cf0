"""A shopper's rights over their data. Pages and the API both call these."""

from datetime import datetime
from math import ceil
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.http import HttpRequest

from movieshop.checkout.models import CartItem
from movieshop.checkout.privacy import export_orders
from movieshop.reviews import guests
from movieshop.uploads.models import Entry
from recommender.shortcuts import erase, export_attribution, export_history, record

from .consent import OPTED_OUT_SESSION_KEY
from .models import OptOut


def erasure_days() -> int:
    """The longest that an erased history can stay in stored builds."""
    return ceil(settings.RECOMMENDER["KEEP_BUILDS_DAYS"]) + 1


@transaction.atomic
def set_personalisation(*, user: User, on: bool) -> None:
    """Off erases what the recommender holds; on tells it again what the shop's own rows say."""
    if on:
        changed = bool(OptOut.objects.filter(user=user).delete()[0])
    else:
        changed = OptOut.objects.get_or_create(user=user)[1]
        erase(user)
    user.opted_out = not on  # type: ignore[attr-defined]  # What the consent hook remembers.
    if on and changed:
        _replay(user)


def _replay(user: User) -> None:
    for rating in user.ratings.select_related("movie"):
        record(user, rating.movie, "rating", rating.stars, time=rating.time)
    for vote in user.votes.select_related("movie"):
        record(user, vote.movie, "vote", vote.value, time=vote.time)
    for bookmark in user.bookmarks.select_related("movie"):
        record(user, bookmark.movie, "bookmark", time=bookmark.time)
    for tag in user.tags.select_related("movie"):
        record(user, tag.movie, "tag", text=tag.text, time=tag.time)
    for comment in user.comments.select_related("movie"):
        record(user, comment.movie, "comment", text=comment.text, time=comment.time)
    for licence in user.licences.select_related("movie"):
        record(user, licence.movie, "purchase", time=licence.granted)


def set_guest_personalisation(*, request: HttpRequest, on: bool) -> None:
    request.session[OPTED_OUT_SESSION_KEY] = not on
    if not on:
        erase_guest(request=request)


def keep_guest_choice(*, request: HttpRequest, user: User) -> None:
    """Someone who opted out as a guest is still opted out in the account that they open."""
    if request.session.pop(OPTED_OUT_SESSION_KEY, False):
        set_personalisation(user=user, on=False)


def export_account(*, user: User) -> dict[str, Any]:
    """Everything held about the shopper, ready for JSON."""
    return {
        "account": {
            "username": user.username,
            "email": user.email,
            "joined": user.date_joined.isoformat(),
            "personalisation": not OptOut.objects.filter(user=user).exists(),
        },
        "ratings": _rows(user.ratings.all(), "time", "stars"),
        "votes": _rows(user.votes.all(), "time", "value"),
        "bookmarks": _rows(user.bookmarks.all(), "time"),
        "tags": _rows(user.tags.all(), "time", "text"),
        "comments": _rows(user.comments.all(), "time", "text", "edited", "hidden"),
        "reports": _rows(user.reports.all(), "time", movie="comment__movie"),
        "cart": _rows(CartItem.objects.filter(user=user)),
        "library": _rows(user.licences.all(), "granted"),
        "orders": export_orders(user),
        "uploaded": list(
            Entry.objects.filter(upload__user=user).values("title", "year", "acts", "outcome")
        ),
        **export_record(who=user),
    }


def export_record(*, who: User | HttpRequest) -> dict[str, Any]:
    """What the recommender holds, which for a guest is all there is."""
    return {"events": export_history(who), "recommendations": export_attribution(who)}


def _rows(rows: QuerySet[Any], *fields: str, movie: str = "movie") -> list[dict[str, Any]]:
    named = rows.values(*fields, item=F(f"{movie}__code"), title=F(f"{movie}__title"))
    return [
        {
            key: value.isoformat() if isinstance(value, datetime) else value
            for key, value in row.items()
        }
        for row in named
    ]


@transaction.atomic
def erase_account(*, user: User) -> None:
    """Delete the account and all that hangs on it. Orders stay, with no trace of the buyer."""
    erase(user)
    user.delete()


def erase_guest(*, request: HttpRequest) -> None:
    erase(request)
    request.session.pop(guests.SESSION_KEY, None)
