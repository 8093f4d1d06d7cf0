class InvalidInput(ValueError):
    """The caller asked for something that cannot be done. The message is fit to show them."""
