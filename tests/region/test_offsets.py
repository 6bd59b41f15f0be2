"""Region.offset and Region.around. `checked_offset` holds each result to its promises, exactly."""

import json
from math import pi, sqrt

import numpy as np
import pytest

from segfast import Region, SegmentIndex
from segfast._planar import offsets
from segfast._planar.margins import Margins

from support.families import FAMILIES, MAX, quads
from support.refusals import refuses
from support.regions import checked_offset, curve
from support.rooms import box, turned, walls_of
from support.stored import DATA

HALL = Region([box(0, 0, 8, 8)])
REPORTS = [c for c in json.loads((DATA / "regions.json").read_text()) if c["op"] == "offset"]
each_corner = pytest.mark.parametrize("corners", ["round", "miter"])


@pytest.mark.parametrize("case", REPORTS, ids=lambda case: case["id"])
def test_reports(case):
    polygons, distance = case["args"]
    found = checked_offset(Region(polygons), distance)
    assert case["expect"] <= found.area <= case["expect"] * 1.002
    assert len(found.segments) <= 32


def scene(kind, rng):
    if kind == "tangle":
        return Region(rng.uniform(0, 10, (2, 6, 2)))
    if kind == "lattice":
        return Region(rng.integers(0, 8, (2, 6, 2)))
    if kind == "pond":
        return Region([[box(-9, -9, 9, 9), curve(3 + rng.random(150) * rng.choice([0, 0.01, 1]))]])
    if kind == "grown":
        return scene("lattice", rng).offset(1, tol=1e-3)
    tiles = Region.from_grid(rng.random((6, 6)) < 0.6, cell=0.1 if kind == "decimal" else 1)
    if kind == "askew":  # walls that are all but along an axis meet walls that are
        angles = rng.choice([0, 1e-13, 1e-9, 1e-4, 90], len(tiles.polygons))
        return Region([turned(p.outline, a) for p, a in zip(tiles.polygons, angles, strict=True)])
    return tiles


@each_corner
@pytest.mark.parametrize("in_steps", [False, True])
@pytest.mark.parametrize(
    "kind", ["tangle", "lattice", "pond", "grown", "tiles", "decimal", "askew"]
)
def test_scenes(kind, in_steps, corners, monkeypatch):
    if in_steps:
        for name in "_CROWDED", "_ROOMY", "_STUCK", "_SPARE_CROWDING":
            monkeypatch.setattr(offsets, name, 0)
    rng = np.random.default_rng(in_steps)
    for distance in 0.5, -0.5, 1, -1, 0.1, -0.1, 2.9, 3, 1e-7, 30:
        tol = [None, abs(distance), abs(distance) / 5000][rng.integers(3)]
        checked_offset(scene(kind, rng), distance, corners, tol)


@pytest.mark.parametrize("family", FAMILIES)
def test_families(family):
    rings = np.clip(quads(family, 2), -MAX / 8, MAX / 8)
    region, size = Region(rings), float(abs(rings / 2 - rings[0, 0] / 2).max())
    for distance in max(size / 8, 5e-324), max(size / 2**60, 5e-324):
        checked_offset(region, distance)
        checked_offset(region, -distance, "miter")
        checked_offset(walls_of(*rings)[:3], distance)


@pytest.mark.parametrize("rise", [1e-17, 1e-14, 1e-11, 1e-8, 1e-6, -1e-17, -1e-11, -1e-6])
def test_a_level_wall_beside_one_that_is_nearly_level(rise):
    region = Region([[(-4, -5), (4, -5), (4, rise), (1, 0), (-1, 0), (-4, rise)]])
    for distance in 1, -1:
        assert (checked_offset(region, distance).segments[:, :, 1] == distance).all(axis=1).any()


def test_a_near_miss_does_not_bend_a_round_edge_inward():
    """The tip of the triangle's mitre is swept past the edge y = 9, a few ulps at a time."""

    def hung_at(y):
        return Region([box(0, 0, 8, 8), [(4, y), (5, y + 1), (3, y + 1)], box(20, 20, 21, 21)])

    tip = hung_at(12).offset(1, corners="miter").polygons[1].outline[:, 1].min()
    for ulps in -40, -3, 3, 40:
        checked_offset(hung_at(12 + (9 - tip) + ulps * 2.0**-49), 1, "miter")


