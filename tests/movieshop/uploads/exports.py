"""Exports in the shapes that Letterboxd and IMDb give them."""

from tests.archives import zipped

LIST = "Date,Name,Year,Letterboxd URI\n"
RATINGS = "Date,Name,Year,Letterboxd URI,Rating\n"
REVIEWS = "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Review,Tags,Watched Date\n"
IMDB_2021 = (
    "Const,Your Rating,Date Rated,Title,URL,Title Type,IMDb Rating,Runtime (mins),Year,Genres\n"
)
IMDB_2025 = IMDB_2021.replace("Title,URL", "Title,Original Title,URL")
LETTERBOXD = {
    "profile.csv": "Date Joined,Username\n2019-05-01,someone\n",
    "ratings.csv": f"{RATINGS}2020-02-03,Heat,1995,u,4.5\n2020-02-04,Dune,,u,3\n"
    "2020-02-05,Stalker,1979,u,5\n",
    "watchlist.csv": f"{LIST}2021-06-07,Fargo,1996,u\n",
    "watched.csv": f"{LIST}2020-02-03,Heat,1995,u\n2020-03-01,Se7en,1995,u\n",
    "likes/films.csv": f"{LIST}2020-02-06,Amélie,2001,u\n",
    "likes/reviews.csv": "Date,Content\n2020-02-06,https://example.com/\n",
    "lists/watchlist.csv": "Letterboxd list export v7\n",
    "reviews.csv": f'{REVIEWS}2020-05-06,Heat,1995,u,2,,"<b>Tense</b> &amp; long.\n\nI <3 it",'
    '"heists, LA",2020-05-05\n',
    "deleted/reviews.csv": f"{REVIEWS}2020-01-01,The Matrix,1999,u,1,,Regretted,,\n",
    "orphaned/ratings.csv": f"{RATINGS}2020-01-01,The Matrix,1999,u,1\n",
}


def letterboxd_zip(folder=""):
    return zipped({folder + path: text for path, text in LETTERBOXD.items()})
