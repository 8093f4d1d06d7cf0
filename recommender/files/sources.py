"""Where a file's bytes come from."""

import io
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.core.files import File

from .errors import FileError
from .options import MB

MAX_UPLOAD = 20 * MB


@dataclass(frozen=True)
class Source:
    """A named file that can be read more than once."""

    name: str
    open: Callable[[], IO[bytes]]
    #: For a file with no header and "::" between its cells, as older rating data sets have.
    headings: tuple[str, ...] = ()

    @classmethod
    def of(cls, source: "Source | str | os.PathLike[str]") -> "Source":
        if isinstance(source, Source):
            return source
        path = Path(source)
        if path.exists() and not path.is_file():
            raise FileError(str(path), None, "this is a folder or a pipe, not a file")
        return cls(str(path), lambda: path.open("rb"))

    @classmethod
    def from_bytes(cls, name: str, content: bytes) -> "Source":
        return cls(name, lambda: io.BytesIO(content))

    @classmethod
    def from_upload(cls, upload: File) -> "Source":
        name = upload.name or "upload"
        if upload.size > MAX_UPLOAD:
            raise FileError(name, None, f"the file is over the limit of {MAX_UPLOAD // MB} MB")
        return cls.from_bytes(name, b"".join(upload.chunks()))
