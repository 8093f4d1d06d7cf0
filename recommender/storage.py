"""Where builds' files are kept."""

import os
import shutil
import tempfile
import uuid
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files import File
from django.core.files.storage import FileSystemStorage, Storage, storages

from .conf import Config, config
from .engine import archive
from .engine.model import Model


@dataclass(frozen=True)
class Snapshot:
    """A model, and what its numbers stand for in the database."""

    model: Model
    #: The key of each item.
    keys: tuple[str, ...]
    #: The profile id of each user, rising.
    profiles: np.ndarray
    #: The id of each of the scheme's behaviours.
    behaviours: tuple[int, ...]


def build_storage() -> Storage:
    """Never the default storage, whose files a site usually serves to the public."""
    alias = config().storage
    if alias in settings.STORAGES:
        return storages[alias]
    if alias == Config.storage and (base := getattr(settings, "BASE_DIR", None)):
        return FileSystemStorage(Path(base) / "recommender-builds")
    raise ImproperlyConfigured(f"Add {alias!r} to STORAGES: a private place to keep builds.")


def save_snapshot(snapshot: Snapshot, name: str) -> None:
    with tempfile.TemporaryFile() as file:
        archive.write(vars(snapshot), file)
        build_storage().save(name, File(file))


def new_file_name(build_id: int) -> str:
    return f"{build_id}-{uuid.uuid4().hex}.build"


def open_snapshot(name: str) -> Snapshot:
    storage = build_storage()
    try:
        path = Path(storage.path(name))
    except NotImplementedError:
        path = _local_copy(storage, name)
    return Snapshot(**archive.read(path))


def _local_copy(storage: Storage, name: str) -> Path:
    """Only a local file can be mapped. All processes on a machine map the same copy."""
    folder = Path(tempfile.gettempdir()) / f"recommender-builds-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user.")
    path = folder / name
    if not path.exists():
        for older in folder.glob("*.build"):
            older.unlink(missing_ok=True)  # Those who have it mapped keep it until they let go.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            partial = Path(scratch) / name
            with storage.open(name) as remote, partial.open("wb") as copy:
                shutil.copyfileobj(remote, copy)
            partial.replace(path)
    return path
