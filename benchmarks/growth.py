"""How rebuilds and requests grow with the data, on simulated shops in PostgreSQL.

    .ci/with-postgresql python -m benchmarks.growth --events 1000000 10000000

Prints a Markdown table. Each size runs in a process and a database of its own.
"""

import argparse
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np

from benchmarks.scratch import scratch_shop
from tests.processes.shop import Shop

#: Enough to fit the blend, so that every kernel is compiled before anything is timed.
WARM_UP_EVENTS = 20_000
# A process starts with its parent's peak, so a small one must stand between. Linux gives KiB.
PEAK_OF_COMMAND = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
HEADING = """\
| Events | Shoppers | Films | Rebuild and refit (s) | Rebuild (s) | Peak (GiB) | Build (MiB) \
| Request p50 (ms) | p99 (ms) |
|--:|--:|--:|--:|--:|--:|--:|--:|--:|"""


class Figures(NamedTuple):
    events: int
    shoppers: int
    films: int
    refit_seconds: float
    rebuild_seconds: float
    peak_gib: float
    build_mib: float
    p50_ms: float
    p99_ms: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--events", type=int, nargs="+", default=[1_000_000, 10_000_000])
    parser.add_argument("--requests", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(measure, WARM_UP_EVENTS, 10, options.seed).result()
        print(HEADING, flush=True)
        rows = []
        for count in options.events:
            rows.append(pool.submit(measure, count, options.requests, options.seed).result())
            _print_row(f"{n:,}" if isinstance(n, int) else f"{n:,.2f}" for n in rows[-1])
    if len(rows) > 1:
        _print_row(f"{last / first:.2f}x" for first, last in zip(rows[0], rows[-1], strict=True))


def measure(count: int, requests: int, seed: int) -> Figures:
    with scratch_shop() as shop:
        from django.db import connection

        from benchmarks.simulated import load_shop
        from recommender.building.publishing import live_build
        from recommender.storage import build_storage

        events = load_shop(count, shop.logs, seed=seed)
        connection.cursor().execute("VACUUM ANALYZE")
        seconds, peaks = zip(*(_rebuild(shop, *how) for how in (["--refit"], [])), strict=True)
        build = live_build()
        active = np.random.default_rng(seed).choice(np.unique(events.user), requests)
        times = _request_times([events.users[user] for user in active])
        return Figures(
            *(build.report[name] for name in ("events", "shoppers", "items")),
            *seconds,
            max(peaks) / 2**30,
            build_storage().size(build.file) / 2**20,
            *(1000 * np.quantile(times, [0.5, 0.99])),
        )


def _rebuild(shop: Shop, *options: str) -> tuple[float, int]:
    """Seconds from database to published, and the most bytes that the process held."""
    from recommender.building.publishing import live_build

    command = [*shop.command, "manage", "rebuild_recommender", "--force", *options]
    if shop.spawn("rebuild", [sys.executable, "-c", PEAK_OF_COMMAND, *command]).wait():
        raise SystemExit(shop.log("rebuild"))
    return live_build().seconds, 1024 * int(shop.log("rebuild").split()[-1])


def _request_times(shoppers: list[str]) -> list[float]:
    """One blended list for each, from reading their events to the films with their reasons."""
    from recommender.serving import warm_up
    from recommender.shortcuts import Outsider, recommend

    warm_up()
    times = []
    for shopper in shoppers:
        started = time.perf_counter()
        recommend(Outsider(shopper), count=10)
        times.append(time.perf_counter() - started)
    return times


def _print_row(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
