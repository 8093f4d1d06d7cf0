"""The REST API."""

from .environment import env
from .security import PROXY_COUNT

RECOMMENDER_API = "movieshop.api.hooks.ShopHooks"

REST_FRAMEWORK = {
    "NUM_PROXIES": PROXY_COUNT,
    # Those that the environment leaves out keep the recommender's defaults. Empty means no limit.
    "DEFAULT_THROTTLE_RATES": {
        f"recommender_{_scope}": env.str(_name)
        for _scope in ("read", "write", "server", "sign_in")
        if (_name := f"API_{_scope.upper()}_RATE") in env
    },
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Movieshop API",
    "VERSION": "1",
    "DESCRIPTION": "Films, recommendations and orders. `POST /api/v1/tokens/` gives a token.",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "DEFAULT_GENERATOR_CLASS": "recommender.api.openapi.Generator",
    "ENUM_NAME_OVERRIDES": {
        "BuildStatus": "recommender.models.Build.Status",
        "JobState": "recommender.models.Job.Status",
        "OrderStatus": "movieshop.checkout.models.Order.Status",
    },
}

# Other origins may send tokens but never cookies, so they can act only as someone who let them.
CORS_ALLOWED_ORIGINS = [origin.strip() for origin in env.list("API_CORS_ORIGINS", default=[])]
CORS_URLS_REGEX = r"^/api/"
CORS_EXPOSE_HEADERS = ["Retry-After"]
