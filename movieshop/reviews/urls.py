from django.urls import path

from .views import comments, lists, opinion, tags

app_name = "reviews"
urlpatterns = [
    path("movies/<text:code>/opinion/", opinion.opinion, name="opinion"),
    path("movies/<text:code>/share/", opinion.share, name="share"),
    path("movies/<text:code>/tags/", tags.tags, name="tags"),
    path("movies/<text:code>/comments/", comments.add, name="comment"),
    path("comments/<int:pk>/edit/", comments.edit, name="edit_comment"),
    path("comments/<int:pk>/delete/", comments.delete, name="delete_comment"),
    path("comments/<int:pk>/report/", comments.report, name="report_comment"),
    path("watchlist/", lists.watchlist, name="watchlist"),
    path("ratings/", lists.ratings, name="ratings"),
    path("likes/", lists.votes, {"value": 1}, name="likes"),
    path("not-interested/", lists.votes, {"value": -1}, name="refusals"),
]
