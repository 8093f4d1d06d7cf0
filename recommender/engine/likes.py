"""The positive preferences, as the blend's signals read them."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from .clock import days_ago
from .preferences import Preferences

#: Tastes drift, so a like's weight halves for each such share of all likes that came after it.
HALF_LIFE_SHARE = 0.15
#: What is left of the weight of the very oldest.
OLDEST = 0.1


@dataclass(frozen=True)
class Likes:
    """One entry a like, each shopper's in time order."""

    user: np.ndarray
    item: np.ndarray
    time: np.ndarray
    days_ago: np.ndarray
    #: The preference, around 1.
    strength: np.ndarray
    #: From 1 for the latest towards 0.
    freshness: np.ndarray
    #: How many likes the same shopper has.
    among: np.ndarray
    shape: tuple[int, int]

    @classmethod
    def of(cls, cells: Preferences) -> "Likes":
        liked = cells.value > 0
        user, time, value = cells.user[liked], cells.time[liked], cells.value[liked]
        ago = days_ago(time)
        marks = np.unique(np.quantile(ago, np.linspace(0, 1, 101))) if ago.any() else [0, 1]
        behind = np.interp(ago, marks, np.linspace(0, 1, len(marks)))
        return cls(
            user=user,
            item=cells.item[liked],
            time=time,
            days_ago=ago,
            strength=(value / value.mean()) ** 0.75,
            freshness=np.exp2(-behind / HALF_LIFE_SHARE).astype(np.float32),
            among=np.bincount(user)[user].astype(np.float32),
            shape=(cells.users, cells.items),
        )

    def weights(self) -> np.ndarray:
        """Entries whose products, in a Gram matrix, decay as `freshness` does."""
        weight = self.strength * np.sqrt(OLDEST + self.freshness)
        return weight / np.sqrt(np.mean(weight**2))

    def per_item(self, weights: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(self.item, weights, self.shape[1])

    def by_item(self) -> csr_array:
        """Items x users, each entry being the place of its like."""
        indptr = np.searchsorted(self.user, np.arange(self.shape[0] + 1, dtype=np.int32))
        places = np.arange(len(self.item), dtype=np.int32)
        return csr_array((places, self.item, indptr.astype(np.int32)), self.shape).T.tocsr()
