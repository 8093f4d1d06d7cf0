"""What the shop changes in allauth."""

import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter

logger = logging.getLogger(__name__)


class ShopAdapter(DefaultAccountAdapter):
    def send_confirmation_mail(self, *args: Any, **kwargs: Any) -> None:
        """The account exists by now and works unconfirmed, and the mail can be asked for again."""
        try:
            super().send_confirmation_mail(*args, **kwargs)
        except OSError:  # Which SMTP's own errors are too.
            logger.exception("An address's confirmation could not be sent.")
