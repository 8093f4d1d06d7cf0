from django.urls import path

from .views import privacy, taste

app_name = "accounts"
urlpatterns = [
    path("taste/", taste.taste, name="taste"),
    path("taste/entries/<int:pk>/remove/", taste.remove, name="remove_entry"),
    path("taste/movies/<text:code>/mute/", taste.mute, name="mute"),
    path("privacy/", privacy.overview, name="privacy"),
    path("privacy/personalisation/", privacy.personalisation, name="personalisation"),
    path("privacy/export/", privacy.export, name="export"),
    path("privacy/forget/", privacy.forget_guest, name="forget_guest"),
    path("privacy/delete/", privacy.delete, name="delete"),
]
