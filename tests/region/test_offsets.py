"""Region.offset and Region.around. `checked_offset` holds each result to its promises, exactly."""

import json
from math import pi, sqrt

import numpy as np
import pytest

from segfast import Region, SegmentIndex
from segfast._planar import offsets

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
        for name in "_CROWDED", "_ROOMY", "_SPARE_CROWDING":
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


@pytest.mark.parametrize("name", AWKWARD)
def test_the_raw_curves_cross_a_few_times_for_each_corner(name, monkeypatch):
    """Drawn whole and in one step, each would cross hundreds of times."""
    shape, distance = AWKWARD[name]
    crossings, wound = [], offsets.wound

    def counting(edges, *rest):
        crossings.append(len(SegmentIndex(edges).pairs(joints=False)))
        return wound(edges, *rest)

    monkeypatch.setattr(offsets, "wound", counting)
    checked_offset(Region([shape(2000)]), distance)
    assert sum(crossings) < 40 * 2000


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
