from typing import Any

from django.apps import AppConfig


class AccountsConfig(AppConfig):
    name = "movieshop.accounts"

    def ready(self) -> None:
        from allauth.account.signals import user_signed_up

        user_signed_up.connect(_keep_guest_choice)


def _keep_guest_choice(*, request: Any, user: Any, **kwargs: Any) -> None:
    from .privacy import keep_guest_choice

    keep_guest_choice(request=request, user=user)
