"""What if I change the weights?"""

from typing import Any

from django import forms
from django.contrib import admin
from django.http import Http404, HttpRequest
from django.urls import URLPattern
from django.utils.translation import gettext as _

from ...console import previews, wording
from ...console.finding import item_names
from ...console.weights import current_weights, set_weights
from ...errors import InvalidInput
from ...models import Behaviour, Job
from ...models.screens import WeightPreview
from ...models.steering import WeightChange
from ..base import require
from ..charts import score_chart
from .screen import Screen


class WeightsForm(forms.Form):
    def __init__(self, data: Any = None) -> None:
        super().__init__(data, prefix="weight", label_suffix="")
        for behaviour in Behaviour.objects.all():
            self.fields[behaviour.name] = forms.FloatField(
                min_value=0,
                max_value=100,
                initial=behaviour.weight,
                help_text=wording.behaviour_meaning(behaviour),
            )


@admin.register(WeightPreview)
class WeightPreviewAdmin(Screen):
    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<int:pk>/", self.preview, "preview")]

    def show(self, request: HttpRequest) -> Any:
        form = WeightsForm()
        if request.method == "POST":
            require(request, "change_behaviour")
            if "restore" in request.POST:
                self.attempt(request, lambda: self._restore(request))
                return self.redirect("weightpreview_changelist")
            if "suggest" in request.POST:
                return self.redirect("weightpreview_preview", previews.queue_suggestion().pk)
            if (form := WeightsForm(request.POST)).is_valid():
                job = previews.queue_preview(weights=form.cleaned_data)
                return self.redirect("weightpreview_preview", job.pk)
        return self.page(
            request,
            "weights",
            form=form,
            changes=WeightChange.objects.select_related("user")[:50],
            previews=[(job, wording.job_name(job)) for job in previews.recent_previews()],
        )

    def _restore(self, request: HttpRequest) -> str:
        number = request.POST["restore"]
        change = WeightChange.objects.filter(pk=number).first() if number.isdecimal() else None
        if change is None:
            raise InvalidInput(_("That change is not in the history."))
        return _apply(request, change.before)

    def preview(self, request: HttpRequest, pk: int) -> Any:
        job = previews.find_preview(pk)
        if job is None:
            raise Http404
        result = job.result if job.status == Job.Status.DONE and job.result else {}
        if request.method == "POST" and "after" in result:
            require(request, "change_behaviour")
            self.attempt(request, lambda: _apply(request, result["after"]["weights"]))
            return self.redirect("weightpreview_changelist")
        return self.page(
            request,
            "progress" if "progress" in request.GET else "preview",
            title=wording.job_name(job),
            job=job,
            busy=job.status in (Job.Status.QUEUED, Job.Status.RUNNING),
            result=result,
            **(_comparison(result) if "after" in result else {}),
        )


def _apply(request: HttpRequest, weights: dict[str, float]) -> str:
    known = {name: weights[name] for name in current_weights() if name in weights}
    set_weights(weights=known, user=request.user)
    return _("The weights are saved. Lists change as soon as the rebuild has finished.")


def _comparison(result: dict[str, Any]) -> dict[str, Any]:
    before, after, saved = result["before"], result["after"], current_weights()
    scores = [
        wording.score_row(label, side["scores"]["algorithms"]["blend"])
        for label, side in ((_("Saved weights"), before), (_("New weights"), after))
        if before["scores"] and after["scores"]
    ]
    names = item_names([key for side in (before, after) for keys in side["lists"] for key in keys])
    samples = [
        {
            "profile": profile,
            "before": [(names[key], key not in new) for key in old],
            "after": [(names[key], key not in old) for key in new],
            "changed": len(set(new) - set(old)),
        }
        for profile, old, new in previews.surviving_samples(result)
    ]
    return {
        "weights": [(n, before["weights"].get(n), after["weights"].get(n)) for n in saved],
        "outdated": before["weights"] != saved,
        "scores": scores,
        "score_chart": score_chart(scores),
        "lead": wording.compare(scores[1], scores[0]) if scores else None,
        "samples": samples,
    }
