"""Rooms and walls as GeoJSON, for Shapely and whatever else reads `__geo_interface__`."""

import json

import numpy as np
import pytest

from segfast import SegmentIndex, level

HALL, PILLAR = [(0, 0), (8, 0), (8, 6), (0, 6)], [(1, 1), (2, 1), (1, 2)]
INDEX = SegmentIndex.from_polylines([HALL, PILLAR], closed=True)


def shape(value):
    return pytest.importorskip("shapely.geometry").shape(value)


def test_a_room_has_closed_rings_of_plain_numbers():
    outline, hole = [[0, 0], [8, 0], [8, 6], [0, 6], [0, 0]], [[1, 1], [1, 2], [2, 1], [1, 1]]
    text = json.dumps(level.rooms(INDEX)[0].__geo_interface__)
    assert json.loads(text) == {"type": "Polygon", "coordinates": [outline, hole]}


@pytest.mark.parametrize("seed", range(10))
def test_rooms_are_valid_polygons(seed):
    """Random tiles have holes that touch each other and their outlines."""
    rng = np.random.default_rng(seed)
    tiles = level.from_grid(rng.random((12, 12)) < 0.7)
    rooms = level.rooms(np.concatenate([tiles, rng.uniform(0, 12, (seed, 2, 2))]))
    together = shape(rooms)
    assert together.is_valid and len(together.geoms) == len(rooms) > 1
    for room, part in zip(rooms, together.geoms, strict=True):
        assert part == shape(room) and part.is_valid and part.exterior.is_ccw
        assert len(part.interiors) == len(room.holes)
        assert part.area == pytest.approx(room.area)


@pytest.mark.parametrize("walls", [INDEX, level.split(INDEX), level.split(INDEX)[0]])
def test_walls_are_lines_in_their_order(walls):
    lines = shape(walls)
    assert lines.geom_type == "MultiLineString"
    assert np.array_equal([line.coords for line in lines.geoms], walls.segments.reshape(-1, 2, 2))


@pytest.mark.parametrize("make", [SegmentIndex, level.split, level.rooms])
def test_no_walls_are_an_empty_geometry(make):
    assert shape(make([])).is_empty


def test_as_walls_they_keep_their_own_segments():
    rooms = level.rooms([*INDEX.segments, [(5, 0), (5, 7)]])
    for walls in rooms, level.split(INDEX), INDEX:
        assert np.array_equal(SegmentIndex(walls).segments, walls.segments)
