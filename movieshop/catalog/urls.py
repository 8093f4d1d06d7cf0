from django.urls import path

from .views import browse, home, movie, shelf, start

app_name = "catalog"
urlpatterns = [
    path("", home.home, name="home"),
    path("start/", start.start, name="start"),
    path("shelves/<slug:name>/", shelf.shelf, name="shelf"),
    path("search/", browse.suggest, name="suggest"),
    path("movies/", browse.browse, name="browse"),
    path("movies/<text:code>/", movie.movie, name="movie"),
    path("genres/<text:name>/", browse.genre, name="genre"),
    path("people/<text:name>/", browse.person, name="person"),
    path("tags/<text:text>/", browse.tag, name="tag"),
    path("media/posters/<text:name>", movie.poster, name="poster"),
]
