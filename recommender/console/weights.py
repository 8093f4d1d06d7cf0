"""Changing the behaviour weights, and remembering who did."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction

from ..building.rebuild import queue_rebuild
from ..errors import InvalidInput
from ..models import Behaviour, Job
from ..models.steering import WeightChange


def current_weights() -> dict[str, float]:
    return dict(Behaviour.objects.values_list("name", "weight"))


@transaction.atomic
def set_weights(*, weights: Mapping[str, float], user: Any = None) -> Job:
    """Save the weights that are named, all or none, and queue one rebuild."""
    behaviours = {b.name: b for b in Behaviour.objects.select_for_update()}
    before = current_weights()
    for name, weight in weights.items():
        if name not in behaviours:
            raise InvalidInput(f"Unknown behaviour {name!r}. Use one of: {', '.join(behaviours)}.")
        behaviour = behaviours[name]
        behaviour.weight = weight
        try:
            behaviour.clean_fields()
            if behaviour.weight != behaviour.weight:
                raise ValidationError("NaN is neither above nor below any limit.")
        except ValidationError:
            raise InvalidInput(f"The weight of {name} is from 0 to 100, not {weight!r}.") from None
        behaviour.save(update_fields=["weight"])
    return weights_saved(before=before, user=user)


def weights_saved(*, before: Mapping[str, float], user: Any = None) -> Job:
    after = current_weights()
    if any(before.get(name, weight) != weight for name, weight in after.items()):
        WeightChange.objects.create(user=user, before=before, after=after)
    return queue_rebuild()
