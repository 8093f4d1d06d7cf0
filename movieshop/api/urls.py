from django.urls import include, path

from movieshop.accounts import api as accounts
from movieshop.catalog import api as catalog
from movieshop.checkout import api as checkout
from movieshop.reviews import api as reviews

_movie = [
    path("", catalog.OneMovie.as_view(), name="movie"),
    path("rating/", reviews.MovieRating.as_view(), name="rating"),
    path("vote/", reviews.MovieVote.as_view(), name="vote"),
    path("bookmark/", reviews.MovieBookmark.as_view(), name="bookmark"),
    path("tags/", reviews.MovieTags.as_view(), name="movie_tags"),
    path("comments/", reviews.MovieComments.as_view(), name="movie_comments"),
]
_orders = [
    path("", checkout.Orders.as_view(), name="orders"),
    path("<uuid:reference>/", checkout.OneOrder.as_view(), name="order"),
    path("<uuid:reference>/cancel/", checkout.Cancellation.as_view(), name="cancel"),
    path("<uuid:reference>/test-payment/", checkout.TestPayment.as_view(), name="test_payment"),
]

app_name = "api"
urlpatterns = [
    path("movies/", catalog.Movies.as_view(), name="movies"),
    path("movies/<text:item>/", include(_movie)),
    path("genres/", catalog.Genres.as_view(), name="genres"),
    path("ratings/", reviews.own_list("ratings", reviews.OwnRating), name="ratings"),
    path("votes/", reviews.own_list("votes", reviews.OwnVote), name="votes"),
    path("bookmarks/", reviews.own_list("bookmarks", reviews.Opinion), name="bookmarks"),
    path("tags/", reviews.own_list("tags", reviews.OwnTag), name="tags"),
    path("comments/", reviews.own_list("comments", reviews.OwnComment), name="comments"),
    path("comments/<int:id>/", reviews.OneComment.as_view(), name="comment"),
    path("comments/<int:id>/report/", reviews.CommentReport.as_view(), name="report"),
    path("cart/", checkout.Cart.as_view(), name="cart"),
    path("cart/<text:item>/", checkout.CartEntry.as_view(), name="cart_entry"),
    path("orders/", include(_orders)),
    path("library/", checkout.Library.as_view(), name="library"),
    path("accounts/", accounts.Accounts.as_view(), name="accounts"),
    path("me/", accounts.Me.as_view(), name="me"),
    path("me/export/", accounts.Export.as_view(), name="export"),
    path("me/erase/", accounts.Erasure.as_view(), name="erase"),
    path("", include("recommender.api.urls")),
]
