import os
from pathlib import Path

from django.conf import global_settings

BASE_DIR = Path(os.environ["NURSERY_DIR"])
SECRET_KEY = "only for tests"
ROOT_URLCONF = "nursery.urls"
STATIC_URL = "assets/"
AUTH_USER_MODEL = "nursery.Member"
DEFAULT_AUTO_FIELD = "django.db.models.AutoField"
USE_TZ = False
TIME_ZONE = "Pacific/Auckland"
LANGUAGE_CODE = "de"
USE_THOUSAND_SEPARATOR = True
SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "nursery",
    "recommender",
]
MIDDLEWARE = [
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
]
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": BASE_DIR / "db.sqlite3",
        "ATOMIC_REQUESTS": True,
        "OPTIONS": {"transaction_mode": "IMMEDIATE"},
    }
}

STORAGES = global_settings.STORAGES | {
    "recommender": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": BASE_DIR / "builds"},
    }
}
RECOMMENDER = {
    "ITEM_MODEL": "nursery.Plant",
    "FEATURES": {"habitat": "habitat", "height": "height"},
    "TEXT_FIELDS": ["name"],
    "CLASSES": ["habitat"],
    "AVAILABLE": "nursery.models.in_stock",
}
