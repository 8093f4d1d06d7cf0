"""From a shopper's events and the live build to a list with reasons."""


def warm_up() -> None:
    """Open the live build and load every kernel that a request uses, before traffic comes."""
    from ..engine.shelves import rehearse
    from .live import current

    rehearse(current().edition.model)
