"""What pieces carry through the noder and through a snap: layers, and their polygons."""

import numpy as np
import pytest

from segfast import Region, batch, level
from segfast._planar.layered import layered_pieces

from support.checks import assert_same
from support.rooms import box, turned


@pytest.mark.parametrize("angle", [0, 17])
@pytest.mark.parametrize("seed", range(8))
def test_a_piece_has_the_layers_of_every_wall_along_it(seed, angle):
    rng = np.random.default_rng(seed)
    walls = turned(rng.integers(0, 4, (40, 2, 2)).astype(float), angle)
    layers = rng.choice(np.array([0, 1, 2, 12, 2**31], np.uint32), len(walls))
    pieces, found, _ = layered_pieces(walls, layers, 10**6)
    assert_same([pieces], [level.rooms(walls).segments])
    is_along = batch.on_segment(pieces[:, :, None], walls[:, 0], walls[:, 1], tol=1e-9).all(axis=1)
    assert_same([found], [np.bitwise_or.reduce(is_along * layers, axis=1)])


@pytest.mark.parametrize("rule", ["even_odd", "nonzero"])
def test_a_snap_keeps_the_polygons_of_a_stack(rule):
    """Their sides overlap too often for the pairs to be listed."""
    boxes = [box(k, 0, k + 400, 2) for k in range(400)]
    assert Region(boxes, rule=rule, snap=0.25) == Region([box(0, 0, 799, 2)])


def test_a_snap_anchors_a_side_that_two_polygons_share():
    """The ramp's corners would drag it ever higher, and a third polygon cancels itself on it."""
    ramp = [(x, 0.05 + 0.0006 * (x - 50) ** 2) for x in range(2, 99, 2)]
    floor = box(0, -9, 100, 0)
    found = Region([[floor, floor], floor, floor, [*ramp, (98, 9), (2, 9)]], snap=0.1)
    assert len(found.polygons) == 1
    assert found.contains_many([(20, 0.45), (20, -0.45), (80, 0.45)]).tolist() == [0, 2, 0]


def test_a_heap_of_nearly_equal_polygons_is_one_of_them():
    square = turned(np.array(box(0, 0, 5, 3), float), 17) + 600
    polygons = square + np.random.default_rng(0).normal(0, 1e-12, (200, 4, 2))
    assert_same([level.outline(polygons).segments[:, 0]], [polygons[0]])
