from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.utils.translation import gettext_lazy as _


class ReviewsConfig(AppConfig):
    name = "movieshop.reviews"
    verbose_name = _("Reviews")

    def ready(self) -> None:
        user_logged_in.connect(_adopt_guest_votes)


def _adopt_guest_votes(*, request: Any, user: Any, **kwargs: Any) -> None:
    from .guests import adopt_votes

    adopt_votes(request=request, user=user)
