import sys

from tests.hostsite.running import try_nursery
from tests.processes.shop import ROOT


def test_the_recommender_works_in_a_host_unlike_the_shop(tmp_path):
    try_nursery(sys.executable, tmp_path, PYTHONPATH=str(ROOT))
