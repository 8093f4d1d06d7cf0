"""Orders and refunds in the admin. Money records are read, never edited or deleted."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from .errors import CheckoutError, ProviderUnavailable
from .models import Order, OrderLine, Refund
from .money import format_money
from .refunds import refund_order, refundable_lines
from .settlement import refresh_order


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class PartOfOrder(ReadOnly, admin.TabularInline):
    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        """Whoever may open the order may see all of it."""
        return True


class LineInline(PartOfOrder):
    model = OrderLine
    fields = readonly_fields = ("title", "code", "price", "refunded")

    def get_queryset(self, request: HttpRequest) -> QuerySet[OrderLine]:
        return super().get_queryset(request).select_related("order", "refund")

    @admin.display(description=_("refunded"), boolean=True)
    def refunded(self, line: OrderLine) -> bool:
        return line.is_refunded


class RefundInline(PartOfOrder):
    model = Refund
    fields = ("created", "amount", "status", "reason", "provider_id")
    readonly_fields = ("created",)


class NeedsAttention(admin.SimpleListFilter):
    title = _("attention")
    parameter_name = "attention"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("yes", gettext("Needs attention"))]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Order]) -> QuerySet[Order]:
        return queryset.exclude(problem="") if self.value() else queryset


class RefundForm(forms.Form):
    lines = forms.MultipleChoiceField(
        label=_("Films to refund"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={
            "required": _("Tick at least one film."),
            "invalid_choice": _("One of those films has been refunded already."),
        },
    )

    def __init__(self, order: Order, data: Any) -> None:
        self.offered = {str(line.pk): line for line in refundable_lines(order)}
        super().__init__(data, initial={"lines": list(self.offered)})
        self.fields["lines"].choices = [  # type: ignore[attr-defined]
            (key, f"{line.title}: {format_money(line.price, order.currency)}")
            for key, line in self.offered.items()
        ]

    def clean_lines(self) -> set[OrderLine]:
        return {self.offered[key] for key in self.cleaned_data["lines"]}


@admin.register(Order)
class OrderAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ("number", "created", "customer", "status", "amount", "paid_back", "problem")
    list_filter = (NeedsAttention, "status", "created")
    list_select_related = ("user",)
    search_fields = (
        "^reference",
        "user__username",
        "user__email",
        "lines__title",
        "payment_id__exact",
        "session_id__exact",
    )
    search_help_text = _("Order number, customer, film, or the provider's id.")
    show_full_result_count = False
    view_on_site = False  # That page is the customer's alone.
    fieldsets = (
        (None, {"fields": ("customer", "status", "amount", "paid_back", "problem")}),
        (_("Dates"), {"fields": ("created", "paid", "receipt_sent")}),
        (_("Payment"), {"fields": ("provider", "reference", "session_id", "payment_id")}),
    )
    inlines = (LineInline, RefundInline)
    actions = ("ask_provider", "mark_dealt_with")
    change_form_template = "checkout/admin/order.html"

    @admin.display(description=_("number"), ordering="id")
    def number(self, order: Order) -> str:
        return order.number

    @admin.display(description=_("customer"))
    def customer(self, order: Order) -> str:
        return str(order.user or _("Deleted account"))

    @admin.display(description=_("total"), ordering="total")
    def amount(self, order: Order) -> str:
        return format_money(order.total, order.currency)

    @admin.display(description=_("refunded"), ordering="refunded")
    def paid_back(self, order: Order) -> str | None:
        return format_money(order.refunded, order.currency) if order.refunded else None

    def has_refund_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("checkout.refund_order")

    @admin.action(description=_("Check with the payment provider"), permissions=["refund"])
    def ask_provider(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        if orders.count() > self.list_per_page:
            self.message_user(request, _("Check one page of orders at a time."), messages.ERROR)
            return
        for order in orders:
            try:
                refresh_order(order=order)
            except CheckoutError as error:
                self.message_user(request, f"{order}: {error}", messages.ERROR)
                return
        self.message_user(request, _("The orders now agree with the provider."))

    @admin.action(description=_("Mark as dealt with"), permissions=["refund"])
    def mark_dealt_with(self, request: HttpRequest, orders: QuerySet[Order]) -> None:
        for order in orders.exclude(problem=""):
            self.log_change(request, order, f"{_('Dealt with')}: {order.problem}")
            Order.objects.filter(pk=order.pk).update(problem="")

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.refund_view)
        return [path("<int:pk>/refund/", view, name="checkout_order_refund"), *super().get_urls()]

    def refund_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not (self.has_view_permission(request) and self.has_refund_permission(request)):
            raise PermissionDenied
        order = get_object_or_404(Order, pk=pk)
        form = RefundForm(order, request.POST if request.method == "POST" else None)
        if form.is_valid():
            self._refund(request, order, form.cleaned_data["lines"])
            return redirect("admin:checkout_order_change", order.pk)
        context = {
            **self.admin_site.each_context(request),
            "title": _("Refund order %(number)s") % {"number": order.number},
            "opts": self.opts,
            "order": order,
            "form": form,
        }
        return TemplateResponse(request, "checkout/admin/refund.html", context)

    def _refund(self, request: HttpRequest, order: Order, lines: set[OrderLine]) -> None:
        try:
            refund = refund_order(order=order, lines=lines)
        except ProviderUnavailable:
            level = messages.WARNING
            outcome = gettext("The provider did not answer. The refund will be sent again.")
        except CheckoutError as error:
            level, outcome = messages.ERROR, str(error)
        else:
            level = messages.ERROR if refund.status == Refund.Status.FAILED else messages.SUCCESS
            outcome = gettext("Refund of %(amount)s: %(status)s.") % {
                "amount": format_money(refund.amount, order.currency),
                "status": refund.get_status_display().lower(),
            }
        self.log_change(request, order, outcome)
        self.message_user(request, outcome, level)


@admin.register(Refund)
class RefundAdmin(ReadOnly, admin.ModelAdmin):
    list_display = ("created", "order", "paid_back", "status", "reason")
    list_filter = ("status", "reason", "created")
    list_select_related = ("order",)
    search_fields = ("^order__reference", "provider_id__exact")
    fields = ("order", "created", "paid_back", "status", "reason", "provider_id")

    @admin.display(description=_("amount"), ordering="amount")
    def paid_back(self, refund: Refund) -> str:
        return format_money(refund.amount, refund.order.currency)
