"""What `check --deploy` asks of the shop, beyond Django's own checks."""

from typing import Any

from django.conf import settings
from django.core import checks


@checks.register(deploy=True)
def check_mail(**kwargs: Any) -> list[checks.CheckMessage]:
    if "console" not in settings.EMAIL_BACKEND:
        return []
    return [
        checks.Warning(
            "Mail, password-reset links included, is printed and not sent.",
            hint="Set EMAIL_URL, such as smtp+tls://user:password@smtp.example.com:587.",
            id="operations.W001",
        )
    ]
