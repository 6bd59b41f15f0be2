"""`mesh.slice` against fractions."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from segfast import level, mesh

from support import oracle
from support.mesh_tools import PLACES, cone, cracked_solid, cylinder, placed, scattered

every_axis = pytest.mark.parametrize("axis", range(3))


def expected_ends(corners, height, axis):
    corners, height, ends = oracle.exact(*corners), Fraction(height), set()
    for low in corners:
        for high in corners:
            if low[axis] <= height < high[axis]:
                t = (height - low[axis]) / (high[axis] - low[axis])
                point = [p + t * (q - p) for p, q in zip(low, high, strict=True)]
                ends.add(oracle.rounded_point(point[:axis] + point[axis + 1 :]))
    return ends


@every_axis
@pytest.mark.parametrize("place", PLACES)
def test_ends_are_correctly_rounded(place, axis):
    points, triangles = scattered(place, 30, 60, 3, box=(7, 7, 7))
    vertices = placed(points, place)
    for height in placed([3, 3.3], place).tolist():
        expected = [expected_ends(vertices[corners], height, axis) for corners in triangles]
        walls = mesh.slice(vertices, triangles, height, axis=axis)
        assert len(walls.source) > 10
        assert walls.source.tolist() == [row for row, ends in enumerate(expected) if len(ends) == 2]
        for wall, row in zip(walls.segments.tolist(), walls.source, strict=True):
            assert {*map(tuple, wall)} == expected[row]


@every_axis
@pytest.mark.parametrize("height", [0, 8, -16, 1 / 3])
@pytest.mark.parametrize("place", PLACES)
def test_a_closed_mesh_gives_loops_with_the_solid_on_their_left(place, height, axis):
    points, triangles, slivers = cracked_solid(place, 40)
    vertices, height = placed(points, place), float(placed(height, place))
    walls = mesh.slice(vertices, np.vstack([triangles, slivers]), height, axis=axis).segments
    starts, ends = (Counter(point.tobytes() for point in walls[:, end]) for end in (0, 1))
    assert starts == ends
    assert sum(oracle.cross(*oracle.exact(*wall)) for wall in walls.tolist()) > 0


def test_a_vertex_at_the_height_is_below_it():
    vertices, triangles = cone(12)
    assert len(mesh.slice(vertices, triangles, 0).segments) == 12
    assert len(mesh.slice(-vertices, triangles, 0).segments) == 0  # nothing is above the base
    assert len(mesh.slice(-vertices, triangles, -1).segments) == 0  # the tip's walls have no length


@every_axis
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_a_slice_at_the_height_of_the_floor_is_the_footprint(dtype, axis):
    tower, triangles = cylinder(7)
    for floor in [0, 3, *(np.random.default_rng(axis).integers(-9999, 9999, 30) / 100).tolist()]:
        vertices = np.insert(tower[:, :2], axis, np.where(tower[:, 2], 999, floor), axis=1)
        vertices = vertices.astype(dtype)
        rim = np.delete(vertices[:7], axis, axis=1).tolist()
        for form in vertices, vertices.tolist():
            walls = mesh.slice(form, triangles, floor, axis=axis).segments
            assert sorted(walls[:, 0].tolist()) == sorted(walls[:, 1].tolist()) == sorted(rim)


def test_only_the_decimal_of_a_float32_floor_stands_for_it():
    tower, triangles = cylinder(7)

    def walls(floor, height, roof=99):
        tower[:7, 2], tower[7:, 2] = floor, roof
        return len(mesh.slice(tower, triangles, height).segments)

    stored = float(np.float32(8.1))
    assert stored > 3 * 2.7 > 8.1
    assert walls(stored, 8.1) == walls(stored, 3 * 2.7) == walls(stored, stored) == 7
    assert walls(stored, math.nextafter(stored, 0)) == walls(3, math.nextafter(3, 0)) == 0
    assert walls(stored, 8.1, roof=99.1) == 0, "these are doubles, which can hold 8.1"
    assert walls(0, 1e300) == walls(0, -1e300) == 0


def test_a_slice_is_input_for_the_level_tools():
    walls = mesh.slice(*cone(50), 0.3)
    assert type(walls) is level.Split
    assert len(walls.segments) == 50 and not level.check(walls.segments, gap=1e-3)
