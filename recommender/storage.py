"""Where builds' files are kept."""

import logging
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.files import File, locks
from django.core.files.storage import Storage, storages

from .conf import config
from .engine import archive
from .engine.model import Model

logger = logging.getLogger(__name__)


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
    if alias not in settings.STORAGES:
        raise ImproperlyConfigured(f"Add {alias!r} to STORAGES: a private place to keep builds.")
    return storages[alias]


def save_snapshot(snapshot: Snapshot, name: str) -> None:
    save_value(vars(snapshot), name)


def open_snapshot(name: str) -> Snapshot:
    return Snapshot(**_open(name, _open_shared_copy))


def watch(name: str) -> Callable[[], bool]:
    """A check, cheap enough for every request, that a build's file is as it is now.

    Reading a mapped file that has been cut short in place kills the process with SIGBUS.
    """
    try:
        path = Path(build_storage().path(name))
    except NotImplementedError:
        return lambda: True  # What is mapped is a copy, which nobody else writes to.

    def stamp() -> tuple[int, int] | None:
        with suppress(OSError):
            status = path.stat()
            return status.st_size, status.st_mtime_ns
        return None

    first = stamp()
    return lambda: stamp() == first


def save_value(value: Any, name: str) -> None:
    """Store anything that the engine can archive, under a name that has not been used."""
    with tempfile.TemporaryFile() as file:
        archive.write(value, file)
        file.seek(0)
        build_storage().save(name, File(file))


def open_value(name: str) -> Any:
    """Leaves no copy behind on this machine once the value is let go."""
    return _open(name, _open_passing_copy)


def discard(name: str) -> None:
    """Delete a file if that can be done. Pruning tries again."""
    try:
        build_storage().delete(name)
    except Exception as error:  # Each storage has errors of its own.
        logger.warning("%s could not be deleted: %s", name, error)


def _open(name: str, open_copy: Callable[[str], Any]) -> Any:
    """Only a local file can be mapped, so any other is copied first."""
    try:
        path = Path(build_storage().path(name))
    except NotImplementedError:
        return open_copy(name)
    return archive.read(path)


def _open_passing_copy(name: str) -> Any:
    with tempfile.NamedTemporaryFile() as copy:
        return _download(name, Path(copy.name))


def _open_shared_copy(name: str) -> Any:
    """All processes on a machine map the same copy."""
    path = _copies_folder() / Path(name).name
    with (path.parent / "lock").open("ab") as lock:
        locks.lock(lock, locks.LOCK_EX)
        with suppress(FileNotFoundError, archive.UnreadableArchive):
            return archive.read(path)
        for other in path.parent.glob(f"*{path.suffix}"):
            other.unlink()  # Those who have it mapped keep it until they let go.
        return _download(name, path)


def _download(name: str, path: Path) -> Any:
    with build_storage().open(name) as remote, path.open("wb") as copy:
        shutil.copyfileobj(remote, copy)
    return archive.read(path)


def _copies_folder() -> Path:
    folder = Path(tempfile.gettempdir()) / f"recommender-builds-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise PermissionError(f"{folder} belongs to another user.")
    return folder
