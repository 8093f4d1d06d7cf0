"""Which provider takes the money."""

from django.conf import settings
from django.utils.translation import gettext as _

from ..errors import CheckoutError, ProviderUnavailable
from ..models import Order
from .base import Provider
from .pretend import PretendProvider


def current_provider() -> Provider:
    if settings.PAYMENT_PROVIDER == "stripe":
        # Imported here so that a shop without Stripe never loads its large SDK.
        from .stripe_checkout import StripeProvider

        return StripeProvider()
    if settings.PAYMENT_PROVIDER == "test":
        return PretendProvider()
    raise CheckoutError(_("Payments are not set up in this shop, so nothing can be bought yet."))


def provider_of(order: Order) -> Provider:
    # The test provider never reports a payment, so it can always close and refund its orders.
    if order.provider == PretendProvider.name:
        return PretendProvider()
    if order.provider != settings.PAYMENT_PROVIDER:
        raise ProviderUnavailable(_("The payment provider of this order is no longer set up."))
    return current_provider()
