from itertools import permutations

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from mdscli.stats.permutations import Runner, Statistic, adjusted
from mdscli.stats.schemes import Design, Scheme, cells_of
from mdscli.workers import Workers

BLOCKS = np.array([1, 0, 0, 2, 1, 0, 1, 1])
SUBJECTS = np.array([0, 1, 1, 2, 0, 1, 3, 3])


def first_row(uses_workers):
    return Statistic(lambda orders, advance: orders[:, :1] / 100, 50_000, uses_workers)


def p_value(statistic, observed, permutations=999, seed=0, **workers):
    with Workers(**workers) as pool:
        return Runner(permutations, seed, pool).p_values(np.array([observed]), statistic, Scheme(np.zeros(100, int)))[0]


@pytest.mark.parametrize("uses_workers", [False, True])
@pytest.mark.parametrize("workers", [{"threads": 3}, {"threads": 2, "memory": 1 << 20}])
def test_neither_threads_nor_batches_change_p(uses_workers, workers):
    assert p_value(first_row(uses_workers), 0.5, **workers) == p_value(first_row(False), 0.5, threads=1)


def test_the_seed_moves_p():
    assert len({p_value(first_row(False), 0.5, seed=seed) for seed in (0, 1, 2, 2**64 - 1)}) > 1


def test_p_counts_the_observed_value_itself():
    assert p_value(first_row(False), 1, permutations=49) == 1 / 50


def test_ties_count_in_spite_of_rounding():
    assert p_value(Statistic(lambda orders, advance: np.full((len(orders), 1), 0.3), 8), 0.1 + 0.2) == 1


def test_no_permutations_give_no_p():
    assert np.isnan(p_value(first_row(False), 0.5, permutations=0))


def test_progress_reaches_its_end():
    heard = []
    p_value(first_row(False), 0.5, progress=lambda title, done, total: heard.append(done / total))
    assert heard == sorted(heard)
    assert heard[-1] == 1


def test_rows_stay_in_their_blocks_and_every_order_is_as_likely():
    orders = Scheme(BLOCKS).orders(np.random.default_rng(0), 40_000)
    assert (BLOCKS[orders] == BLOCKS).all()
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 6 * 24
    assert np.abs(counts / counts.mean() - 1).max() < 0.25


def test_subjects_of_any_size_move_whole():
    donors = SUBJECTS[Scheme(np.zeros(8, int), SUBJECTS).orders(np.random.default_rng(0), 500)]
    assert {tuple(row) for row in donors} == {tuple(np.array(order)[SUBJECTS]) for order in permutations(range(4))}


def test_subjects_stay_in_their_strata():
    strata = SUBJECTS // 2
    orders = Design(strata, SUBJECTS).scheme_for(SUBJECTS % 2).orders(np.random.default_rng(0), 100)
    assert (strata[orders] == strata).all()
    assert len(np.unique(orders, axis=0)) == 4


@pytest.mark.parametrize("seed", range(12))
def test_arrangements_equal_an_enumeration(seed):
    rng = np.random.default_rng(seed)
    blocks, cells = cells_of(rng.integers(2, size=6)), cells_of(rng.integers(3, size=6))
    dealt = [cells[list(order)] for order in permutations(range(6)) if (blocks[list(order)] == blocks).all()]
    assert Scheme(blocks).arrangements(cells, False) == len({each.tobytes() for each in dealt})
    assert Scheme(blocks).arrangements(cells, True) == len({np.equal.outer(each, each).tobytes() for each in dealt})


def test_the_adjustment_equals_scipys_and_skips_what_was_not_tested():
    p = np.array([0.04, 0.001, np.nan, 0.04, 0.9, 0.03, 1])
    tested = ~np.isnan(p)
    assert adjusted(p)[tested] == pytest.approx(false_discovery_control(p[tested]))
    assert np.isnan(adjusted(p)[2])
