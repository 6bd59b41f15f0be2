"""level.outline, against rationals, the walls of a tile map and Shapely."""

import random
import tracemalloc
from collections import Counter
from math import inf, nan

import numpy as np
import pytest

from segfast import batch, level

from support import scenes
from support.checks import assert_same
from support.faces import Faces, twice_area
from support.families import FAMILIES, quads
from support.polygons import INSIDE, SHAPES, containment, diamond
from support.refusals import refuses
from support.rooms import box, walls_of
from support.validator import ends, leeway

HALL = box(0, 0, 8, 8)


def checked_outline(polygons, probes=30):
    """Each polygon is a list of rings."""
    result = level.outline(polygons)
    pieces, source = result.segments, result.source
    assert (pieces.shape, source.dtype) == ((len(source), 2, 2), np.int64)
    assert not level.check(pieces) and (np.diff(source) >= 0).all()
    assert not np.signbit(pieces[pieces == 0]).any()

    faces = Faces(pieces)
    sides = faces.sides()
    solid, empty = ({pair[k] for pair in sides} for k in (0, 1))
    assert not solid & (empty | {-1})

    edges = [walls_of(*rings) for rings in polygons]
    every = np.concatenate(edges)
    bound = leeway(every, 0)
    for piece, number in zip(pieces, source, strict=True):
        a, b = edges[number].transpose(1, 0, 2)
        assert batch.on_segment(piece[:, None], a, b, tol=bound).all(axis=0).any()

    # Rounding may have moved the boundary over a point that is very near it.
    rng = random.Random(0)
    for _ in range(probes):
        corners = [rng.choice(every)[0] for _ in range(3)]
        p = rng.choice([sum(c / 4 for c in [*corners, corners[0]]), scenes.probe(rng, every)])
        if not batch.on_segment(p, every[:, 0], every[:, 1], tol=bound).any():
            is_solid = any(containment(p, rings) == INSIDE for rings in polygons)
            assert (faces.locate(p) in solid) == is_solid, p
    return result


def area(result):
    return twice_area(ends(result.segments)) / 2


# The polygons, the area of their union, and the number of pieces from each.
UNIONS = {
    "one": ([[HALL]], 64, [4]),
    "clockwise and closed": ([[[HALL[0], *HALL[::-1]]]], 64, [4]),
    "equal": ([[HALL], [HALL[::-1]], [HALL]], 64, [4, 0, 0]),
    "apart": ([[HALL], [box(9, 0, 10, 1)]], 65, [4, 4]),
    "overlapping": ([[HALL], [box(6, 6, 10, 10)]], 76, [4, 4]),
    "within": ([[box(1, 1, 2, 2)], [HALL]], 64, [0, 4]),
    "within, on a side": ([[box(0, 1, 2, 2)], [HALL]], 64, [1, 5]),
    "side by side": ([[HALL], [box(8, 0, 9, 8)]], 72, [3, 3]),
    "on part of a side": ([[HALL], [box(8, 2, 9, 4)]], 66, [5, 3]),
    "corner to corner": ([[HALL], [box(8, 8, 9, 9)]], 65, [4, 4]),
    "corner to side": ([[HALL], [[(8, 4), (10, 3), (10, 5)]]], 66, [5, 3]),
    "hole": ([[HALL, box(2, 2, 4, 4)]], 60, [8]),
    "plugged hole": ([[HALL, box(2, 2, 4, 4)], [box(2, 2, 4, 4)]], 64, [4, 0]),
    "island in a hole": ([[HALL, box(1, 1, 7, 7)], [box(2, 2, 6, 6), box(3, 3, 4, 4)]], 43, [8, 8]),
    "courtyard": ([[[(0, 0), (4, 2), (0, 4), (2, 2)]], [box(-1, 0, 0, 4)]], 8, [4, 4]),
    "figure of eight": ([[[(0, 0), (4, 4), (4, 0), (0, 4)]]], 8, [6]),
    "rings of one polygon cross": ([[HALL, box(6, 6, 10, 10)]], 72, [12]),
    "twice round": ([[HALL * 2], [HALL, HALL]], 0, [0, 0]),
    "spike": ([[[*HALL, (-3, 9), HALL[-1]]]], 64, [4]),
    "no area": ([[[(-1, 4), (9, 4), (4, 4)]], [[(0, 3)]], [HALL]], 64, [0, 0, 6]),
}


@pytest.mark.parametrize("name", UNIONS)
def test_unions(name):
    polygons, expected, counts = UNIONS[name]
    result = checked_outline(polygons)
    assert area(result) == expected
    assert np.bincount(result.source, minlength=len(polygons)).tolist() == counts


@pytest.mark.parametrize("name", FAMILIES)
def test_families(name):
    rings = quads(name, 3)
    checked_outline([[ring] for ring in rings])
    checked_outline([rings[:2]])


@pytest.mark.parametrize("name", SHAPES)
def test_shapes(name):
    rings = SHAPES[name](12)
    checked_outline([[*rings, diamond(2)], [box(1, 1, 5, 3)]])


