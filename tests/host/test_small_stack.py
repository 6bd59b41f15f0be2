"""Every public call works on a thread with 128 KB of stack, as on musl, with room to spare.

A new public function or method needs a sample here, with the input that takes it deepest.
"""

import contextlib
import functools
import importlib
import inspect
import pickle
import pkgutil
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import segfast
from segfast import (
    BoxIndex,
    EdgeIndex,
    MeshIndex,
    SegmentIndex,
    batch,
    camera,
    level,
    script,
    tiled,
)

from support import (
    body_replays,
    fingerprint,
    inspection,
    mending,
    mesh_tools,
    navigation,
    polygons,
    regions,
    rooms,
    solids,
)
from support.checks import columns
from support.families import MAX, TINIEST, quads
from support.host import SANITIZED, alone
from support.scenes import unit_ring
from support.workloads import VARIANTS, WIDE_CASTS, family_rows, solve

STACK = 96 * 1024  # which leaves a quarter of 128 KB for the host's own frames
PROMISED = 128 * 1024  # for the platforms that allow no less
SHARED_OUT = 5000  # enough rows for a second worker, whose stack is as small
NESTING = 24  # clusters, which are more than the deepest nest of grids can part


def public_names():
    """The public functions and classes, each under the first name that it is found by."""
    names = [m.name for m in pkgutil.iter_modules(segfast.__path__) if not m.name.startswith("_")]
    found = {}
    for module in segfast, *(importlib.import_module(f"segfast.{name}") for name in names):
        for name in module.__all__:
            if callable(value := getattr(module, name)):
                found.setdefault(value, f"{module.__name__}.{name}".removeprefix("segfast."))
    return found


