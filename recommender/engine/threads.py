"""Runs serial kernels side by side.

Numba's own `parallel=True` is not used: its OpenMP layer kills forked workers and its
workqueue layer aborts when two threads call it. A pool lives for one call, so a fork
never inherits one.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
import scipy.linalg  # noqa: F401 - loads SciPy's own BLAS, so that the controller finds it
from threadpoolctl import ThreadpoolController

from recommender.engine.arguments import check_count

Result = TypeVar("Result")

# Several blocks a thread, so that a slow block does not leave the others idle.
BLOCKS_PER_THREAD = 8

_limit: ContextVar[int | None] = ContextVar("thread_limit", default=None)


def thread_count() -> int:
    """The limit in force, or else the number of CPUs that this process may run on."""
    if limit := _limit.get():
        return limit
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def thread_limit(count: int) -> Iterator[None]:
    """Use `count` threads, in kernels and in BLAS, inside the `with` block."""
    check_count("The thread count", count)
    token = _limit.set(count)
    try:
        with blas_threads(count):
            yield
    finally:
        _limit.reset(token)


def blas_threads(count: int) -> AbstractContextManager[Any]:
    """Limit BLAS alone: to 1 around blocks that call it, so that threads do not multiply."""
    return _controller().limit(limits=count, user_api="blas")


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def even_blocks(count: int, size: int) -> list[int]:
    """The edges that cut `count` rows into blocks of at most `size`."""
    return [*range(0, count, max(size, 1)), count]


def balanced_blocks(costs: np.ndarray, smallest: float, most: int | None = None) -> list[int]:
    """Edges that cut rows into at most `most` blocks of about equal cost, `smallest` or more."""
    if not len(costs):
        return [0]
    running = np.cumsum(costs, dtype=np.float64)
    count = int(min(most or thread_count() * BLOCKS_PER_THREAD, running[-1] // smallest))
    cuts = np.searchsorted(running, np.arange(1, count) * (running[-1] / max(count, 1)))
    return sorted({0, *cuts.tolist(), len(costs)})


def run_blocks(work: Callable[[int, int], Result], edges: list[int]) -> list[Result]:
    """Call `work(start, stop)` for each pair of adjacent edges; results come in that order."""
    threads = min(thread_count(), len(edges) - 1)
    if threads <= 1:
        return [work(start, stop) for start, stop in pairwise(edges)]
    with ThreadPoolExecutor(threads, thread_name_prefix="kernel") as pool:
        return list(pool.map(work, edges, edges[1:]))
