"""Region as a value: its members, its triangles, its pickles, and where it is accepted."""

import json
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import segfast
from segfast import Containment, Region, SegmentIndex, Triangulation, batch, level
from segfast.index import _storage as storage

from support.faces import twice_area
from support.families import FAMILIES, quads
from support.polygons import containment
from support.refusals import refuses
from support.regions import checked, exact_area, rings_of
from support.rooms import box, walls_of
from support.stored import DATA
from support.validator import ends

HALL, WELL, SHED = box(0, 0, 8, 8), box(2, 2, 4, 4), [(8, 8), (10, 8), (10, 9)]
YARD = Region([SHED, [HALL, WELL]])
POINTS = np.indices((24, 24)).T.reshape(-1, 2) / 2 - 1
REPORTS = [c for c in json.loads((DATA / "regions.json").read_text()) if c["op"] == "triangulate"]


def test_members():
    hall, shed = checked(YARD).polygons
    assert isinstance(hall, level.Room) and (hall.area, shed.area, YARD.area) == (60, 1, 61)
    assert hall.outline.tolist() == [[0, 0], [8, 0], [8, 8], [0, 8]] and shed.holes == ()
    assert [hole.tolist() for hole in hall.holes] == [[[2, 2], [2, 4], [4, 4], [4, 2]]]
    assert YARD.bounds == ((0, 0), (10, 9)) and YARD
    assert repr(YARD) == "<Region: 2 polygons with 11 walls, area 61>"
    assert YARD._repr_svg_().startswith("<svg") and "<svg" in YARD.triangulate()._repr_svg_()
    assert weakref.ref(YARD)() is YARD


def test_areas_that_doubles_cannot_sum():
    assert Region([box(0, 0, 1e154, 1e154), box(2e154, 0, 3e154, 1e154)]).area == np.inf
    assert Region([[(0, 0), (2.0**512, 0), (0, 2.0**512)]]).area == 2.0**1023
    speck = Region([box(0, 0, 1e-200, 1e-200)])
    assert speck and speck.area == 0


def test_an_empty_region_answers_everything():
    empty = checked(Region())
    assert empty == Region([[]]) == Region.from_grid([]) == Region.from_grid([[0]]) == Region(empty)
    assert empty == Region(snap=1) == empty.offset(1) == empty.offset(-1) == empty & YARD
    assert YARD | empty == empty ^ YARD == YARD - empty == YARD and not empty - YARD
    assert empty.contains((0, 0)) is Containment.OUTSIDE and not empty.contains_many(POINTS).any()
    mesh = empty.triangulate()
    assert (mesh.vertices.shape, mesh.triangles.shape) == ((0, 2), (0, 3))
    assert empty.__geo_interface__ == {"type": "MultiPolygon", "coordinates": []}
    assert empty._repr_svg_() and not segfast.point_in_polygon((0, 0), empty)
    assert len(SegmentIndex(empty)) == len(SegmentIndex([empty])) == len(level.outline(empty)) == 0


def test_contains():
    expected = [containment(p, [HALL, WELL, SHED]) for p in POINTS.tolist()]
    assert [YARD.contains(p) for p in POINTS] == expected and {*expected} == {0, 1, 2}
    out = np.empty(len(POINTS), np.int8)
    assert YARD.contains_many(POINTS, out=out, workers=2) is out and out.tolist() == expected
    with refuses(ValueError, "p"):
        YARD.contains((np.nan, 0))
    with pytest.warns(RuntimeWarning, match="invalid value.*contains_many"):
        assert YARD.contains_many([(np.nan, 0), (1, 1)]).tolist() == [batch.INVALID, 2]


def checked_triangles(region):
    mesh = region.triangulate()
    assert isinstance(mesh, Triangulation) and mesh == region.triangulate()
    assert sorted(mesh.vertices.tolist()) == np.unique(region.segments[:, 0], axis=0).tolist()
    corners = mesh.vertices[mesh.triangles]
    assert (batch.orient(*corners.swapaxes(0, 1)) == 1).all()
    # Counter-clockwise triangles whose sides cancel down to the boundary cover it exactly once.
    sides = ends(walls_of(*corners)) if region else []
    assert sorted({*sides} - {(b, a) for a, b in sides}) == sorted(ends(region.segments))
    assert len({*sides}) == len(sides) and twice_area(sides) == 2 * exact_area(region)
    return twice_area(sides) / 2


@pytest.mark.parametrize("case", REPORTS, ids=lambda case: case["id"])
def test_reported_triangulations(case):
    assert checked_triangles(Region(case["args"])) == case["expect"]


@pytest.mark.parametrize("family", FAMILIES)
def test_triangles_of_the_families(family):
    checked_triangles(Region(quads(family, 3)))


