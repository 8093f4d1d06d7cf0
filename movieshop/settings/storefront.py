"""Accounts, and what the recommender is told about the shop."""

from .environment import env

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "catalog:home"
ACCOUNT_ADAPTER = "movieshop.accounts.adapter.ShopAdapter"
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email*", "password1*", "password2*"]
ACCOUNT_CHANGE_EMAIL = True
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[Movieshop] "

RECOMMENDER = {
    "ITEM_MODEL": "catalog.Movie",
    "KEY_FIELD": "code",
    "FEATURES": {
        "genre": "genres__name",
        "director": "directors__name",
        "cast": "cast__name",
        "year": "year",
    },
    "TEXT_FIELDS": ["title"],
    "CLASSES": ["genre", "year"],
    "AVAILABLE": "movieshop.catalog.models.on_sale",
    "CREATE_ITEMS": "movieshop.catalog.models.create_placeholders",
    "CONSENT": "movieshop.accounts.consent.may_personalise",
    # The privacy page promises erasure from stored builds within one day more than this.
    "KEEP_BUILDS_DAYS": 7,
    "STORAGE": "recommender",
    "THREADS": env.int("REBUILD_THREADS", None),
    "WORKERS": env.int("REBUILD_WORKERS", 1),
}
