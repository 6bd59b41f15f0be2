"""Our side of the tables of Godot and TorqueScript, which Python cannot call."""

import math

import numpy as np
import pytest

from segfast import Containment, Location, MeshIndex, Region, SegmentIndex, orient

from support.migration import TABLES, Table, near, samples
from support.rooms import box

GODOT, TORQUE = Table("Godot"), Table("TorqueScript")
WALLS = [(2, -1, 2, 1), (4, -1, 4, 1)]
INDEX = SegmentIndex(WALLS, layers=[1, 2])
SQUARE = np.array([(0, 0), (4, 0), (4, 4), (0, 4)])


def named(names, *points):
    return dict(zip(names.split(), map(np.array, points), strict=True))


@GODOT.check("segment_intersects_segment(")
def segments(theirs, ours, rng):
    assert ours(a=(0, 0), b=(2, 2), c=(0, 2), d=(2, 0)) == (1, 1)
    assert ours(a=(0, 0), b=(1, 0), c=(0, 2), d=(2, 0)) is None
    assert ours(a=(0, 0), b=(2, 0), c=(1, 0), d=(3, 0)) == (1, 0)
    assert ours(a=(0, 0), b=(2, 0), c=(0, -1e-9), d=(2, 1e-9)) == (1, 0)
    assert ours(a=(1, 0), b=(1, 0), c=(0, 0), d=(2, 0)) == (1, 0)
    assert ours(a=(1, 1), b=(1, 1), c=(0, 0), d=(2, 0)) is None


@GODOT.check("line_intersects_line")
def lines(theirs, ours, rng):
    names = "a dir_a c dir_c"
    assert ours(**named(names, (0, 0), (1, 1), (6, 0), (0, -1))) == (6, 6)
    assert ours(**named(names, (0, 0), (1, 1), (6, 0), (2, 2))) is None
    assert ours(**named(names, (1, 1), (1, 1), (6, 6), (2, 2))) == (1, 1)
    rounded = named(names, (0, 0), (0.1, 0.3), (6, 0), (0.1, 0.3))
    assert ours(**rounded) is not None and orient((0, 0), (0.1, 0.3), (0.1, 0.3)) == 0
    assert orient((0, 0), (0, 0), (2, 2)) == 0
    with pytest.raises(ValueError, match="equal"):
        ours(**named(names, (0, 0), (0, 0), (6, 0), (2, 2)))


@GODOT.check("get_closest_point_to_segment(")
def point_to_segment(theirs, ours, rng):
    assert ours(p=(1, 3), a=(0, 0), b=(2, 0)) == (1, 0)
    assert ours(p=(5, 3, 1), a=(0, 0, 0), b=(2, 0, 0)) == (2, 0, 0)
    assert ours(p=(5, 3), a=(1, 1), b=(1, 1)) == (1, 1)


@GODOT.check("uncapped")
def point_to_line(theirs, ours, rng):
    assert ours(p=(5, 3), a=(0, 0), b=(2, 0)) == (5, 0)
    with pytest.raises(ValueError, match="equal"):
        ours(p=(5, 3), a=(1, 1), b=(1, 1))


@GODOT.check("between_segments")
def approach(theirs, ours, rng):
    for b in (4, 0), (1e-9, 0), (0, 0):
        found = ours(a=(0, 0), b=b, c=(9, 1), d=(9, 5))
        assert (found.point_a, found.point_b) == (b, (9, 1))


@GODOT.check("segment_intersects_circle")
def circle(theirs, ours, rng):
    spans = {(0, 8): (0.25, 0.75), (0, 1): None, (4, 8): (0, 0.5), (3, 5): (0, 1)}
    for (a, b), span in (spans | {(0, 0): None, (4, 4): (0, 0)}).items():
        assert ours(a=(a, 0), b=(b, 0), center=(4, 0), r=2) == span


