"""Validators and samples for Region."""

import math
import random
from fractions import Fraction
from functools import partial

import numpy as np

from segfast import Region, SegmentIndex, batch, level
from segfast._planar.boundary_rings import is_boundary

from support.faces import twice_area
from support.families import TINIEST, quads
from support.rooms import box, walls_of
from support.validator import ends

ROUNDING = 2.0**-34  # of an offset, as a share of the largest coordinate


def exact_area(region):
    return Fraction(twice_area(ends(region.segments))) / 2


def rings_of(region):
    return [ring for room in region.polygons for ring in (room.outline, *room.holes)]


def checked(region):
    """Its walls are noded, merged, and have the solid on their left; and they are its rings."""
    walls = region.segments
    assert walls.shape[1:] == (2, 2) and bool(region) == bool(len(walls))
    assert not level.check(walls) and not np.signbit(walls[walls == 0]).any()
    if not region:
        assert region.polygons == () and region.area == 0 and region.bounds is None
        return region
    rings = rings_of(region)
    assert np.array_equal(walls, walls_of(*rings))
    corners, counts = np.unique(walls[:, 0], axis=0, return_counts=True)
    touches = set(map(tuple, corners[counts > 1].tolist()))
    for ring in rings:
        is_straight = batch.orient(np.roll(ring, 1, 0), ring, np.roll(ring, -1, 0)) == 0
        assert set(map(tuple, ring[is_straight].tolist())) <= touches
    assert is_boundary(walls)
    return region


def checked_offset(source, distance, corners="round", tol=None, probes=300):
    """The offset of a region, or all that is round some walls, once it has kept its promises."""
    is_region, reach = isinstance(source, Region), abs(distance)
    if is_region:
        result = checked(source.offset(distance, corners=corners, tol=tol))
    else:
        result = checked(Region.around(source, distance, tol=tol))
    index, walls = SegmentIndex(source), result.segments
    if not len(index):
        assert not result
        return result
    most = 2 * reach if corners == "miter" else reach + (reach / 200 if tol is None else tol)
    most += max((abs(index.segments).max() + 2 * reach) * ROUNDING, 1024 * TINIEST)

    # Exactly: no new wall comes within the distance of an old one, and no corner is too far.
    assert index.line_of_sight_many(walls[:, 0], walls[:, 1], radius=reach).all()
    assert index.nearest_many(walls[:, 0], max_distance=most).hit.all()
    assert (result.contains_many(index.segments[:, 0]) == (2 if distance > 0 else 0)).all()

    rng = np.random.default_rng(0)
    points = rng.choice(index.segments[:, 0], probes) + rng.uniform(-2, 2, (probes, 2)) * reach
    away, is_in = index.nearest_many(points).distance, result.contains_many(points) > 0
    assert (is_in[away < reach] == (distance > 0)).all()
    was_in = source.contains_many(points) > 0 if is_region else np.zeros(probes, bool)
    assert (is_in == was_in)[(away > most) | (was_in == (distance > 0))].all()
    return result


def curve(radii, center=(0, 0)):
    """A ring with these distances from its center, at even angles."""
    angles = np.linspace(0, 2 * math.pi, len(radii), endpoint=False)
    return np.stack([np.cos(angles), np.sin(angles)], axis=1) * np.c_[radii] + center


def _calls(polygons, walls, length):
    a, b = Region(polygons[::2]), Region(polygons[1::2], rule="nonzero")
    yield "Region", partial(Region, polygons)
    yield "Region", partial(Region, polygons, snap=length / 8)
    for operator in "or", "and", "sub", "xor":
        yield "Region", partial(getattr(a, f"__{operator}__"), b)
    yield "Region.offset", partial(a.offset, length)
    yield "Region.offset", partial(b.offset, -length, corners="miter")
    yield "Region.around", partial(Region.around, walls, length, tol=length / 20)
    yield "Region.clip", partial(a.clip, walls)
    yield "Region.contains", partial(a.contains, walls[0, 0])
    yield "Region.contains_many", partial(b.contains_many, walls)
    yield "Region.triangulate", b.triangulate


def samples():
    """For a small stack: exact arithmetic needs the most room on the widest exponents."""
    polygons = np.clip(quads("extremes", 4), -1e300, 1e300)
    yield from _calls(polygons, polygons[:, ::2], 1e290)
    yield "Region.from_grid", partial(Region.from_grid, np.eye(3), cell=TINIEST)


def pinned():
    rng, scenes = random.Random(5), []
    for unit, steps in (1.0, 8), (0.1, 30), (1e300, 1000), (TINIEST, 10_000):
        points = np.reshape([int(rng.random() * steps) * unit for _ in range(72)], (-1, 2))
        scenes.append(
            (points[:24].reshape(6, 4, 2), points[24:].reshape(6, 2, 2), steps * unit / 16)
        )
    calls = [call for scene in scenes for _, call in _calls(*scene)]
    tiles = [[rng.random() < 0.4 for _ in range(40)] for _ in range(40)]
    calls.append(lambda: Region.from_grid(tiles, cell=0.1).offset(3))  # which is taken in steps

    def described(result):
        is_region = isinstance(result, Region)
        return [result.segments, result.area, result.bounds] if is_region else result

    return lambda: [described(call()) for call in calls]


def stored_values():
    yard = Region([[box(0, 0, 8, 6), box(2, 2, 4, 4)], [(8, 6), (9, 6), (9, 7.5)]])
    return {"region": yard, "empty region": Region(), "triangulation": yard.triangulate()}
