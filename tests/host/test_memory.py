"""A host runs for days: nothing leaks, and running out of memory is an error, not a crash.

The blocks of segfast's own allocator are counted exactly, and each can be refused. Python's are
counted by the interpreter, which does not under PYTHONMALLOC=malloc.
"""

import contextlib
import copy
import functools
import gc
import itertools
import sys

import numpy as np
import pytest

import segfast
from segfast import Navigator, Region, batch, level, mesh
from segfast._core import probes

from support import fingerprint, inspection, mesh_tools, navigation, overlaps, solids
from support.families import TINIEST, quads
from support.host import alone, probing
from support.scenes import unit_ring
from support.ties import sheaf
from support.workloads import PLAIN, invalid_rows, sample_row

REPEATS = 100  # a leak grows with each, and what a cache takes in the meantime is far less


def assert_no_leak(call, error=None):
    """Repeat a `functools.partial`, which must raise `error` if that is given."""

    def run():
        with pytest.raises(error) if error else contextlib.nullcontext():
            call()

    def held():
        gc.collect()
        # Python's attribute cache keeps thousands of the strings that it was asked for.
        (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
        references = sum(map(sys.getrefcount, [None, *call.args, *call.keywords.values()]))
        return sys.getallocatedblocks(), references

    run()  # an index keeps what some queries make on first use
    for _ in range(5):  # caches and free lists fill up, but a leak grows in every round
        with probing():
            before = held()
            for _ in range(REPEATS):
                run()
            objects, references = (new - old for old, new in zip(before, held(), strict=True))
        assert probes.blocks() == 0, f"{call}: our blocks moved by {probes.blocks()}"
        if max(objects, abs(references)) < REPEATS // 2:  # a lost reference is a fault too
            return
    raise AssertionError(f"{call}: Python's blocks and references moved by {objects, references}")


def bound(variant, module, row):
    named = dict(zip(variant.arguments, row, strict=True))
    keywords = {name: named.pop(name) for name in ("tol", "max_t") if name in named}
    return functools.partial(getattr(module, variant.name), *named.values(), **keywords)


def make_single_calls():
    for variant in PLAIN:
        first, *rest = row = sample_row(variant)
        for error, arguments in [
            (None, row),
            (None, [[int(x) for x in first], *rest]),
            (None, [np.array(first), *rest]),
            (TypeError, [[*first[1:], "1"], *rest]),
            (ValueError, [first * 3, *rest]),
            (ValueError, invalid_rows(variant)[-1][1]),
        ]:
            assert_no_leak(bound(variant, segfast, arguments), error)


def make_batch_calls():
    np.seterr(invalid="raise")
    for variant in PLAIN:
        first, *rest = map(np.array, sample_row(variant))
        for error, arguments in [
            (None, [first, *rest]),
            (TypeError, [first + 1j, *rest]),
            (FloatingPointError, [first * np.nan, *rest]),
        ]:
            assert_no_leak(bound(variant, batch, arguments), error)


def scattered(count, length):
    starts, steps = np.random.default_rng(0).random((2, count, 2))
    return np.stack([starts, starts + (steps - 0.5) * length], axis=1)


def make_index_and_level_calls():
    walls, a, b, nan = scattered(20, 1.0), (0.1, 0.2), (0.9, 0.8), (np.nan, 0.0)
    index, call = segfast.SegmentIndex(walls), functools.partial
    region, navigator = Region([walls[:4, 0]]), Navigator(walls[:6], 0.01)
    for query in index.raycast, index.line_of_sight, index.query, index.query_box:
        assert_no_leak(call(query, a, b))
        assert_no_leak(call(query, a, nan), ValueError)
    for good in [
        call(segfast.SegmentIndex, walls),
        call(segfast.SegmentIndex.from_polylines, walls),
        call(copy.deepcopy, index),
        call(index.with_layers, 2),
        call(index.nearest, a),
        call(index.within, a, 0.5),
        call(index.sweep, a, b, 0.1),
        call(index.slide, a, b, 0.1),
        call(index.bounce_many, a, b, max_bounces=3),
        call(index.raycast_many, walls[:, 0], b),
        call(index.line_of_sight_many, walls[:, 0], b),
        call(index.nearest_many, walls),
        call(index.pairs, index),
        call(index.visibility, a, 1.0, cone=(1, 2)),
        call(index.visibility, a, 1.0, sides=64, facing=(1, 0)),
        call(level.check, walls, gap=0.05),
        call(level.split, walls[:8], snap=0.01),
        call(Navigator, walls[:6], 0.01),
        call(navigator.path, a, b),
        call(navigator.distance_many, a, b),
        call(navigator.toward, b),
        call(navigator.toward(b).step, a),
        call(region.offset, 0.1),
        call(region.clip, walls),
        call(region.triangulate),
        call(region.contains, a),
        call(region.__sub__, region.offset(-0.01)),
    ]:
        assert_no_leak(good)
    for bad in [
        call(segfast.SegmentIndex, walls * np.nan),
        call(index.within, a, -1.0),
        call(index.pairs, max_pairs=0),
        call(index.visibility, a, -1.0),
        call(level.check, walls, max_pairs=0),
        call(level.split, walls, max_pairs=0),
        call(navigator.path, a, nan),
        call(navigator.toward, nan),
        call(region.offset, sys.float_info.max),
    ]:
        assert_no_leak(bad, ValueError)


def make_tree_calls():
    ball, call = solids.ball(1), functools.partial
    good, bad = [(0.1, 0.2, 0.3), (0.9, 0.8, 0.7)], [(np.nan, 0.0, 0.0)] * 2
    np.seterr(invalid="raise")
    for kind in solids.INPUTS:
        index = solids.build(kind, *ball, 0.5)
        assert_no_leak(call(solids.build, kind, *ball))
        assert_no_leak(call(solids.build, kind, ball[0] * np.nan, ball[1]), ValueError)
        assert_no_leak(call(copy.deepcopy, index))
        assert_no_leak(call(index.with_layers, 2))
        assert_no_leak(call(index.within, good[0], 2.0))
        assert_no_leak(call(index.within, bad[0], 2.0), ValueError)
        if hasattr(index, "pairs"):
            assert_no_leak(call(index.pairs, index))
            assert_no_leak(call(index.pairs, max_pairs=0), ValueError)
        for name, count in solids.POINTS.items():
            for suffix, error in ("", ValueError), ("_many", FloatingPointError):
                if query := getattr(index, name + suffix, None):
                    assert_no_leak(call(query, *good[:count]))
                    assert_no_leak(call(query, *bad[:count]), error)


@pytest.mark.parametrize(
    "calls", [make_single_calls, make_batch_calls, make_index_and_level_calls, make_tree_calls]
)
def test_nothing_leaks(calls, run_python):
    run_python(*alone(calls))


def test_a_leak_would_be_noticed():
    leaks = {"our blocks": lambda kept: kept.append(segfast.SegmentIndex(unit_ring(3)))}
    leaks["references"] = lambda kept: kept.append(kept)
    if sys.getallocatedblocks():
        leaks["Python's blocks"] = lambda kept: kept.append([])
    for what, leak in leaks.items():
        with pytest.raises(AssertionError, match=f"{what} .*moved by"):
            assert_no_leak(functools.partial(leak, []))


WALLS = scattered(300, 0.1)
# A crowd gets a finer grid, and a wall that is far away is kept outside the grids.
UNEVEN = np.concatenate([WALLS, WALLS / 1000, [[(0, 0), (1e9, 1e9)]]])
SHARED_OUT = np.tile(WALLS[:, 0], (8, 1))  # enough rows for a second worker
LOOSE = solids.soup(np.random.default_rng(0).random((300, 3)))
DIAGONAL = (-1, -1, -1), (1, 1, 1)
# Its exponents are so far apart that the big numbers outgrow the stack.
WIDE = (TINIEST, 1e308, 1), (1e308, -1, TINIEST), (-1e308, TINIEST, 3), (1, -1e308, 1e300)


def on_walls(query, *arguments, walls=WALLS, **keywords):
    return lambda: getattr(segfast.SegmentIndex(walls), query)(*arguments, **keywords)


def on_a_ball(kind, query, *arguments):
    ball = solids.ball(4)
    return lambda: getattr(solids.build(kind, *ball), query)(*arguments)


def on_a_region(use):
    return lambda: use(Region([WALLS[:6, 0]]))


def on_a_navigator(make, side, radius):
    def call():
        navigator = make(navigation.orchard(side), radius)
        start, goal = (2 * side - 5, 2), (2 * side + 5, 2)
        return navigator.distance_many(start, goal), navigator.toward(goal).step(start)

    return call


def batch_of(name, family, count, dim, **keywords):
    columns = np.swapaxes(quads(family, count, dim), 0, 1)
    return lambda: getattr(batch, name)(*columns, **keywords)


def on_a_cracked_solid(tool, sides=lambda triangles: triangles):
    vertices, triangles, _ = mesh_tools.cracked_solid(1, 30)
    return lambda: tool(vertices, sides(triangles), tol=0.5)


# Each makes a call that builds all it needs, so that the call leaves no block behind.
HUNGRY_CALLS = {
    "big numbers": lambda: lambda: segfast.closest_approach(*WIDE),
    "big numbers in a batch": lambda: lambda: batch.closest_approach(*np.array(WIDE)[:, None]),
    "big numbers in a search": lambda: (
        lambda: segfast.MeshIndex(WIDE, solids.FACES).nearest((TINIEST, 1e300, -1))
    ),
    "packed rows": lambda: batch_of("intersection", "grid", 600, 2),
    "two workers": lambda: batch_of("intersection", "grid", 2400, 2, workers=2),
    "nested grids": lambda: on_walls("raycast", (0, 0), (1, 1), walls=UNEVEN),
    "with_layers": lambda: lambda: segfast.SegmentIndex(WALLS).with_layers(2).nearest((0, 0)),
    "raycast_many": lambda: on_walls("raycast_many", SHARED_OUT, (1, 1), workers=2),
    "nearest_many": lambda: on_walls("nearest_many", WALLS[:, 0]),
    "slide_many": lambda: on_walls("slide_many", WALLS[:20, 0], (0.1, 0.1), 0.01),
    "query": lambda: on_walls("query", (0, 0), (1, 1)),
    "query_box": lambda: on_walls("query_box", (0, 0), (1, 1)),
    "within": lambda: on_walls("within", (0.5, 0.5), 0.3),
    "pairs": lambda: on_walls("pairs"),
    "pairs, two workers": lambda: on_walls("pairs", walls=scattered(2400, 0.01), workers=2),
    "pairs by a BSP tree": lambda: on_walls("pairs", walls=sheaf(400)),
    "visibility": lambda: on_walls("visibility", (0.5, 0.5), 1),
    "visibility in a ring": lambda: on_walls("visibility", (0, 0), 2, walls=unit_ring(2000)),
    "mesh": lambda: on_a_ball("MeshIndex", "query", *DIAGONAL),
    "contains": lambda: on_a_ball("MeshIndex", "contains_many", DIAGONAL),
    "contains, open": lambda: lambda: segfast.MeshIndex(*LOOSE).contains_many(DIAGONAL),
    "edges": lambda: on_a_ball("EdgeIndex", "nearest_many", DIAGONAL),
    "boxes": lambda: on_a_ball("BoxIndex", "query_box", *DIAGONAL),
    "a capsule": lambda: (
        lambda: segfast.MeshIndex(WIDE, solids.FACES).slide(
            (0, 0, 0), (1, TINIEST, 1e300), 1, axis=(TINIEST, 0, 1)
        )
    ),
    "triangles within": lambda: on_a_ball("MeshIndex", "within", (0, 0, 1), 1),
    "boxes within": lambda: on_a_ball("BoxIndex", "within", (0, 0, 1), 1),
    "triangles in a box": lambda: on_a_ball("MeshIndex", "query_box", *DIAGONAL),
    "from_meshes": lambda: lambda: segfast.MeshIndex.from_meshes([(WIDE, solids.FACES)]).normals,
    "pairs of boxes": lambda: on_a_ball("BoxIndex", "pairs"),
    "pairs of slivers": lambda: functools.partial(
        overlaps.indexed(overlaps.turned(overlaps.cone(300))).pairs,
        solids.soup(overlaps.turned(overlaps.cone(200, 1.0))),
    ),
    "polygon": lambda: lambda: batch.point_in_polygon(WALLS[:, 0], WALLS[:, 1]),
    "level.check": lambda: lambda: level.check(WALLS[:100], gap=0.01),
    "level.split": lambda: lambda: level.split(WALLS[:100], snap=0.001),
    "level.mend": lambda: lambda: level.mend(WALLS[:100], gap=0.01),
    "level.rooms": lambda: lambda: level.rooms(scattered(30, 1)).locate_many(WALLS[:, 0]),
    "level.outline": lambda: lambda: level.outline(WALLS[:9].reshape(-1, 3, 2)),
    "Region": lambda: on_a_region(lambda region: (region ^ Region([WALLS[9:12, 0]])).segments),
    "Region.offset": lambda: on_a_region(lambda region: region.offset(0.1).segments),
    "Region.around": lambda: lambda: Region.around(WALLS[:5], 0.1).segments,
    "Region.clip": lambda: on_a_region(lambda region: region.clip(WALLS[:20])),
    "Region.triangulate": lambda: on_a_region(Region.triangulate),
    "a point's path": lambda: on_a_navigator(Navigator, 4, 0),
    "a body's path": lambda: on_a_navigator(Navigator, 4, 0.7),
    "a lazy path": lambda: on_a_navigator(navigation.lazy_navigator, 7, 0.7),
    "mesh.inspect": lambda: lambda: mesh.inspect(*inspection.yard()),
    "mesh.check": lambda: on_a_cracked_solid(mesh.check, mesh.edges),
    "mesh.stitch": lambda: on_a_cracked_solid(mesh.stitch),
}


@pytest.mark.parametrize("name", HUNGRY_CALLS)
def test_running_out_of_memory_is_a_memory_error(name):
    """Refuse the first allocation, then the second, and so on until the call needs no more."""
    call = HUNGRY_CALLS[name]()
    expected, errors = fingerprint.digest(call()), 0
    for refused in itertools.count(1):
        with probing(refuse=refused):
            try:
                found = fingerprint.digest(call())
            except MemoryError:
                found, errors = None, errors + 1
        assert probes.blocks() == 0, f"a leak if allocation {refused} fails"
        assert found in (None, expected), f"a wrong result if allocation {refused} fails"
        if probes.allocations() < refused:
            break
    assert errors and found == expected