@each_corner
def test_round_numbers_along_an_axis_stay_round(corners):
    assert HALL.offset(2.5, corners=corners).bounds == ((-2.5, -2.5), (10.5, 10.5))
    assert HALL.offset(-1, corners=corners) == Region([box(1, 1, 7, 7)])
    assert not HALL.offset(-4, corners=corners)
    assert len((HALL | Region([box(10, 0, 12, 8)])).offset(1, corners=corners).polygons) == 1
    assert Region.around([(3, 4, 3, 4)], 2).bounds == ((1, 2), (5, 6))


def test_mitred_tiles_grow_and_shrink_by_whole_tiles():
    tiles = np.pad(np.random.default_rng(0).random((60, 60)) < 0.02, 20)
    for cells in 1, 19:
        shifts = range(-cells, cells + 1)
        wide = np.any([np.roll(tiles, k, 0) for k in shifts], axis=0)
        grown = np.any([np.roll(wide, k, 1) for k in shifts], axis=0)
        assert Region.from_grid(tiles).offset(cells, corners="miter") == Region.from_grid(grown)
    shrunk = Region.from_grid(grown).offset(-19, corners="miter")
    assert not Region.from_grid(tiles) - shrunk


def test_a_sharp_mitre_is_bevelled():
    blunt, sharp = (Region([[(0, 0), (-10, -w), (-10, w)]]) for w in (6, 5.5))
    assert checked_offset(blunt, 1, "miter").bounds[1][0] == pytest.approx(sqrt(136) / 6)
    assert checked_offset(sharp, 1, "miter").bounds[1][0] == 1


@each_corner
@pytest.mark.parametrize("sides", [3, 4, 5, 12, 500])
def test_holes_close_and_solids_vanish_at_their_inradius(sides, corners):
    ring, inradius = turned(curve([1] * sides), 7), np.cos(pi / sides)
    for share in 0.99, 1.0001, 1.05, 1.3, 1.9, 5:
        left = checked_offset(Region([ring]), -share * inradius, corners)
        grown = checked_offset(Region([[box(-9, -9, 9, 9), ring]]), share * inradius, corners)
        assert len(left.polygons) == len(grown.polygons[0].holes) == (share < 1)


@pytest.mark.parametrize("tol", [None, 10, 0.2, 1e-3, 1e-6])
def test_tol_bounds_a_disc_and_is_not_wasted(tol):
    disc = checked_offset([(0.3, 0.7, 0.3, 0.7)], 1, tol=tol)
    fewest = pi / np.arccos(1 / (1 + (tol or 0.005)))
    assert pi < disc.area and len(disc.segments) <= max(2.1 * fewest, 4)


def test_around_any_walls():
    rng = np.random.default_rng(1)
    for radius in 0.25, 0.5, 0.3, 2, 40:
        checked_offset(rng.integers(0, 5, (8, 2, 2)), radius)
        path = np.cumsum(rng.normal(size=(300, 2)) * rng.choice([0.01, 1], (300, 1)), axis=0)
        checked_offset(np.stack([path[:-1], path[1:]], axis=1), radius)
    ring = checked_offset(HALL.segments, 1)
    assert ring == HALL.offset(1) - HALL.offset(-1) == Region.around(HALL, 1)


def test_shapely_finds_the_same_buffer():
    shapely, rng = pytest.importorskip("shapely"), np.random.default_rng(2)
    for distance in 0.3, -0.2, 1.5, -0.6:
        region = scene("tangle", rng)
        found = shapely.geometry.shape(region.offset(distance, tol=1e-5))
        expected = shapely.geometry.shape(region).buffer(distance, quad_segs=256)
        assert found.is_valid and (found ^ expected).area < 1e-3


