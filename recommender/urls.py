from django.urls import path

from . import views

app_name = "recommender"
urlpatterns = [path("beacon/", views.beacon, name="beacon")]
