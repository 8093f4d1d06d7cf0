"""A/B tests: starting one, and reading its result."""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from ..attribution import experiments
from ..console import results, wording
from ..models import Shelf
from ..models.steering import OPTIONS, Experiment
from .base import ConsoleAdmin, require
from .charts import interval_chart
from .steering import OPTION_HELP, ShelfChoice, options_of


class ExperimentForm(forms.ModelForm):
    class Meta:
        field_classes = {"shelf": ShelfChoice}
        help_texts = OPTION_HELP

    def clean(self) -> None:
        """An option left empty, or of no use on this shelf, stays as the shelf has it."""
        super().clean()
        if shelf := self.cleaned_data.get("shelf"):
            for name in OPTIONS:
                if name not in options_of(shelf.name) or self.cleaned_data.get(name) in (None, ""):
                    self.cleaned_data[name] = getattr(shelf, name)


@admin.register(Experiment)
class ExperimentAdmin(ConsoleAdmin):
    """A test cannot be edited: its figures would mix two different sides B."""

    form = ExperimentForm
    list_display = ["name", "where", "goal", "started", "state"]
    list_select_related = ["shelf"]
    fieldsets = [
        (None, {"fields": ["name", "shelf", "goal", "days"]}),
        (
            _("Side B"),
            {
                "description": _(
                    "Half of the shoppers get these options; half, the shelf as it is."
                ),
                "fields": [*OPTIONS],
            },
        ),
    ]

    class Media:
        js = ["recommender/console.js"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        shelves = {str(shelf.pk): shelf for shelf in Shelf.objects.all()}
        shelf = shelves.get(request.GET.get("shelf", "")) or next(iter(shelves.values()), None)
        options = {name: getattr(shelf, name, None) for name in OPTIONS}
        return {**super().get_changeform_initial_data(request), "shelf": shelf, **options}

    def response_post_save_add(self, request: HttpRequest, obj: Any) -> Any:
        return self.redirect("experiment_change", obj.pk)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """The stock page would load every list that was shown in the test."""
        return [str(test) for test in objs], {}, set(), []

    @admin.display(description=_("shelf"))
    def where(self, test: Experiment) -> str:
        return wording.shelf_title(test.shelf.name)

    @admin.display(description=_("state"))
    def state(self, test: Experiment) -> str:
        return results.state_of(test)

    def get_urls(self) -> list[URLPattern]:
        return [self.route("<int:pk>/end/", require_POST(self.end), "end"), *super().get_urls()]

    def end(self, request: HttpRequest, pk: int) -> Any:
        require(request, "change_experiment")
        test = get_object_or_404(Experiment, pk=pk)

        def adopt() -> str:
            require(request, "change_shelf")
            experiments.adopt(test=test)
            self.log_change(request, test.shelf, f"Took side B of the test {test}.")
            return str(_("Every shopper now gets side B."))

        def stop() -> str:
            experiments.stop(test=test)
            self.log_change(request, test, "Stopped.")
            return str(_("The test has stopped. Every shopper gets side A."))

        self.attempt(request, adopt if "adopt" in request.POST else stop)
        return self.redirect("experiment_change", pk)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        test = context["original"]
        if test is None:
            context |= {"show_save_and_add_another": False, "show_save_and_continue": False}
            return super().render_change_form(request, context, *args, **kw)
        result = results.result_of(test)
        return self.page(
            request,
            "experiment",
            title=test.name,
            result=result,
            options=results.differences(test, options_of(test.shelf.name)),
            chart=interval_chart(result.bars, percent=test.goal != Experiment.Goal.REVENUE),
        )
