from django.conf import settings
from django.db import models


class OptOut(models.Model):
    """This shopper has asked not to be recorded or given personal lists."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="opt_out"
    )
    time = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return str(self.user)
