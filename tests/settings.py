"""The shop's settings, with a data folder that is thrown away."""

import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="movieshop-tests-")
os.environ["DATA_DIR"] = _folder.name

from movieshop.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