@pytest.mark.parametrize(("count", "side"), [(30, 24), (400, 60), (1500, 12)])
def test_boxes_give_the_walls_of_their_tiles(count, side):
    """The last is a heap, which is outlined by halves."""
    rng = np.random.default_rng(count)
    lows, solid = rng.integers(0, side, (count, 2)), np.zeros((side + 6, side + 6), bool)
    boxes = [box(*low, *low + rng.integers(1, 6, 2)) for low in lows]
    owners = {}
    for number, ring in enumerate(boxes):
        solid[ring[0][1] : ring[2][1], ring[0][0] : ring[2][0]] = True
        for step in unit_steps(scenes.loop(ring)):
            owners.setdefault(step, number)
    result = level.outline(boxes)
    assert Counter(unit_steps(result.segments)) == Counter(unit_steps(level.from_grid(solid)))
    for piece, number in zip(result.segments, result.source, strict=True):
        assert {owners[step] for step in unit_steps(piece[None])} == {number}


def unit_steps(walls):
    for (ax, ay), (bx, by) in walls.astype(int).tolist():
        length = abs(bx - ax) + abs(by - ay)
        dx, dy = (bx - ax) // length, (by - ay) // length
        yield from ((ax + k * dx, ay + k * dy, dx, dy) for k in range(length))


def squares(count, side):
    rng = np.random.default_rng(count)
    turns = np.exp(1j * (rng.uniform(0, 7, (count, 1)) + np.arange(4) * np.pi / 2))
    return np.stack([turns.real, turns.imag], axis=2) + rng.uniform(0, side, (count, 1, 2))


@pytest.mark.parametrize(("count", "side"), [(300, 25), (300, 2), (150, 1e-9)])
def test_shapely_finds_the_same_union(count, side):
    shapely, polygons = pytest.importorskip("shapely"), squares(count, side)
    solid, result = shapely.union_all(shapely.polygons(polygons)), level.outline(polygons)
    assert not level.check(result.segments)
    assert float(area(result)) == pytest.approx(solid.area, rel=1e-12)
    assert shapely.multilinestrings(result.segments).length == pytest.approx(solid.length)
    corners = shapely.points(result.segments[:, 0])
    assert shapely.distance(corners, solid.boundary).max() < 1e-12
    assert area(level.outline(shapely.get_parts(solid))) == pytest.approx(solid.area, rel=1e-12)


@pytest.mark.parametrize("name", ["town", "lattice", "town at_1e9", "town to_1e308"])
def test_rooms_merge_into_their_outer_walls(name):
    found = level.rooms(scenes.scene(name, 400))
    expected = ends(found.segments[(found.left >= 0) & (found.right < 0)])
    expected += ends(found.segments[(found.left < 0) & (found.right >= 0), ::-1])
    assert sorted(ends(level.outline(found).segments)) == sorted(expected) != []


def test_every_form_of_polygons_gives_the_same_and_stays_unchanged():
    block = squares(5, 2)
    before, expected = block.copy(), level.outline(block)
    for form in block.tolist(), list(block), iter(block), block[:, None], np.asfortranarray(block):
        assert level.outline(form) == expected
    assert_same([block], [before])


@pytest.mark.parametrize("polygons", [[], np.empty((0, 4, 2)), [[]], [[[], []]], [[(1, 1)]]])
def test_no_solid_gives_no_walls(polygons):
    result = level.outline(polygons)
    assert_same([result.segments, result.source], [np.empty((0, 2, 2)), np.empty(0, np.int64)])


def test_an_empty_polygon_keeps_its_number():
    assert level.outline([[], [[], HALL], []]).source.tolist() == [1] * 4


def test_bad_input():
    for value in None, 3, "0 0 1 1", {0: HALL}, HALL, np.array(HALL):
        with refuses(TypeError, "polygons"):
            level.outline(value)
    for x in nan, inf:
        block = squares(5, 2)
        block[3, 2, 1] = x
        for form in block, block.tolist():
            with pytest.raises(ValueError, match=r"polygons\[3\].*\b2\b"):
                level.outline(form)
    with pytest.raises(ValueError, match=r"polygons\[1\]"):
        level.outline([HALL, [(0, 0, 0), (1, 0, 0), (0, 1, 0)]])
    with pytest.raises(ValueError, match="polygons holds segments"):
        level.outline(walls_of(HALL))
    for error, limit in (ValueError, -1), (TypeError, 1.5):
        with refuses(error, "max_pairs"):
            level.outline([], max_pairs=limit)


def test_max_pairs():
    cross = [box(0, 1, 3, 2), box(1, 0, 2, 3)]
    assert area(level.outline(cross, max_pairs=4)) == 5
    for polygons in cross, [cross], [*cross, box(7, 7, 8, 8)]:
        with refuses(ValueError, "max_pairs"):
            level.outline(polygons, max_pairs=3)


def test_a_heap_never_holds_all_its_crossings():
    polygons = squares(600, 2)
    with refuses(ValueError, "max_pairs"):
        level.check(walls_of(*polygons), max_pairs=100_000)
    assert level.outline(polygons, max_pairs=100_000) == level.outline(polygons)


def test_equal_solids_are_not_each_cut_at_every_crossing():
    """The memory for that would grow with the beams times the posts."""
    beam, posts = box(0, 0, 1000, 1), [box(k, -1, k + 0.5, 2) for k in range(1000)]
    tracemalloc.start()
    try:
        result = level.outline([beam] * 1000 + posts)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 20e6 and area(result) == 2000
    assert np.unique(result.source).tolist() == [0, *range(1000, 2000)]
