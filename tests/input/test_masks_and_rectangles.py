"""`~GLASS` is a mask, and a `pygame.Rect` is a polygon."""

import numpy as np
import pytest

import segfast
from segfast import MeshIndex, SegmentIndex, batch, level

from support.checks import arrays, assert_same


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("bit", [0, 5, 31])
def test_a_complement_is_all_but_that_bit(bit, dim):
    rng = np.random.default_rng(bit)
    corners = rng.uniform(0, 9, (40, dim, dim))
    layers = rng.choice([1 << bit, 1 << (bit + 1) % 32], 40)
    if dim == 2:
        index = SegmentIndex(corners, layers=layers)
    else:
        index = MeshIndex(corners.reshape(-1, 3), np.arange(120).reshape(-1, 3), layers=layers)
    origins, directions = rng.uniform(0, 9, (60, dim)), rng.normal(size=(60, dim))
    expected = index.raycast_many(origins, directions, mask=0xFFFFFFFF ^ 1 << bit)
    assert expected.hit.any()
    assert (layers[expected.index[expected.hit]] != 1 << bit).all()
    for mask in ~(1 << bit), ~np.int64(1 << bit), ~np.uint32(1 << bit):
        for form in mask, [mask] * 60:
            assert_same(
                arrays(index.raycast_many(origins, directions, mask=form)), arrays(expected)
            )
        hits = [index.raycast(*ray, mask=mask) for ray in zip(origins, directions, strict=True)]
        assert [hit.index if hit else -1 for hit in hits] == expected.index.tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_rectangle_is_its_corners(seed):
    pygame, rng = pytest.importorskip("pygame"), np.random.default_rng(seed)
    boxes = rng.integers((-9, -9, 1, 1), 9, (4, 4)).tolist()
    rects = [pygame.Rect(box) for box in boxes]
    rings = [[(x, y), (x + w, y), (x + w, y + h), (x, y + h)] for x, y, w, h in boxes]
    points = rng.integers(-10, 18, (400, 2))
    for held, plain in (rects[0], rings[0]), (rects, rings):
        codes = batch.point_in_polygon(points, plain)
        assert batch.point_in_polygon(points, held).tolist() == codes.tolist()
        assert [segfast.point_in_polygon(p, held) for p in points] == codes.tolist()
    assert np.array_equal(level.outline(rects).segments, level.outline(rings).segments)
    assert np.array_equal(
        SegmentIndex.from_polylines(rects).segments,
        SegmentIndex.from_polylines(rings, closed=True).segments,
    )
