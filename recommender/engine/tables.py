"""The similarity tables that operators define."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numba import njit
from scipy.sparse import csr_array, vstack

from .events import Kind, Scheme
from .preferences import Preferences
from .ranking import History
from .similarity import Neighbourhood, VectorIndex, index_vectors, nearest, neighbours

#: A public shelf shows a pair only if this many people are behind it.
PUBLIC_OVERLAP = 3
#: A request meets no more than this many of an item's raters, the newest profiles first.
MOST_PEOPLE_PER_ITEM = 2000


@dataclass(frozen=True, kw_only=True)
class TableSpec:
    axis: str = "item"
    #: The place of one behaviour in the scheme, or None for the overall preferences.
    behaviour: int | None = None
    neighbourhood: Neighbourhood

    def entries(self, cells: Preferences, scheme: Scheme) -> tuple[np.ndarray, np.ndarray]:
        """The value of each cell, and whether it is an entry of the matrix."""
        if self.behaviour is None:
            return cells.value, cells.value != 0
        values = cells.parts[:, self.behaviour]
        if scheme.kinds[self.behaviour] == Kind.RATING and scheme.weights[self.behaviour]:
            return values, (values != 0) | (cells.rated & (cells.stars == scheme.neutral_rating))
        return values, values != 0


@dataclass(frozen=True)
class ItemTable:
    neighbours: csr_array
    #: The same, with 0 for each pair that could give away what one person did.
    public: csr_array

    @classmethod
    def of(
        cls, spec: TableSpec, cells: Preferences, scheme: Scheme, *, block: int = 0, blocks: int = 1
    ) -> "ItemTable":
        """The table or, to be `stacked` later, one of `blocks` runs of its rows."""
        user_items = cells.matrix(*spec.entries(cells, scheme))
        rows = _rows_of_block(user_items, block, blocks)
        table = neighbours(user_items.T, rows=rows, **asdict(spec.neighbourhood))
        if spec.neighbourhood.min_overlap >= PUBLIC_OVERLAP:
            return cls(table, table)
        item_users = user_items.T.tocsr()
        enough = _widely_shared(
            item_users.indptr, item_users.indices, rows.start, table.indptr, table.indices
        )
        return cls(table, _with_values(table, table.data * enough))

    @classmethod
    def stacked(cls, blocks: Sequence["ItemTable"]) -> "ItemTable":
        table = vstack([block.neighbours for block in blocks], format="csr")
        public = np.concatenate([block.public.data for block in blocks])
        all_public = np.array_equal(public, table.data)
        return cls(table, table if all_public else _with_values(table, public))


@dataclass(frozen=True)
class UserTable:
    """Rows are computed when asked for: storing them all would cost users² time for each build,
    and a request needs the neighbours of the current history, not those of the stored one."""

    spec: TableSpec
    user_items: csr_array
    index: VectorIndex

    @classmethod
    def of(cls, spec: TableSpec, cells: Preferences, scheme: Scheme) -> "UserTable":
        user_items = cells.matrix(*spec.entries(cells, scheme))
        return cls(spec, user_items, index_vectors(user_items))

    def row(self, user: int) -> tuple[np.ndarray, np.ndarray]:
        """The neighbours of a user as the build knew them, and their similarities."""
        own = self.user_items[[user]]
        return nearest(self.index, own.indices, own.data, self.spec.neighbourhood, skip=user)

    def nearest_to(self, history: History, scheme: Scheme) -> tuple[np.ndarray, np.ndarray]:
        values, present = self.spec.entries(history.cells, scheme)
        present = present & (history.cells.item < self.user_items.shape[1])
        return nearest(
            self.index,
            history.cells.item[present],
            values[present],
            self.spec.neighbourhood,
            skip=history.row if history.row >= 0 else None,
            max_per_column=MOST_PEOPLE_PER_ITEM,
        )


def _rows_of_block(user_items: csr_array, block: int, blocks: int) -> range:
    """Blocks are of about equal work: an item costs as much as its users have items."""
    items, lengths = user_items.shape[1], np.diff(user_items.indptr)
    if blocks == 1 or not items:
        return range(items)
    work = np.cumsum(np.bincount(user_items.indices, np.repeat(lengths, lengths), items) + 1)
    cuts = np.searchsorted(work, np.arange(1, blocks) * work[-1] / blocks)
    return range(*[0, *cuts.tolist(), items][block : block + 2])


def _with_values(table: csr_array, values: np.ndarray) -> csr_array:
    """The same pairs, sharing the table's arrays so that a build stores them once."""
    other = csr_array(table.shape, dtype=np.float32)
    other.data, other.indices, other.indptr = values, table.indices, table.indptr
    return other


@njit(nogil=True, cache=True)
def _widely_shared(
    starts: np.ndarray, users: np.ndarray, first: int, indptr: np.ndarray, others: np.ndarray
) -> np.ndarray:
    """Whether each pair, in the rows of a table from item `first` on, has enough people."""
    enough = np.zeros(len(others), np.bool_)
    for row in range(len(indptr) - 1):
        for pair in range(indptr[row], indptr[row + 1]):
            few, many = np.int64(first + row), np.int64(others[pair])
            if starts[few + 1] - starts[few] > starts[many + 1] - starts[many]:
                few, many = many, few
            common, low, end = 0, starts[many], starts[many + 1]
            for place in range(starts[few], starts[few + 1]):
                # Gallop to the last of the longer list that is not past this user.
                user, stride = users[place], 1
                while low + stride < end and users[low + stride] <= user:
                    stride *= 2
                while stride > 1:
                    stride //= 2
                    if low + stride < end and users[low + stride] <= user:
                        low += stride
                common += users[low] == user
                if common == PUBLIC_OVERLAP:
                    enough[pair] = True
                    break
    return enough