def test_regions_with_the_same_points_are_equal():
    halves = Region([box(0, 0, 8, 3)]) | Region([box(0, 3, 8, 8)[::-1]])
    others = [(halves | Region([SHED])) - Region([WELL]), Region([[SHED[::-1], WELL, HALL]])]
    for other in others:
        assert other == YARD and hash(other) == hash(YARD) and other.polygons == YARD.polygons
        assert other.triangulate() == YARD.triangulate()
    assert YARD not in (halves, None, YARD.polygons)


def test_a_region_is_a_polygon():
    expected = YARD.contains_many(POINTS).tolist()
    assert batch.point_in_polygon(POINTS, YARD).tolist() == expected
    assert [segfast.point_in_polygon(p, YARD) for p in POINTS[::7]] == expected[::7]
    for form in YARD, [YARD], (YARD, YARD), [YARD, SHED], YARD.polygons, YARD.__geo_interface__:
        assert Region(form) == Region(form, rule="nonzero") == YARD
        assert sorted(ends(level.outline(form).segments)) == sorted(ends(YARD.segments))


def test_a_region_is_walls():
    for form in YARD, [YARD], (Region(), YARD):
        assert np.array_equal(SegmentIndex(form).segments, YARD.segments)
        assert not level.check(form) and len(level.rooms(form)) == 3
    assert len(SegmentIndex([(20, 0, 21, 0), YARD])) == 12
    assert SegmentIndex.from_polylines([YARD, SHED]).source.tolist() == [0] * 11 + [1] * 2


def test_shapely_takes_it_and_gives_it_back():
    shapely = pytest.importorskip("shapely")
    shape = shapely.geometry.shape(YARD)
    assert shape.is_valid and shape.area == 61 and Region(shape) == YARD


def test_it_cannot_be_changed():
    ring = np.array(HALL, float)
    region = Region([ring])
    ring += 1
    region.triangulate().vertices[:] = 0
    for array in region.segments, *rings_of(region):
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True
    for name in "segments", "polygons", "area", "anything":
        with pytest.raises(AttributeError):
            setattr(region, name, None)
    with pytest.raises(AttributeError, match="immutable"):
        region.__init__([SHED])
    alias = region
    alias |= YARD
    assert region == Region([HALL]) != alias


def test_threads_may_race_to_its_first_use():
    def use(region):
        return region.contains_many(POINTS).tolist(), region.polygons, region.offset(1) - YARD

    with ThreadPoolExecutor(4) as executor:
        for _ in range(5):
            assert list(executor.map(use, [Region(YARD)] * 4)) == [use(YARD)] * 4


def test_a_damaged_pickle_is_refused():
    def load(state):
        Region.__new__(Region).__setstate__(state)

    _, points, checksum = YARD.__reduce__()[2]
    with pytest.raises(ValueError, match="format 2; upgrade segfast"):
        load((2, points, checksum))
    with pytest.raises(ValueError, match="damaged: the checksum"):
        load((1, points[:-1] + b"\1", checksum))
    crossing, nested = walls_of(HALL, box(6, 6, 9, 9)), walls_of(HALL, WELL)
    for walls in YARD.segments[1:], YARD.segments[:, ::-1], crossing, nested:
        points = walls.astype("<f8").tobytes()
        with pytest.raises(ValueError, match="damaged: its walls do not bound a solid"):
            load((1, points, storage.checksum(points)))
    assert len(pickle.dumps(YARD)) < YARD.segments.nbytes + 100


def test_a_call_without_max_pairs_does_not_say_to_raise_it(monkeypatch):
    bars = np.array([box(0, y, 20, y + 1) for y in range(0, 20, 2)])
    a, b = Region(bars), Region(bars[..., ::-1])
    monkeypatch.setattr("segfast.region.MAX_PAIRS", 9)
    calls = [lambda: a | b, lambda: a.clip(b), lambda: a.offset(0.7), lambda: Region.around(a, 1)]
    for call in calls:
        with pytest.raises(ValueError, match=r"^more than 9 pairs of edges meet; work on smaller"):
            call()


def test_bad_input():
    for value in None, 3, "0 0 1 1", HALL:
        with refuses(TypeError, "polygons"):
            Region(value)
    with pytest.raises(ValueError, match=r"polygons\[1\]"):
        Region([HALL, [(0, 0), (1, np.nan), (0, 1)]])
    with pytest.raises(ValueError, match=r"polygons holds segments.*Region\.from_grid"):
        Region(level.from_grid([[1]]))
    with pytest.raises(ValueError, match="rule must be 'even_odd' or 'nonzero', not 'evenodd'"):
        Region(rule="evenodd")
    for snap in -1, np.nan:
        with refuses(ValueError, "snap"):
            Region(snap=snap)
    with refuses(ValueError, "max_pairs"):
        Region([box(0, 1, 3, 2), box(1, 0, 2, 3)], max_pairs=3)
    with refuses(ValueError, "solid"):
        Region.from_grid([[np.nan]])
    for other in [HALL], np.array([HALL]), 1, None:
        for call in lambda x: YARD | x, lambda x: x & YARD, lambda x: YARD - x, lambda x: x ^ YARD:
            with pytest.raises(TypeError):
                call(other)
