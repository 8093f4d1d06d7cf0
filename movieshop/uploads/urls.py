from django.urls import path

from . import views

app_name = "uploads"
urlpatterns = [
    path("", views.start, name="start"),
    path("report/", views.report, name="report"),
    path("report/delete/", views.delete, name="delete"),
    path("report/<int:entry_id>/", views.choose, name="choose"),
]
