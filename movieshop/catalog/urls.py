from django.urls import path
from django.views.generic import TemplateView

page = TemplateView.as_view(template_name="base.html")

app_name = "catalog"
urlpatterns = [
    path("", page, name="home"),
    path("movies/", page, name="browse"),
    path("movies/<text:code>/", page, name="movie"),
]
