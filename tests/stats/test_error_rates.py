"""Seeded simulations: with no effect each scheme rejects about 5% of the time, and with one it finds it."""

import numpy as np
import pytest

from mdscli.stats.dispersion import to_centroids
from mdscli.stats.models import Model, Term, Variable
from mdscli.stats.permanova import permanova
from mdscli.stats.permutations import Runner
from mdscli.stats.schemes import Design
from mdscli.stats.sums import Points
from mdscli.workers import Workers

STUDIES = 200
MOST_FALSE = 0.095  # three standard errors above 5%
FEWEST_FALSE = 0.01


def study(rng, effects, animals_differ):
    """14 animals, sampled 2 to 6 times. Diet goes with sex, and a treatment grows likelier with time."""
    sizes = rng.integers(2, 7, 14)
    animal = np.repeat(np.arange(14), sizes)
    time = np.concatenate([np.arange(size, dtype=float) for size in sizes])
    values = {
        "sex": animal % 2,
        "diet": (animal % 2) ^ (animal % 3 == 0),
        "treated": (rng.random(len(time)) < 0.3 + 0.1 * time).astype(int),
    }
    variables = {name: Variable(name, codes, ["no", "yes"]) for name, codes in values.items()}
    variables["time"] = Variable("time", time)
    points = rng.normal(size=(len(time), 4)) + 2 * animals_differ * rng.normal(size=(14, 4))[animal]
    for term, size in effects.items():
        points[:, 0] += size * np.prod([variables[name].values for name in term.split(":")], axis=0)
    return points - points.mean(axis=0), variables, animal


def rejections(scheme, terms, effects, spread=False, studies=STUDIES):
    """The share of studies in which the last term is significant."""
    rng, found = np.random.default_rng(0), []
    with Workers(1) as workers:
        for seed in range(studies):
            points, variables, animal = study(rng, effects, animals_differ=scheme != "free")
            model = Model.by_margin([Term(tuple(map(variables.get, term.split(":")))) for term in terms.split()])
            if spread:
                points = to_centroids(Points(points), model.terms[0].groups)[:, None]
                points -= points.mean()
            design = Design(animal if scheme == "strata" else 0 * animal, animal if scheme == "subject" else None)
            found.append(permanova(Points(points), model, design, Runner(59, seed, workers)).effects[-1].p <= 0.05)
    return np.mean(found)


@pytest.mark.parametrize(
    ("scheme", "terms", "effects"),
    [
        ("free", "treated", {}),
        ("free", "time treated", {}),
        ("strata", "treated", {}),
        ("subject", "sex", {}),
        ("subject", "treated", {}),
        ("subject", "time sex", {"time": 10}),
        ("subject", "diet sex", {"diet": 30}),
        ("subject", "time treated", {"time": 10}),
        ("subject", "sex time sex:time", {"sex": 20, "time": 10}),
    ],
)
def test_no_effect(scheme, terms, effects):
    assert FEWEST_FALSE <= rejections(scheme, terms, effects) <= MOST_FALSE


@pytest.mark.parametrize("scheme", ["free", "strata"])
def test_permuting_raw_data_errs_on_the_safe_side_beside_a_strong_effect(scheme):
    assert rejections(scheme, "time treated", {"time": 10}) <= MOST_FALSE


@pytest.mark.parametrize(("scheme", "term"), [("free", "treated"), ("strata", "treated"), ("subject", "sex")])
def test_no_difference_in_spread(scheme, term):
    """Distances to an estimated centre reject about 7% of the time when a group has only seven animals."""
    assert FEWEST_FALSE <= rejections(scheme, term, {}, spread=True) <= MOST_FALSE + 0.025


def test_ignoring_the_animals_would_find_effects_that_are_not_there():
    assert rejections("naive", "sex", {}, studies=40) > 0.5


@pytest.mark.parametrize(
    ("scheme", "terms", "effects"),
    [
        ("free", "treated", {"treated": 1.5}),
        ("strata", "treated", {"treated": 3}),
        ("subject", "sex", {"sex": 6}),
        ("subject", "diet sex", {"diet": 30, "sex": 6}),
        ("subject", "time treated", {"time": 10, "treated": 3}),
        ("subject", "sex time sex:time", {"time": 10, "sex:time": 2}),
    ],
)
def test_a_real_effect(scheme, terms, effects):
    assert rejections(scheme, terms, effects, studies=40) > 0.8
