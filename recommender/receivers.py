"""Signal wiring. The work itself is done elsewhere."""

from typing import Any

from django.contrib.auth.signals import user_logged_in
from django.db.models.signals import m2m_changed, post_delete, post_save
from django.dispatch import receiver

from .conf import config
from .models import Behaviour, Shelf, SimilarityTable, State, Tuning
from .profiles import merge_guest

#: Counts this process's edits to the host's items, so that it need not wait to see them.
item_edits = 0


@receiver(user_logged_in)
def _merge_guest(*, request: Any, user: Any, **kwargs: Any) -> None:
    merge_guest(request=request, user=user)


@receiver([post_save, post_delete], sender=Behaviour)
@receiver([post_save, post_delete], sender=Shelf)
@receiver([post_save, post_delete], sender=SimilarityTable)
@receiver(post_save, sender=Tuning)
def _revise(**kwargs: Any) -> None:
    State.revise()


@receiver([post_save, m2m_changed])
def _count_item_edit(*, instance: Any, **kwargs: Any) -> None:
    global item_edits
    item_edits += instance._meta.label_lower == config().item_model.lower()
