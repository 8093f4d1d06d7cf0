"""A shopper's orders, for their data export."""

from typing import Any

from django.contrib.auth.models import User

from .models import Order


def export_orders(user: User) -> list[dict[str, Any]]:
    return [
        {
            "reference": str(order.reference),
            "status": order.status,
            "placed": order.created.isoformat(),
            "paid": order.paid.isoformat() if order.paid else None,
            "currency": order.currency,
            "total": str(order.total),
            "refunded": str(order.refunded),
            "films": [
                {"item": line.code, "title": line.title, "price": str(line.price)}
                for line in order.lines.all()
            ],
        }
        # Chunks keep each prefetch under SQLite's limit on variables.
        for order in Order.objects.filter(user=user).prefetch_related("lines").iterator(500)
    ]
