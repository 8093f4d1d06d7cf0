"""Which items tend to come just after, or just before, which."""

import numpy as np
from numba import njit
from scipy.sparse import csr_array

from .denoising import group_rows
from .picking import best

#: Bounds the work on a hit: its latest appearances say enough.
MOST_APPEARANCES = 3000


def following(indptr, item, time, weight, damping, *, items, window, decay, backward, keep):
    starts, order = group_rows(item, items)
    user = np.repeat(np.arange(len(indptr) - 1, dtype=np.int32), np.diff(indptr))
    ix, data, counts = _following(
        starts, order, user, item, time, weight, damping, window, decay, backward, keep
    )
    mask = np.arange(keep) < counts[:, None]
    return csr_array(
        (data[mask], ix[mask], np.concatenate([[0], np.cumsum(counts)]).astype(np.int32)),
        shape=(items, items),
    )


@njit(nogil=True, cache=True)
def _following(starts, order, user, item, time, weight, damping, window, decay, backward, keep):
    items = len(starts) - 1
    out_i, out_v = np.zeros((items, keep), np.int32), np.zeros((items, keep), np.float32)
    counts = np.zeros(items, np.int32)
    slot, touched, total = (
        np.zeros(items, np.int32),
        np.empty(items + 1, np.int32),
        np.zeros(items + 1, np.float32),
    )
    for i in range(items):
        m = 0
        for p in order[starts[i] : starts[i + 1]]:
            if np.isnan(time[p]):
                continue
            for direction in (1, -1):
                step, w = 0, weight[p]
                q = p + direction
                while 0 <= q < len(item) and user[q] == user[p] and step < window:
                    f = 1.0
                    if time[q] != time[p]:
                        if direction < 0:
                            f = backward
                        w *= decay
                    j = item[q]
                    if slot[j] == 0:
                        m += 1
                        slot[j], touched[m], total[m] = m, j, 0
                    total[slot[j]] += w * f * weight[q]
                    q += direction
                    step += 1
        for s in range(1, m + 1):
            total[s] *= damping[touched[s]] * damping[i]
            slot[touched[s]] = 0
        top = best(total[1 : m + 1], keep)
        counts[i] = len(top)
        for n, s in enumerate(top):
            out_i[i, n], out_v[i, n] = touched[s + 1], total[s + 1]
    return out_i, out_v, counts
