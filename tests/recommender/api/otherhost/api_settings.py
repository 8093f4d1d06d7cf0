"""The nursery, with the API added as docs/api.md says, and REST framework defaults of its own."""

from nursery.settings import *  # noqa: F403
from nursery.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "rest_framework", "drf_spectacular_sidecar"]
ROOT_URLCONF = "api_site"
REST_FRAMEWORK = {
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
    "DEFAULT_VERSIONING_CLASS": "rest_framework.versioning.NamespaceVersioning",
}
