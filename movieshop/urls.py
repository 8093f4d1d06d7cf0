from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("api/v1/", include("movieshop.api.urls")),
    path("", include("movieshop.catalog.urls")),
    path("", include("movieshop.reviews.urls")),
    path("", include("movieshop.checkout.urls")),
    path("", include("movieshop.accounts.urls")),
    path("accounts/", include("allauth.urls")),
    path("admin/", admin.site.urls),
    path("recommender/", include("recommender.urls")),
    path("uploads/", include("movieshop.uploads.urls")),
]
