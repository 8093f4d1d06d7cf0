"""What a shopper has ordered and what they own."""

from typing import cast
from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from ..errors import CheckoutError
from ..library import owned_movies
from ..models import Order
from ..orders import orders_of
from ..settlement import cancel_order

ORDERS_A_PAGE = 20
FILMS_A_PAGE = 48


def own_order(request: HttpRequest, reference: UUID) -> Order:
    return get_object_or_404(Order, user=request.user, reference=reference)


@require_safe
@never_cache
@login_required
def history(request: HttpRequest) -> HttpResponse:
    orders = Paginator(orders_of(cast(User, request.user)), ORDERS_A_PAGE)
    page = orders.get_page(request.GET.get("page"))
    return render(request, "checkout/orders.html", {"page": page})


@require_safe
@never_cache
@login_required
def detail(request: HttpRequest, reference: UUID) -> HttpResponse:
    order = own_order(request, reference)
    lines = order.lines.select_related("movie", "refund", "licence")
    return render(request, "checkout/order.html", {"order": order, "lines": lines})


@require_POST
@login_required(redirect_field_name=None)
def cancel(request: HttpRequest, reference: UUID) -> HttpResponse:
    order = own_order(request, reference)
    try:
        cancel_order(order=order)
    except CheckoutError as error:
        messages.error(request, str(error))
    return redirect(order)


@require_safe
@never_cache
@login_required
def library(request: HttpRequest) -> HttpResponse:
    page = Paginator(owned_movies(request.user), FILMS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "checkout/library.html", {"page": page})
