import re

import pytest
from support import ROOT

LAYERS = {"cli", "api", "io", "distances", "ordination", "stats", "figures"}


# What each folder may import, besides itself and the ground floor.
ALLOWED = {
    "io": set(),
    "distances": set(),
    "figures": set(),
    "ordination": {"distances"},
    "stats": {"distances", "ordination"},
    "api": LAYERS - {"cli"},
    "cli": {"api", "io", "figures"},
    "model": set(),
    "options": set(),
}


def imported(paths):
    texts = (path.read_text(encoding="utf-8") for path in paths)
    return {name for text in texts for name in re.findall(r"from mdscli\.(\w+)", text)} & LAYERS


@pytest.mark.parametrize("folder", ALLOWED)
def test_imports_go_one_way(folder):
    assert imported((ROOT / "mdscli" / folder).rglob("*.py")) <= ALLOWED[folder] | {folder}


def test_the_ground_floor_imports_no_layer():
    public = {"__init__", "__main__", "sklearn"}
    assert not imported(path for path in (ROOT / "mdscli").glob("*.py") if path.stem not in public)