def keyhole(n):
    return np.vstack([curve([20] * n)[n // 50 :], [(200, 0), (200, 99), (150, 99), (150, 3)]])


AWKWARD = {
    "a rough coast": (lambda n: curve(100 + np.random.default_rng(0).random(n)), 50),
    "a curve shrunk just past its radius": (keyhole, -20.01),
    "teeth too far apart to fill": (lambda n: curve(np.where(np.arange(n) % 2, 100, 50)), -10),
    "spikes": (lambda n: curve(np.where(np.arange(n) % 2, 100, 50)), 20),
}


@pytest.fixture
def crossings(monkeypatch):
    """How often the raw curves of each step cross."""
    counts, resolved = [], offsets._resolved

    def counting(points, starts, *rest):
        edges = offsets.edges_of(points, starts, np.arange(len(starts)))[0]
        counts.append(len(SegmentIndex(edges).pairs(joints=False)))
        return resolved(points, starts, *rest)

    monkeypatch.setattr(offsets, "_resolved", counting)
    return counts


@pytest.mark.parametrize("name", AWKWARD)
def test_the_raw_curves_cross_a_few_times_for_each_corner(name, crossings):
    """Drawn whole and in one step, each would cross hundreds of times."""
    shape, distance = AWKWARD[name]
    checked_offset(Region([shape(2000)]), distance)
    assert sum(crossings) < 40 * 2000


@pytest.mark.parametrize("distance", [100, -100])
def test_a_row_of_mitres_crosses_a_few_times_for_each_and_keeps_them_all(distance, crossings):
    star = curve(np.where(np.arange(4000) % 2, 200, 20))
    region = Region([star] if distance > 0 else [[box(-999, -999, 999, 999), star]])
    corners = checked_offset(region, distance, "miter").segments[:, 0]
    assert sum(crossings) < 40 * 4000
    # The bevel across each spike has two ends, which stand well out of the round offset.
    assert np.isclose(np.hypot(*corners.T), np.hypot(300, 100), atol=0.5).sum() >= 4000


def test_mitred_stairs_stay_exact(crossings):
    stairs = Region.from_grid(np.tri(1000, dtype=bool))
    square = Region([box(-300, -300, 300, 300)]).segments[:, 0]
    expected = Region([*(square + p for p in stairs.segments[:, 0]), box(-300, 0, 0, 1000)])
    expected |= stairs | Region([box(0, 1000, 1000, 1300)])
    assert stairs.offset(300, corners="miter") == expected
    assert sum(crossings) < 40 * 2000


FAR = {
    "a square": box(1e12, 1e12, 1e12 + 1, 1e12 + 1),
    "a floor": box(-1e18, -1e18, 1e18, 0),
    "a ledge": box(5, -1e18, 1e18, 0.3),
    "a slope": [(-1e100, -2.5e99), (1e100, -1e100), (1e100, 2.5e99)],
}


def yard(size):
    tiles = np.argwhere(np.random.default_rng(0).random((size, size)) < 0.5)
    return Region([turned(box(x, y, x + 1, y + 1), 17) for x, y in tiles])


@pytest.mark.parametrize("name", FAR)
def test_what_is_far_away_does_not_crowd_the_steps(name, crossings):
    region = yard(40) | Region([FAR[name]])
    for source, distance in (region, 1e4), (region.segments, 6):
        crossings.clear()
        checked_offset(source, distance)
        assert sum(crossings) < 100 * len(region.segments)


def test_a_vast_distance_does_not_crowd_the_steps(crossings):
    region = yard(40)
    checked_offset(region, 1e15)
    assert sum(crossings) < 100 * len(region.segments)


@each_corner
@pytest.mark.parametrize("name", FAR)
def test_what_is_far_away_does_not_widen_the_offset_nearby(name, corners):
    window = Region([box(-50, -50, 50, 50)])
    for near in yard(6), Region():
        region = near | Region([FAR[name]])
        for distance in 0.3, -0.3, 2:
            found = checked_offset(region, distance, corners)
            expected = (region & window.offset(20)).offset(distance, corners=corners)
            assert ((found ^ expected) & window).area < 1e-4


def test_an_endless_floor_moves_by_exactly_a_round_distance():
    crate = Region([FAR["a floor"], box(0, 0, 4, 4)]).offset(1, corners="miter")
    expected = Region([box(-9, -9, 9, 1), box(-1, 0, 5, 5)])
    assert crate & Region([box(-9, -9, 9, 9)]) == expected


def test_an_endless_floor_below_all_else_is_not_far_away():
    region = Region([box(-1e18, -1e18, 1e18, -500), box(0, 0, 1, 1)]).offset(0.01)
    assert region.contains_many([(0, -499.991), (0, -499.989)]).tolist() == [2, 0]


def test_a_hole_that_only_the_margin_closes_stays_closed():
    assert not Region([FAR["a square"]]).offset(-0.3)
    diamond = Region([[(1000, 999), (1001, 1000), (1000, 1001), (999, 1000)]])
    assert not diamond.offset(-(1 - 2.0**-33))


def test_margins_that_prove_too_small_are_widened(monkeypatch):
    def lacking(self, *arguments, init=Margins.__init__):
        init(self, *arguments)
        self._margins[:-1] /= 2**30

    monkeypatch.setattr(Margins, "__init__", lacking)
    checked_offset(yard(6) | Region([FAR["a square"]]), 0.3)


def test_around_points():
    dots = [(3, 4, 3, 4), (9, 4, 9, 4)]
    disc = Region.around(dots[:1], 2)
    point, post = ({"type": "Point", "coordinates": p} for p in [(3, 4), (9, 4)])
    for form in (3, 4), [(3, 4)], np.array([3, 4]), np.array([(3, 4)]), point, [point]:
        assert Region.around(form, 2) == disc
    for form in [point, post], {"type": "MultiPoint", "coordinates": [(3, 4), (9, 4)]}:
        assert Region.around(form, 2) == Region.around(dots, 2)
    assert Region.around([point, HALL], 2) == Region.around([dots[0], HALL], 2)
    with pytest.raises(ValueError, match=r"several points; .*\[\(p, p\) for p in points\]"):
        Region.around([(3, 4), (9, 4)], 2)  # which may as well be meant as one wall
    for form in (3, np.nan), [(3, np.inf)], (3, 4, 5), {"type": "Point", "coordinates": (1, 2, 3)}:
        with refuses(ValueError, "segments"):
            Region.around(form, 2)


def test_around_shapely_points():
    shapely, points = pytest.importorskip("shapely"), [(3, 4), (9, 4)]
    assert Region.around(shapely.Point(3, 4), 2) == Region.around((3, 4), 2)
    for form in shapely.MultiPoint(points), shapely.points(points):
        assert Region.around(form, 2) == Region.around([(p, p) for p in points], 2)
    assert not Region.around(shapely.Point(), 2)


def test_no_distance_changes_nothing():
    assert HALL.offset(0) == HALL.offset(-0.0, corners="miter", tol=1) == HALL
    assert not Region.around(HALL, 0) and not Region.around([], 1)


def test_bad_input():
    for value in np.nan, np.inf, -np.inf:
        with refuses(ValueError, "distance"):
            HALL.offset(value)
    for value in np.nan, np.inf, -1:
        with refuses(ValueError, "radius"):
            Region.around(HALL, value)
    for value in np.nan, np.inf, -1, 0, 0.9e-8:
        with refuses(ValueError, "tol"):
            HALL.offset(1, tol=value)
        with refuses(ValueError, "tol"):
            Region.around(HALL, 1, tol=value)
    for error, value in (ValueError, "mitre"), (TypeError, None), (TypeError, ["round"]):
        with refuses(error, "corners"):
            HALL.offset(0, corners=value)
    with refuses(TypeError, "distance"):
        HALL.offset("1")
    with refuses(ValueError, "segments"):
        Region.around([(0, 0, 1, np.nan)], 1)
    with pytest.raises(ValueError, match="distance takes the region beyond any double"):
        Region([box(0, 0, MAX, MAX)]).offset(1e300)


def test_the_limit_on_corners(monkeypatch):
    assert len(HALL.offset(3, tol=3e-8).segments) == 32768
    monkeypatch.setattr(offsets, "MAX_CORNERS", 1000)
    with pytest.raises(ValueError, match="more than 1000 corners; pass a larger tol"):
        HALL.offset(1, tol=1e-6)


@pytest.mark.parametrize("corners", ["round", "miter"])
def test_a_distance_that_overflows_with_its_margin_is_refused(corners):
    with pytest.raises(ValueError, match="beyond any double"):
        Region([[(0, 0), (1, 0.3), (0.2, 1)]]).offset(np.finfo(float).max, corners=corners)
