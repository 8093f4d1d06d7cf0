"""Secrets, host names, HTTPS and the Content-Security-Policy."""

from urllib.parse import urlsplit

from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from .environment import env, kept_secret
from .payments import STRIPE_CHECKOUT_ORIGIN

DEBUG = env.bool("DEBUG", False)
SECRET_KEY = env.str("SECRET_KEY", "") or kept_secret("secret-key")

#: The public address. An https one turns on everything that a site behind a proxy needs.
SITE_URL = env.str("SITE_URL", "http://localhost:8000").rstrip("/")
_site = urlsplit(SITE_URL)
if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
    raise ImproperlyConfigured(f"SITE_URL must look like https://shop.example, not {SITE_URL!r}.")

ALLOWED_HOSTS = [
    _site.hostname,
    "localhost",
    "127.0.0.1",
    "[::1]",
    *env.list("ALLOWED_HOSTS", default=[]),
]

BEHIND_PROXY = _site.scheme == "https"
#: How many entries at the end of X-Forwarded-For were written by proxies that can be trusted.
PROXY_COUNT = ALLAUTH_TRUSTED_PROXY_COUNT = env.int("PROXY_COUNT", int(BEHIND_PROXY))
MAX_REQUEST_MEGABYTES = env.int("MAX_REQUEST_MEGABYTES", 100)

if BEHIND_PROXY:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = env.int("HSTS_SECONDS", 365 * 24 * 3600)
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = env.bool("HSTS_SUBDOMAINS", False)
    CSRF_TRUSTED_ORIGINS = [SITE_URL]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "frame-ancestors": [NONE],
        # Posters may be linked from anywhere.
        "img-src": [SELF, "data:", "https:"],
        # Browsers apply this to the redirect that answers a form, too.
        "form-action": [SELF, STRIPE_CHECKOUT_ORIGIN],
    }
}
