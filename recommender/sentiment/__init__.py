"""How much a comment or a tag praises a film."""

from .scoring import score

__all__ = ["score"]
