class CheckoutError(Exception):
    """Something cannot be done. The message is fit to show to whoever asked."""


class ProviderUnavailable(CheckoutError):
    """The provider gave no clear answer: the request may or may not have taken effect."""


class ProviderRefused(CheckoutError):
    """The provider said no, and did nothing."""
