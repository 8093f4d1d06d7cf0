"""The files inside a ZIP archive. Nothing is unpacked to disk."""

import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO

from .errors import FileError
from .options import MB, Limits
from .sources import Source
from .text import MAX_EXPANSION, UNREADABLE

MAX_MEMBERS = 5000
#: What zipfile raises for a password, an unknown version or a mangled name or offset.
UNSUPPORTED = (RuntimeError, ValueError, OverflowError, *UNREADABLE)


@contextmanager
def open_archive(source: Source, limits: Limits) -> Iterator[dict[str, Source]]:
    """Each file by its full path in the archive."""

    def refuse(cause: str) -> FileError:
        return FileError(source.name, None, cause)

    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        # zipfile bounds what one read unpacks for these two methods only.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise refuse("the archive uses an unusual compression; pack it as a plain ZIP")
        try:
            return archive.open(member)
        except UNSUPPORTED as error:
            raise refuse("the archive is damaged or has a password") from error

    with ExitStack() as stack:
        try:
            archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(source.open())))
        except UNSUPPORTED as error:
            reason = getattr(error, "strerror", None) or "it is damaged, or not a ZIP archive"
            raise refuse(f"the file cannot be read ({reason})") from error
        members = archive.infolist()
        if len(members) > MAX_MEMBERS:
            raise refuse(f"the archive holds over {MAX_MEMBERS:,} files")
        # The sizes can be trusted: zipfile never gives more of a file than was declared.
        size = sum(member.file_size for member in members)
        if size > limits.size:
            raise refuse(f"the archive unpacks to over the limit of {limits.size // MB:,} MB")
        if size > max(16 * MB, MAX_EXPANSION * sum(member.compress_size for member in members)):
            raise refuse(f"the archive unpacks to over {MAX_EXPANSION} times its size")
        yield {
            path: Source(f"{source.name}/{path}", partial(open_member, member))
            for member in members
            if not (path := member.filename.replace("\\", "/")).endswith("/")
        }
