"""Accounts, and what the recommender is told about the shop."""

AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]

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
    "STORAGE": "recommender",
}
