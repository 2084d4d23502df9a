import numpy as np
import pytest
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from mdscli.figures.static.placing import place_labels


@pytest.mark.parametrize("seed", range(5))
def test_no_label_covers_another_or_is_struck_through(seed):
    rng = np.random.default_rng(seed)
    anchors, sizes = rng.normal(200, 50, (50, 2)), rng.uniform((20, 9), (60, 9), (50, 2))
    centres, ends = place_labels(anchors, sizes, 0 * anchors, anchors, 3, np.array([400, 400]))
    boxes = [Bbox([centre - size / 2, centre + size / 2]) for centre, size in zip(centres, sizes, strict=True)]
    placed, led = np.flatnonzero(~np.isnan(centres[:, 0])), np.flatnonzero(~np.isnan(ends[:, 0]))
    assert len(placed) > 30
    assert len(led) > 5
    assert not any(boxes[one].overlaps(boxes[other]) for one in placed for other in placed[placed > one])
    leaders = {one: Path([anchors[one], ends[one]]) for one in led}
    assert not any(leaders[one].intersects_bbox(boxes[other]) for one in led for other in placed[placed != one])