@GODOT.check("is_point_in_circle")
def disc(theirs, ours, rng):
    for case in samples(rng, "p center", grid=6):
        assert ours(r=2, **case) == (math.dist(*case.values()) <= 2)
    assert ours(p=(3, 4), center=(0, 0), r=5) and ours(p=(1, 1), center=(1, 1), r=0)


@GODOT.check("is_polygon_clockwise")
def clockwise(theirs, ours, rng):
    assert [ours(a=(0, 0), b=(1, 0), c=(2, y)) for y in (-1, 0, 1)] == [True, False, False]
    assert not ours(a=(1, 1), b=(1, 1), c=(1, 1))


@GODOT.check("is_point_in_polygon")
def polygon(theirs, ours, rng):
    found = [ours(p=(x, 2), polygon=[SQUARE, SQUARE / 2 + 1]) for x in (-1, 0, 0.5, 2)]
    assert found == [False, True, True, False]
    assert Containment.BOUNDARY > 0 and not ours(p=(0, 0), polygon=[])


@GODOT.check("merge_polygons")
def merging(theirs, ours, rng):
    for b, corners in (SQUARE + 2, [8]), (SQUARE, [4]), ([], [4]), (SQUARE + 9, [4, 4]):
        assert [len(part.outline) for part in ours(a=SQUARE, b=b).polygons] == corners


@GODOT.check("intersect_polygons")
def booleans(theirs, ours, rng):
    found = ours(a=box(0, 0, 4, 4), b=box(2, 2, 5, 5))
    assert [region.area for region in found] == [4, 12, 17]


@GODOT.check("offset_polygon")
def offsets(theirs, ours, rng):
    grown, stroke = ours(polygon=box(0, 0, 4, 4), polyline=[(0, 0), (4, 0)], delta=1)
    assert 0 < grown.area - 32 - math.pi < 0.02 and 0 < stroke.area - 8 - math.pi < 0.02


@GODOT.check("intersect_polyline")
def clipping(theirs, ours, rng):
    inside, rest = ours(region=Region([box(0, 0, 4, 4)]), segments=[(1, 1, 9, 1)])
    assert (inside.segments.tolist(), rest.source.tolist()) == ([[[1, 1], [4, 1]]], [0])


@GODOT.check("triangulate_polygon")
def triangles(theirs, ours, rng):
    assert ours(polygon=[box(0, 0, 4, 4), box(1, 1, 2, 2)]).triangles.shape == (8, 3)


@GODOT.check("in a loop")
def many_walls(theirs, ours, rng):
    cases = {(0, 5): [0, 1], (5, 0): [1, 0], (0, 1): [], (0, 0): [], (2, 2): [0]}
    for (a, b), walls in cases.items():
        hit, clear, met = ours(index=INDEX, a=(a, 0), b=(b, 0))
        assert ([hit.index] if hit else [], met.tolist()) == (walls[:1], walls)
        assert clear == (a == b or not walls)


@TORQUE.check("intersectLineLine2D")
def text_lines(theirs, ours, rng):
    cases = [
        ((4, 0), (4, 1), "4 4", (4, 4)),
        ((1, 0), (2, 1), "", None),
        ((2, 2), (3, 3), "", (0, 0)),
    ]
    for c, d, text, point in cases:
        on_text, found = ours(a=(0, 0), b=(1, 1), c=c, d=d)
        assert (on_text("0 0", "1 1", "{} {}".format(*c), "{} {}".format(*d)), found) == (
            text,
            point,
        )
    with pytest.raises(ValueError, match="must differ"):
        on_text("0 0", "0 0", "4 0", "4 1")
    with pytest.raises(ValueError, match="equal"):
        ours(a=(0, 0), b=(0, 0), c=c, d=d)


