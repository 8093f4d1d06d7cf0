"""Does it sell?"""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from ...attribution.reports import Funnel, credited_share, funnels, total
from ...console.results import result_of
from ...console.wording import shelf_title
from ...engine.shelves import SHELVES
from ...models.screens import SalesReport
from ...models.steering import Experiment
from ..base import csv_download
from ..charts import bar_chart
from .screen import Screen

FIGURES = ["impressions", "clicks", "click_through", "purchases", "conversion", "revenue"]
GROUPS = ("shelf", "position", "build")
POSITIONS_CHARTED = 12


class PeriodForm(forms.Form):
    days = forms.TypedChoiceField(
        label=_("Period"),
        coerce=int,
        choices=[(7, _("Last 7 days")), (30, _("Last 30 days")), (90, _("Last 90 days"))],
    )
    shelf = forms.ChoiceField(
        label=_("Shelf"),
        required=False,
        choices=lambda: [(name, shelf_title(name)) for name in ("", *SHELVES)],
    )


@admin.register(SalesReport)
class SalesReportAdmin(Screen):
    def show(self, request: HttpRequest) -> Any:
        form = PeriodForm({"days": "30"} | request.GET.dict(), label_suffix="")
        form.full_clean()
        chosen: dict[str, Any] = {"days": 30, "shelf": ""} | form.cleaned_data
        since = timezone.now() - timedelta(days=chosen["days"])
        groups = {by: funnels(by, since=since, shelf=chosen["shelf"]) for by in GROUPS}
        if "export" in request.GET:
            rows = ([_row(by, *pair) for pair in found.items()] for by, found in groups.items())
            return csv_download("shelf-sales", ["by", "name", *FIGURES], rows)
        by_revenue = sorted(groups["shelf"].items(), key=lambda pair: -pair[1].revenue)
        shelves = [(shelf_title(name), funnel) for name, funnel in by_revenue]
        positions = sorted(groups["position"].items())[:POSITIONS_CHARTED]
        builds = sorted(groups["build"].items(), key=lambda pair: -(pair[0] or 0))[:10]
        revenue = {str(_("Revenue")): [float(funnel.revenue) for _title, funnel in shelves]}
        rates = {str(_("Click-through")): [funnel.click_through or 0 for _n, funnel in positions]}
        return self.page(
            request,
            "sales",
            form=form,
            total=total([funnel for _title, funnel in shelves]),
            share=None if chosen["shelf"] else credited_share(since=since),
            shelves=shelves,
            positions=positions,
            builds=[(build or _("None"), funnel) for build, funnel in builds],
            revenue_chart=bar_chart([pair[0] for pair in shelves], revenue, horizontal=True),
            position_chart=bar_chart([pair[0] for pair in positions], rates, percent=True),
            results=[result_of(test) for test in Experiment.objects.select_related("shelf")[:4]],
        )


def _row(by: str, name: Any, funnel: Funnel) -> list[Any]:
    return [by, name, *(getattr(funnel, figure) for figure in FIGURES)]
