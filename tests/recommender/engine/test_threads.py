import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from recommender.engine.similarity import Neighbourhood, index_vectors, nearest
from recommender.engine.threads import balanced_blocks, run_blocks, thread_count, thread_limit
from tests.recommender.engine.twins import as_dicts, random_matrix


def blas_counts():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_a_limit_holds_for_kernels_and_blas_until_its_block_ends():
    before = thread_count(), blas_counts()
    with thread_limit(1):
        assert thread_count() == 1
        assert (
            run_blocks(lambda *_: threading.get_ident(), [0, 1, 2]) == [threading.get_ident()] * 2
        )
    assert (thread_count(), blas_counts()) == before


def test_blocks_run_side_by_side_and_answer_in_order():
    meeting = threading.Barrier(3, timeout=30)

    def work(start, stop):
        meeting.wait()
        return start, stop

    with thread_limit(3):
        assert run_blocks(work, [0, 2, 5, 6]) == [(0, 2), (2, 5), (5, 6)]


def test_a_failure_in_a_block_reaches_the_caller():
    with thread_limit(2), pytest.raises(ZeroDivisionError):
        run_blocks(lambda start, _: 1 / start, [0, 1, 2])


@pytest.mark.parametrize("seed", range(5))
def test_balanced_blocks_cover_every_row_once(seed):
    costs = np.random.default_rng(seed).pareto(1, seed * 40)
    edges = balanced_blocks(costs, smallest=1, most=7)
    assert (edges[0], edges[-1]) == (0, len(costs))
    assert (np.diff(edges) > 0).all()
    assert len(edges) <= 8


def test_requests_on_many_threads_do_not_share_working_space():
    matrix = random_matrix(0, (2000, 50))
    index, wanted = index_vectors(matrix), Neighbourhood(measure="pearson", k=5)

    def ask(vector):
        return nearest(index, list(vector), list(vector.values()), wanted)[0].tolist()

    vectors = as_dicts(matrix[:200])
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(ask, vectors)) == [ask(vector) for vector in vectors]
