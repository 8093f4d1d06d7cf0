"""Whether the figures on show come from the simulated audience."""

from recommender.models import Batch


def audience_is_simulated() -> bool:
    """One query, of a table that has a row for each import."""
    return Batch.objects.filter(simulated=True, complete=True).exists()
