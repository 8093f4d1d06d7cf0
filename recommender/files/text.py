"""Turns a source into lines of text, within limits."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain

from charset_normalizer import from_bytes

from .errors import FileError
from .options import MB, Limits
from .sources import Source

MAX_LINE = MB
#: Real tables shrink 3 to 20 times under gzip; a bomb shrinks 1,000 times.
MAX_EXPANSION = 200
ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
UTF_8_ACCENT = re.compile(rb"\xc3[\xa0-\xbf]|\xe2\x80[\x93-\xa6]")
GZIP_MARK = b"\x1f\x8b"
WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
UNREADABLE = (OSError, EOFError, zlib.error, zipfile.BadZipFile)


class _Bytes(io.RawIOBase):
    """A source's bytes, unpacked if they are gzipped, that stop at the limits."""

    def __init__(self, source: Source, limits: Limits) -> None:
        self.source, self.limits = source, limits
        self.file = source.open()
        packed = self.file.read(2) == GZIP_MARK
        self.file.seek(0)
        self.stream = gzip.GzipFile(fileobj=self.file, mode="rb") if packed else self.file
        self.size = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        block = self.stream.read(len(buffer))
        if not self.size and block.startswith(WORKBOOK_MARKS):
            raise self._refuse("this is a workbook or a ZIP archive; save the table as CSV")
        self.size += len(block)
        if self.size > self.limits.size:
            raise self._refuse(f"the text is over the limit of {self.limits.size // MB:,} MB")
        if self.size > 16 * MB and self.size > MAX_EXPANSION * self.file.tell():
            raise self._refuse(f"the file unpacks to over {MAX_EXPANSION} times its size")
        buffer[: len(block)] = block
        return len(block)

    def close(self) -> None:
        if hasattr(self, "file"):
            self.file.close()
        super().close()

    def _refuse(self, cause: str) -> FileError:
        return FileError(self.source.name, None, cause)


def _sample(source: Source, limits: Limits) -> bytes:
    """The first stretch that is not plain ASCII, which reads the same in every encoding."""
    with io.BufferedReader(_Bytes(source, limits)) as stream:
        blocks = iter(partial(stream.read, MB), b"")
        sample = bytearray(next((block for block in blocks if not block.isascii()), b""))
        # Stop between two characters.
        while sample[-1:] > b"\x7f" and len(sample) < 2 * MB and (more := stream.read(4)):
            sample += more
        return bytes(sample)


def _encoding(source: Source, limits: Limits) -> str:
    """The one that a byte-order mark names, or else the first that decodes the sample."""
    sample = _sample(source, limits)
    # Judging more than a character by its looks takes lists of Chinese names for Windows-1252.
    found = from_bytes(
        sample, cp_isolation=ENCODINGS, steps=1, chunk_size=1, preemptive_behaviour=False
    ).best()
    if (not found or found.encoding == "cp1252") and UTF_8_ACCENT.search(sample):
        cause = "the file mixes UTF-8 with another encoding; save it again as UTF-8"
        raise FileError(source.name, None, cause)
    return found.encoding if found else "utf_8"


def _blocks(source: Source, encoding: str | None, limits: Limits) -> Generator[list[str]]:
    number = 1

    def refuse(line: int | None, cause: str, option: str = "") -> FileError:
        return FileError(source.name, line, cause, option=option)

    try:
        encoding = encoding or _encoding(source, limits)
        stream = io.BufferedReader(_Bytes(source, limits), MB)
        with io.TextIOWrapper(stream, encoding) as text:
            while block := text.read(MAX_LINE):
                block += text.readline(MAX_LINE + 1)
                lines = io.StringIO(block.removeprefix("\ufeff")).readlines()
                if "\0" in block:
                    line = number + block.count("\n", 0, block.index("\0"))
                    raise refuse(line, "there is a NUL byte, which text cannot hold")
                number += len(lines)
                if lines and len(lines[-1]) > MAX_LINE:
                    raise refuse(number - 1, f"the line is over {MAX_LINE:,} characters long")
                yield lines
    except UnicodeError as error:
        raise refuse(
            None, f"this is not {encoding} text", "--encoding with its encoding"
        ) from error
    except LookupError as error:
        raise refuse(None, f"there is no text encoding called {encoding!r}") from error
    except UNREADABLE as error:
        reason = getattr(error, "strerror", None) or error
        raise refuse(None, f"the file cannot be read ({reason})") from error


@contextmanager
def open_lines(source: Source, encoding: str | None, limits: Limits) -> Iterator[Iterator[str]]:
    """The lines of a source, each ending in "\\n" whatever system wrote it."""
    with closing(_blocks(source, encoding, limits)) as blocks:
        yield chain.from_iterable(blocks)
