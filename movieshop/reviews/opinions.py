"""What the shopper behind a request thinks of each film, read once however many are shown."""

from functools import cached_property

from django.http import HttpRequest

from . import guests


class Opinions:
    def __init__(self, request: HttpRequest) -> None:
        self.request = request

    @classmethod
    def of(cls, request: HttpRequest) -> "Opinions":
        return vars(request).setdefault("_opinions", cls(request))

    @cached_property
    def stars(self) -> dict[int, float]:
        user = self.request.user
        return (
            dict(user.ratings.order_by().values_list("movie", "stars"))
            if user.is_authenticated
            else {}
        )

    @cached_property
    def votes(self) -> dict[int, int]:
        user = self.request.user
        if user.is_authenticated:
            return dict(user.votes.order_by().values_list("movie", "value"))
        return guests.votes(self.request)

    @cached_property
    def bookmarks(self) -> set[int]:
        user = self.request.user
        if not user.is_authenticated:
            return set()
        return set(user.bookmarks.order_by().values_list("movie", flat=True))

    def any(self) -> bool:
        return bool(self.stars or self.votes or self.bookmarks)
