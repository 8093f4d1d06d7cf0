"""Programs that only some tests need."""

import os
import shutil

import pytest


def require(*names, path=None):
    """The first of `names` that is installed. Without one the test skips, but fails in CI."""
    for name in names:
        if found := shutil.which(name, path=path):
            return found
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"{names[0]} is not installed")
