import uuid

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models


class Member(AbstractBaseUser, PermissionsMixin):
    """No username, no date_joined, and a key that is neither a number nor called id."""

    card = models.UUIDField(primary_key=True, default=uuid.uuid4)
    email = models.EmailField(unique=True)
    is_staff = models.BooleanField(default=False)

    USERNAME_FIELD = "email"
    objects = BaseUserManager()


class Plant(models.Model):
    tag = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=100)
    habitat = models.CharField(max_length=20)
    height = models.DecimalField(max_digits=5, decimal_places=2, null=True)
    region = models.CharField(max_length=20, default="north")
    stock = models.PositiveIntegerField(default=1)

    def __str__(self):
        return self.name

    def get_absolute_url(self):
        return f"/plants/{self.pk}/"


class Sale(models.Model):
    buyer = models.ForeignKey(Member, models.CASCADE)
    plant = models.ForeignKey(Plant, models.CASCADE)
    day = models.DateField()

    def __str__(self):
        return f"{self.plant} on {self.day}"


def in_stock():
    return Plant.objects.filter(stock__gt=0)
