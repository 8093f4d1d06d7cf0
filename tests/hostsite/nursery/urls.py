from django.contrib import admin
from django.urls import include, path
from django.views.generic import DetailView

from .models import Plant

urlpatterns = [
    path("plants/<uuid:pk>/", DetailView.as_view(model=Plant)),
    path("office/", admin.site.urls),
    path("hints/", include("recommender.urls")),
]