@TORQUE.check("intersectLineSegmentLineSegment2D")
def text_segments(theirs, ours, rng):
    on_text, on_tuples = ours()
    for case in samples(rng, "a b c d", grid=3, count=200):
        text, point = on_text(*(f"{x} {y}" for x, y in case.values())), on_tuples(*case.values())
        assert tuple(map(float, text.split())) == (point or ())
    assert on_text("0 0", "2 0", "2 0", "2 1") == "2 0"
    assert on_text("0 0", "2 0", "3 0", "1 0") == "1 0"


@TORQUE.check("isPointOnSegment")
def text_points(theirs, ours, rng):
    on_text, on_tuples = ours()
    for case in samples(rng, "p a b", grid=3, count=200):
        assert on_text(*(f"{x} {y}" for x, y in case.values())) is on_tuples(*case.values())
    assert on_text("1 0", "0 0", "2 0") == Location.INSIDE > 0
    assert on_tuples((1, 0.1), (0, 0), (2, 0), tol=0.2) == Location.INSIDE


@TORQUE.check("fitCameraConeAroundSphere")
def text_camera(theirs, ours, rng):
    on_text, on_tuples = ours()
    for length in 1, 7:
        position = on_tuples((0, 0, 1), 3, (0, length, 0), math.pi / 3)
        assert position == near((0, -6, 1))
        text = on_text("0 0 1", 3, f"0 {length} 0", math.pi / 3)
        assert tuple(map(float, text.split())) == position
    with pytest.raises(ValueError, match="zero"):
        on_text("0 0 1", 3, "0 0 0", 1)


@TORQUE.check("getWord")
def words(theirs, ours, rng):
    parse, write = ours()
    for case in samples(rng, "v", 3):
        assert parse(write(case["v"])) == case["v"]
    for text in "", "1", "1 x":
        with pytest.raises(ValueError, match="text"):
            parse(text)


@TORQUE.check("`containerRayCast")
def casting(theirs, ours, rng):
    assert [ours(index=INDEX, a=(0, 0), b=(5, 0), mask=mask).index for mask in (3, 2)] == [0, 1]
    assert ours(index=INDEX, a=(0, 0), b=(5, 0), mask=1)
    assert [ours(index=INDEX, a=(0, 0), b=b, mask=3) for b in ((1, 0), (0, 0))] == [None, None]
    solid = MeshIndex(np.eye(3), [(0, 1, 2)])
    assert ours(index=solid, a=(0, 0, 0), b=(1, 1, 1), mask=1).t == 1 / 3
    assert ours(index=solid, a=(0, 0, 0), b=(0, 0, 0), mask=1) is None


@TORQUE.check("!containerRayCast")
def sight(theirs, ours, rng):
    assert [ours(index=INDEX, a=(0, 0), b=(x, 0), mask=3) for x in (0, 2, 3)] == [True, True, False]
    assert ours(index=INDEX, a=(0, 0), b=(3, 0), mask=2)


@TORQUE.check("$TypeMasks")
def masks(theirs, ours, rng):
    for index in ours(segments=WALLS, index=INDEX, layers=[2**31, 1]):
        assert [index.nearest((0, 0), mask=mask).index for mask in (2**31, 1)] == [0, 1]


@TORQUE.check("initContainerRadiusSearch")
def searching(theirs, ours, rng):
    assert ours(index=INDEX, p=(0, 0), r=4, mask=2).index.tolist() == [1]
    assert len(ours(index=INDEX, p=(0, 0), r=0, mask=3)) == 0


@pytest.mark.parametrize("name", GODOT.checks)
def test_godot_row(name):
    GODOT.run(name)


@pytest.mark.parametrize("name", TORQUE.checks)
def test_torque_row(name):
    TORQUE.run(name)


def test_every_row_has_a_check():
    GODOT.assert_complete()
    TORQUE.assert_complete()


def test_the_page_has_no_table_but_those_with_checks():
    peers = ["Blender", "BVHTree", "trimesh", "Embree", "Shapely", "pymunk"]
    assert set(TABLES) == {*peers, "Godot", "TorqueScript"}
