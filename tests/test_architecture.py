import re

import pytest
from support import ROOT

from mdscli.core.metrics import METRICS
from mdscli.core.transforms import TRANSFORMS
from mdscli.settings import CHOICES

LAYERS = {"cli", "api", "formats", "core", "figures"}


@pytest.mark.parametrize(
    "files, allowed",
    [
        ("formats/*", {"formats"}),
        ("core/*", {"core"}),
        ("figures/*", {"figures"}),
        ("api/*", LAYERS - {"cli"}),
        ("cli/*", LAYERS - {"core"}),
        ("[a-z]*", set()),
    ],
)
def test_imports_go_one_way(files, allowed):
    paths = list((ROOT / "mdscli").glob(files + ".py"))
    imported = {name for path in paths for name in re.findall(r"from mdscli\.(\w+)", path.read_text(encoding="utf-8"))}
    assert paths and imported & LAYERS <= allowed


def test_every_choice_is_built():
    assert set(CHOICES["metric"]) == set(METRICS) and set(CHOICES["transform"]) <= set(TRANSFORMS)
