"""A plant nursery: a host that is as unlike the movie shop as it can be."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    # Where these are installed, importing one fails just as it would where they are not.
    for name in ("allauth", "celery", "drf_spectacular", "environ", "movieshop", "rest_framework"):
        sys.modules[name] = None
    os.environ["DJANGO_SETTINGS_MODULE"] = "nursery.settings"
    execute_from_command_line()
