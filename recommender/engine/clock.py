"""Time as the data has it."""

import numpy as np

DAY = 86400.0
LONGEST_GAP = DAY


def days_ago(time: np.ndarray) -> np.ndarray:
    """Days from each time to the last one, on a clock that skips long idle gaps.

    So a log that ended years ago keeps its recent past when the first live click arrives.
    Unknown times come out as the oldest.
    """
    timed = ~np.isnan(time)
    ago = np.zeros(len(time), np.float32)
    if timed.any():
        moments, moment = np.unique(time[timed], return_inverse=True)
        gaps = np.minimum(np.diff(moments, prepend=moments[0]), LONGEST_GAP)
        elapsed = np.cumsum(gaps) / DAY
        ago[:] = elapsed[-1]
        ago[timed] = (elapsed[-1] - elapsed)[moment]
    return ago
