"""A new build replaces the old one under load."""

import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from recommender.building.publishing import live_build
from recommender.building.rebuild import rebuild
from recommender.storage import build_storage
from tests.processes.audience import Shopper
from tests.processes.machines import start_servers
from tests.processes.shop import wait_until

pytestmark = pytest.mark.processes


def mapped_copies(shop, file):
    """The inode of `file` in each web worker that has it mapped."""
    tasks = Path(f"/proc/{shop.processes['web'].pid}/task")
    workers = [pid for path in tasks.glob("*/children") for pid in path.read_text().split()]
    maps = [Path(f"/proc/{pid}/maps").read_text().splitlines() for pid in workers]
    return [line.split()[4] for lines in maps for line in lines if file in line]


@pytest.mark.parametrize("storage", ["folder", "bucket"])
def test_builds_go_live_under_load_with_no_failed_request_and_one_copy(shop, settings, storage):
    if storage == "bucket":
        settings.STORAGES = settings.STORAGES | {"recommender": start_servers(shop)}
        rebuild()
    shop.environment |= {"GRANIAN_WORKERS": "2", "API_READ_RATE": "1000000/min"}
    shop.environment["TMPDIR"] = str(shop.logs)
    shop.start("web")
    shoppers = [Shopper(shop.url, f"shopper{number}") for number in range(4)]
    served, stop = [[] for _ in shoppers], threading.Event()

    def browse(shopper, builds):
        # A new connection each time, so that both web workers get requests.
        shopper.http.headers["Connection"] = "close"
        shopper.rate("f0")
        while not stop.is_set():
            shelf = shopper.listed()
            assert shelf["source"] == "personal"
            builds.append(shelf["build"])

    def wait_for_all_to_see(build):
        def seen():
            return all(build.pk in builds for builds in served)

        wait_until(lambda: any(each.done() for each in browsing) or seen())

    with ThreadPoolExecutor(len(shoppers)) as pool:
        browsing = [pool.submit(browse, *each) for each in zip(shoppers, served, strict=True)]
        try:
            published = [live_build()]
            for _ in range(2):
                wait_for_all_to_see(published[-1])
                published.append(rebuild())
                # As pruning would, though requests may still be reading it.
                wait_for_all_to_see(published[-1])
                build_storage().delete(published[-2].file)
            wait_until(lambda: len(mapped_copies(shop, published[-1].file)) >= 2, seconds=30)
        finally:
            stop.set()
            for each in browsing:
                each.result()

    for builds in served:
        assert builds == sorted(builds)
        assert set(builds) == {build.pk for build in published}
    assert len(set(mapped_copies(shop, published[-1].file))) == 1
