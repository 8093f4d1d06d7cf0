"""The receipt. It is sent by a job, so a failing mail server cannot hold up a purchase."""

from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from recommender.jobs import job
from recommender.models import Job

from .models import Order


@job
def send_receipt(job: Job, order_id: int) -> bool:
    unsent = Order.objects.filter(pk=order_id, status=Order.Status.PAID, receipt_sent=None)
    order = unsent.select_related("user").first()
    if order is None or order.user is None or not order.user.email:
        return False
    with translation.override(order.language or None):
        send_mail(
            subject=_("Your receipt for order %(number)s") % {"number": order.number},
            message=render_to_string("checkout/receipt.txt", {"order": order}),
            from_email=None,
            recipient_list=[order.user.email],
        )
    unsent.update(receipt_sent=timezone.now())
    return True
