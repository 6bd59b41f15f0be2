"""Rarer ways to hold points and layers, each of which must mean what its plain form means."""

import enum
from types import SimpleNamespace

import numpy as np
import pytest

from segfast import SegmentIndex, batch

POINTS = np.array([[1.0, 2.0], [3.0, 7.0], [4.0, -5.0]])


class Convertible:
    def __array__(self, dtype=None, copy=None):
        return POINTS


def test_a_point_is_its_x_and_y_whatever_its_own_coords_hold():
    ends = [SimpleNamespace(x=32.0 * x, y=32.0 * y, coords=(x, y)) for x, y in [(1, 2), (3, 4)]]
    for index in SegmentIndex([ends]), SegmentIndex.from_polylines([ends]):
        assert index.segments.tolist() == [[[32, 64], [96, 128]]]


def test_flags_are_layers_and_masks():
    layer = enum.IntFlag("Layer", "WALL GLASS")
    index = SegmentIndex([(1, -1, 1, 1), (2, -1, 2, 1)]).with_layers([layer.GLASS, layer.WALL])
    assert index.raycast((0, 0), (1, 0), mask=layer.WALL).index == 1
    assert index.raycast_many([(0, 0)], (1, 0), mask=layer.WALL).index.tolist() == [1]
    assert index.raycast_many([(0, 0)], (1, 0), mask=layer.WALL | layer.GLASS).index.tolist() == [0]


def test_the_ends_of_a_wall_may_be_records():
    p, q, _ = np.rec.fromarrays(POINTS.T, names="x,y")
    assert SegmentIndex([(p, q)]).segments.tolist() == [POINTS[:2].tolist()]


def test_a_list_of_empty_arrays_keeps_their_shape():
    assert batch.orient([np.empty((0, 2))], (0, 0), (9, 9)).shape == (1, 0)


@pytest.mark.parametrize("item", [memoryview(POINTS), Convertible()])
def test_a_list_may_hold_whatever_numpy_reads_as_an_array(item):
    assert batch.orient([item], (0, 0), (9, 9)).tolist() == [[1, 1, -1]]
