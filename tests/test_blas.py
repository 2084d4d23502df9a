from concurrent.futures import ThreadPoolExecutor

import numpy as np
from threadpoolctl import threadpool_limits

from mdscli import blas
from mdscli.blas import blas_threads


def limits():
    return {library.num_threads for library in blas._libraries()}


def test_overlapping_limits_end_in_any_order():
    np.linalg.eigh(np.eye(2))
    before = limits()
    first, second = blas_threads(1), blas_threads(1)
    with ThreadPoolExecutor(1) as other:
        first.__enter__()
        other.submit(second.__enter__).result()
        with blas_threads(2):
            assert limits() == {1}
        first.__exit__(None, None, None)
        assert limits() == {1}
        other.submit(second.__exit__, None, None, None).result()
    assert limits() == before


def test_other_threads_can_still_set_limits_afterwards():
    def limited():
        with threadpool_limits(1):
            return limits()

    with blas_threads(1):
        pass
    with ThreadPoolExecutor(1) as other:
        assert other.submit(limited).result() == {1}


def test_a_lone_thread_may_raise_its_limit():
    with blas_threads(1):
        with blas_threads(2):
            assert limits() == {2}
        assert limits() == {1}
