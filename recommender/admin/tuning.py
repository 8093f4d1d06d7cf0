"""Behaviour weights and tuning. Saving either queues a rebuild."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.db import transaction
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from ..building.rebuild import queue_rebuild
from ..console.weights import current_weights, weights_saved
from ..models import Behaviour, Tuning
from .base import ConsoleAdmin

QUEUED = _("A rebuild is queued. Lists change as soon as it has finished.")


class RebuildingAdmin(ConsoleAdmin):
    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        queue_rebuild()
        self.message_user(request, QUEUED)


@admin.register(Behaviour)
class BehaviourAdmin(ConsoleAdmin):
    list_display = ["name", "weight", "kind"]
    list_editable = ["weight"]
    change_list_template = "admin/recommender/behaviour_list.html"

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        """The host's code uses the name, and stored values are only right for their kind."""
        return ["name", "kind"] if obj else []

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return ["name", "kind", "weight"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return self._as_one_change(super().changelist_view, request, extra_context)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return self._as_one_change(super().changeform_view, request, *args, **kwargs)

    def _as_one_change(
        self, view: Callable[..., Any], request: HttpRequest, *args: Any, **kwargs: Any
    ) -> Any:
        """However many rows are saved, there is one line of history and one rebuild."""
        if request.method != "POST":
            return view(request, *args, **kwargs)
        with transaction.atomic():
            before = current_weights()
            response = view(request, *args, **kwargs)
            if current_weights() != before:
                weights_saved(before=before, user=request.user)
                self.message_user(request, QUEUED)
        return response


@admin.register(Tuning)
class TuningAdmin(RebuildingAdmin):
    fieldsets = [
        (_("Ratings"), {"fields": ["neutral_rating"]}),
        (
            _("What counts as noise"),
            {
                "fields": [
                    "repeat_seconds",
                    "undo_seconds",
                    "bounce_seconds",
                    "idle_seconds",
                    "burst_per_minute",
                    "crawler_views",
                ]
            },
        ),
        (
            _("Predicted ratings"),
            {
                "fields": [
                    "predictor",
                    "predictor_measure",
                    "predictor_neighbours",
                    "centre_item_predictions",
                ]
            },
        ),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
