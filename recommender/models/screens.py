"""The console's screens. A proxy gives each a line in the admin's menu, and a permission."""

from django.utils.translation import gettext_lazy as _

from .attribution import Sale
from .builds import Build
from .events import Item
from .steering import Rule, WeightChange


class Overview(Build):
    class Meta:
        proxy = True
        default_permissions = ("view",)
        verbose_name = _("overview")
        verbose_name_plural = _("1. Is it working?")


class WeightPreview(WeightChange):
    class Meta:
        proxy = True
        default_permissions = ("view",)
        verbose_name = _("weight preview")
        verbose_name_plural = _("2. What if I change the weights?")


class Inspector(Item):
    class Meta:
        proxy = True
        default_permissions = ("view",)
        verbose_name = _("shopper inspector")
        verbose_name_plural = _("3. Why this item?")


class Steering(Rule):
    class Meta:
        proxy = True
        default_permissions = ("view",)
        verbose_name = _("steering summary")
        verbose_name_plural = _("4. Can I steer it?")


class SalesReport(Sale):
    class Meta:
        proxy = True
        default_permissions = ("view",)
        verbose_name = _("sales report")
        verbose_name_plural = _("5. Does it sell?")
