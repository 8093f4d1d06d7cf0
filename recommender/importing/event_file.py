"""Events that have been read and checked, but not stored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..files import FileError


@dataclass(frozen=True, kw_only=True)
class EventFile:
    """Columns, in the order of the file's rows."""

    name: str
    #: The distinct ids and names, in order of first appearance.
    users: list[str]
    items: list[str]
    behaviours: list[str]
    #: Each row's index into those lists.
    user: NDArray[np.int32]
    item: NDArray[np.int32]
    behaviour: NDArray[np.int32]
    #: As it is stored: with its default filled in, or the sentiment of the row's text.
    value: NDArray[np.float64]
    #: Epoch seconds; NaN where there is none.
    time: NDArray[np.float64]
    #: By row, for the rows that have any.
    text: dict[int, str]
    line: NDArray[np.int32]
    #: What did not stop the reading, but may not be what was meant.
    warnings: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.user)

    def refuse(self, rows: NDArray[np.bool_], cause: str, option: str = "") -> FileError:
        """An error that points at the first of `rows`."""
        return FileError(self.name, int(self.line[rows.argmax()]), cause, option=option)


def join_events(name: str, files: Sequence[EventFile]) -> EventFile:
    """The rows of several files, one after another, so that they can be stored as one import."""

    def labels(column: str) -> tuple[list[str], NDArray[np.int32]]:
        index: dict[str, int] = {}
        parts = []
        for file in files:
            codes = [index.setdefault(label, len(index)) for label in getattr(file, f"{column}s")]
            parts.append(np.array(codes, np.int32)[getattr(file, column)])
        return list(index), np.concatenate(parts)

    (users, user), (items, item) = labels("user"), labels("item")
    behaviours, behaviour = labels("behaviour")
    starts = np.cumsum([0, *map(len, files)]).tolist()
    return EventFile(
        name=name,
        users=users,
        items=items,
        behaviours=behaviours,
        user=user,
        item=item,
        behaviour=behaviour,
        value=np.concatenate([file.value for file in files]),
        time=np.concatenate([file.time for file in files]),
        line=np.concatenate([file.line for file in files]),
        text={
            start + row: text
            for start, file in zip(starts, files, strict=False)
            for row, text in file.text.items()
        },
    )
