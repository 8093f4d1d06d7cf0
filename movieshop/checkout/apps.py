from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in
from django.core import checks
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from .checks import real_money_is_taken


class CheckoutConfig(AppConfig):
    name = "movieshop.checkout"
    verbose_name = _("Sales")

    def ready(self) -> None:
        checks.register(real_money_is_taken, deploy=True)
        user_logged_in.connect(on_sign_in)


def on_sign_in(request: HttpRequest, user: Any, **_signal: Any) -> None:
    from .cart import merge_guest_cart

    merge_guest_cart(user=user, session=request.session)