def members(cls):
    """The public names that a class has from segfast."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("segfast")]
    return [n for base in ours for n in vars(base) if not n.startswith("_") and hasattr(cls, n)]


def public_calls():
    for value, name in public_names().items():
        if inspect.isclass(value):
            yield from (f"{name}.{m}" for m in members(value) if callable(getattr(value, m)))
        else:
            yield name


def geometry_samples():
    """Exact arithmetic needs the most room on the widest exponents."""
    for variant in VARIANTS:
        count = 8 if variant.name in WIDE_CASTS else 20  # whose oracles are slow
        rows, _ = solve(variant, family_rows(variant, "extremes", count))
        for row in rows:
            yield variant.name, partial(variant.call, segfast, row)
        yield f"batch.{variant.name}", partial(variant.call, batch, columns(rows))
    a, b, c, d = np.swapaxes(quads("uniform", SHARED_OUT, 3), 0, 1)
    a[::20], b[::20] = TINIEST, 1e308
    yield "batch.closest_approach", partial(batch.closest_approach, a, b, c, d, workers=2)


def query_samples(walls, a, b, reach):
    index = SegmentIndex(walls)
    yield "SegmentIndex", partial(SegmentIndex, walls)
    yield "SegmentIndex.from_polylines", partial(SegmentIndex.from_polylines, walls)
    yield "SegmentIndex.with_layers", partial(index.with_layers, 3)
    yield "SegmentIndex.raycast_many", partial(index.raycast_many, a, b)
    yield "SegmentIndex.raycast_many", partial(index.raycast_many, a, b, min_t=0, max_t=MAX)
    yield "SegmentIndex.line_of_sight_many", partial(index.line_of_sight_many, a, b)
    yield "SegmentIndex.nearest_many", partial(index.nearest_many, a)
    yield "SegmentIndex.line_of_sight_many", partial(index.line_of_sight_many, a, b, radius=TINIEST)
    centers, motions = np.clip([a, b], -1e304, 1e304)
    for mover in "sweep", "slide", "bounce":
        for radius in TINIEST, 1e300:
            one, many = getattr(index, mover), getattr(index, f"{mover}_many")
            yield f"SegmentIndex.{mover}_many", partial(many, centers, motions, radius)
            yield f"SegmentIndex.{mover}", partial(one, centers[0], motions[0], radius)
    for p, q in zip(a, b, strict=True):
        yield "SegmentIndex.raycast", partial(index.raycast, p, q)
        yield "SegmentIndex.line_of_sight", partial(index.line_of_sight, p, q)
        yield "SegmentIndex.nearest", partial(index.nearest, p)
        yield "SegmentIndex.within", partial(index.within, p, MAX)
        yield "SegmentIndex.query", partial(index.query, p, q)
        yield "SegmentIndex.query_box", partial(index.query_box, np.minimum(p, q), np.maximum(p, q))
    for cone in None, (0.5, 2):
        yield "SegmentIndex.visibility", partial(index.visibility, (0, 0), reach, cone=cone)
    yield (
        "SegmentIndex.visibility",
        partial(index.visibility, (0, 0), reach, sides=64, facing=(1, 0)),
    )


def pair_samples(walls):
    index = SegmentIndex(walls)
    yield "SegmentIndex.pairs", partial(index.pairs, workers=2)
    yield "SegmentIndex.pairs", partial(index.pairs, SegmentIndex(walls[::7]))
    yield "level.check", partial(level.check, walls)
    yield "level.split", partial(level.split, walls)
    yield "level.to_svg", partial(level.to_svg, walls, report=level.check(walls))


def index_samples():
    ends = np.reshape(quads("extremes", 30), (-1, 2, 2))
    a, b = ends[12:][ends[12:, 1].any(axis=1)].transpose(1, 0, 2)
    yield from query_samples(ends[:12], a, b, 1e308)
    yield from pair_samples(ends[:12])
    yield "level.check", partial(level.check, ends[:12], gap=TINIEST)

    # Every scale has a cluster of its own, which nests the index's grids as deep as they go.
    nested = np.concatenate([(unit_ring(40) + 2) * 2.0**scale for scale in range(-1000, 1000, 10)])
    a, b = np.array(
        [[(0, 0), (9, 9)], [(2.0**-999, 2.0**-999), (1, 1)], [(1e300, 1e300), (-1, -1)]]
    ).transpose(1, 0, 2)
    # The deepest grid holds all the smaller clusters, whose walls are then all judged exactly.
    # So keep only the largest, which make the nest, and the smallest, for the widest exponents.
    nested = np.concatenate([nested[:40], nested[-40 * NESTING :]])
    yield from query_samples(nested, a, b, 1)
    yield from pair_samples(nested)

    # A long batch is shared out, and on a large index it asks for memory ahead.
    rng = np.random.default_rng(0)
    walls = rng.uniform(0, 400, (150_000, 1, 2)) + rng.uniform(-0.5, 0.5, (150_000, 2, 2))
    index, (a, b) = SegmentIndex(walls), walls[:60_000].transpose(1, 0, 2)
    yield "SegmentIndex.raycast_many", partial(index.raycast_many, a, b, workers=2)
    yield "SegmentIndex.line_of_sight_many", partial(index.line_of_sight_many, a, b, workers=2)
    yield "SegmentIndex.nearest_many", partial(index.nearest_many, a, workers=2)
    yield "level.split", partial(level.split, walls[:3000] / 8, snap=0.01)
    yield "level.Finding", partial(level.check(ends[:12]).__getitem__, 0)


def solid_samples(vertices, triangles, a, b):
    corners, mirror = vertices[triangles], np.diag([-TINIEST, 1, 1, 1])
    yield "MeshIndex.from_meshes", partial(MeshIndex.from_meshes, [(vertices, triangles, mirror)])
    for kind, arguments, keywords in [
        (MeshIndex, (vertices, triangles), {}),
        (EdgeIndex, (vertices, triangles[:, :2]), {"radius": TINIEST}),
        (BoxIndex, (corners.min(axis=1), corners.max(axis=1)), {}),
    ]:
        index, name = kind(*arguments, **keywords), kind.__name__
        yield name, partial(kind, *arguments, **keywords)
        yield f"{name}.with_layers", partial(index.with_layers, 3)
        if hasattr(index, "pairs"):
            yield f"{name}.pairs", partial(index.pairs, index, workers=2)
        questions = dict.fromkeys(["raycast", "line_of_sight", "query"], (a, b))
        questions |= {"nearest": (a,), "contains": (a,)}
        questions["within"] = a, [MAX] * len(a)
        questions["query_box"] = np.minimum(a, b), np.maximum(a, b)
        yield f"{name}.raycast_many", partial(index.raycast_many, a, b, min_t=TINIEST)
        for query, points in questions.items():
            if hasattr(index, query):
                for row in zip(*points, strict=True):
                    yield f"{name}.{query}", partial(getattr(index, query), *row)
            if many := getattr(index, f"{query}_many", None):
                yield f"{name}.{query}_many", partial(many, *points)


def tree_samples():
    a, b, _, _ = np.swapaxes(quads("extremes", 4, 3, seed=1), 0, 1)
    yield from solid_samples(*solids.tetrahedra(quads("extremes", 3, 3)), a, b)

    # A tetrahedron at every scale makes the tree as deep as it goes.
    a, b = np.array([[(0, 0, 0), (1e30, 1e30, 1e30)], [(1, 1, 1), (-1, -1, -1)]], float)
    yield from solid_samples(*solids.nested(range(-120, 120)), a, b)

    index, (a, b, _, _) = MeshIndex(*solids.ball(2)), np.swapaxes(quads("uniform", 5000, 3), 0, 1)
    yield "MeshIndex.raycast_many", partial(index.raycast_many, a, b, workers=2)


def other_samples():
    yield from mesh_tools.stack_samples()
    yield from inspection.stack_samples()
    for module in polygons, mending, rooms, regions, navigation, body_replays:
        yield from module.samples()
    cloud = [(TINIEST, 0, 1e300), (-1e300, 1, TINIEST), (3, 1e-300, 0)]
    lines = "5e-324 0", "1e308 1e308", "0 1e308", "1e308 -5e-324"
    yield "build_info", segfast.build_info
    yield "camera.fit_sphere", partial(camera.fit_sphere, cloud[0], 1, cloud[1], 1)
    for points in cloud, np.array(cloud):
        yield "camera.fit_points", partial(camera.fit_points, points, (0, 1, 0), 1)
        yield "camera.fit_orthographic", partial(camera.fit_orthographic, points, (0, 1, 0))
        yield "camera.bounding_sphere", partial(camera.bounding_sphere, points)
    screen = segfast.MeshIndex(cloud, [(0, 1, 2)])
    yield "camera.best_view", partial(camera.best_view, cloud, screen, 1)
    for name, arguments in {
        "parse_vector": lines[:1],
        "format_vector": cloud[:1],
        "intersectLineLine2D": lines,
        "intersectLineSegmentLineSegment2D": lines,
        "isPointOnSegment": ("5e-324 5e-324 5e-324", "-1e308 -1e308 -1e308", "1e308 1e308 1e308"),
        "fitCameraConeAroundSphere": ("0 0 1e300", 1, "0 1 5e-324", 1),
    }.items():
        yield f"script.{name}", partial(getattr(script, name), *arguments)
    yield "Contact", lambda: segfast.intersection((0, 0), (2, 2), (0, 2), (2, 0)).kind


def map_samples():
    path = Path(__file__).parents[1] / "data" / "yard.tmx"
    yard = tiled.load(path, layer="Walls")
    yield "tiled.load", partial(tiled.load, path)
    yield "tiled.Map.walls", yard.walls
    yield "tiled.Map.point", partial(yard.point, "start")
    yield "tiled.Skipped", lambda: tiled.load(path).skipped[0]


@functools.cache
def samples():
    kinds = geometry_samples, index_samples, tree_samples, other_samples, map_samples
    return [sample for kind in kinds for sample in kind()]


def test_every_public_call_has_a_sample():
    calls = {name for name in public_calls() if not name.endswith(".as_columns")}  # see `used`
    assert calls - {name for name, _ in samples()} == set()


def test_every_public_class_is_made_by_a_sample():
    classes = {value for value in public_names() if inspect.isclass(value)}
    assert classes - {type(call()) for _, call in samples()} == set()


def used(result):
    """All that can be read from a result, in a form that compares bit for bit."""
    values = [getattr(result, name) for name in members(type(result))]
    properties = [value for value in values if not callable(value)]
    if hasattr(result, "as_columns"):
        properties.append(result.as_columns())
    return repr(result), pickle.dumps(properties), repr(pickle.loads(pickle.dumps(result)))


def work():
    last = None
    for name, call in samples():
        if name != last:
            print(last := name, flush=True)  # a crash is in the last one printed
        result = call()
        yield name, used(result), result.tobytes() if isinstance(result, np.ndarray) else None
    yield fingerprint.digests()


def use_a_small_stack():
    expected = list(work())
    threading.stack_size(PROMISED)
    with contextlib.suppress(ValueError):
        threading.stack_size(STACK)
    with ThreadPoolExecutor(1) as executor:
        found = executor.submit(list, work()).result()
    for ours, theirs in zip(found, expected, strict=True):
        assert ours == theirs, ours


@pytest.mark.skipif(SANITIZED, reason="AddressSanitizer pads every frame")
@pytest.mark.parametrize("simd", segfast.build_info()["simd_available"])
def test_every_sample_on_a_small_stack(simd, run_python):
    run_python(*alone(use_a_small_stack), SEGFAST_SIMD=simd)
