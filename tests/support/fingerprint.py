"""Named workloads whose inputs have the same bits everywhere, and a digest of their results.

Inputs come only from `Random.random`, whose sequence Python promises to keep, and from single
IEEE operations. They are all made before a workload runs, and a digest does no arithmetic, so
neither feels the floating-point mode. Run this module to print the digests.
"""

import collections
import functools
import hashlib
import math
import random
import struct

import numpy as np

import segfast

from support import (
    body_replays,
    inspection,
    light,
    mending,
    mesh_tools,
    moves,
    navigation,
    polygons,
    regions,
    rooms,
)
from support.workloads import FUNCTIONS, VARIANTS, WIDE_CASTS

WORKLOADS = {"mesh_tools": mesh_tools.pinned, "moves": moves.pinned, "light": light.pinned}
WORKLOADS |= {"polygons": polygons.pinned, "mend": mending.pinned, "rooms": rooms.pinned}
WORKLOADS |= {"bodies": body_replays.pinned}
WORKLOADS |= {"regions": regions.pinned, "paths": navigation.pinned, "inspect": inspection.pinned}
Scene = collections.namedtuple("Scene", "walls layers a b long short")


def digest(result):
    return hashlib.sha256(_encode(result)).hexdigest()[:16]


def digests():
    return {name: digest(prepare()()) for name, prepare in WORKLOADS.items()}


def _encode(value):
    if value is None:
        return b"none"
    if isinstance(value, int):
        return struct.pack("<q", value)
    if isinstance(value, float):
        return struct.pack("<d", value)
    if isinstance(value, str):
        return value.encode()
    if isinstance(value, np.ndarray) and value.dtype.kind == "U":
        return _encode(value.tolist())
    if isinstance(value, np.ndarray):
        return _encode([value.dtype.str, value.shape]) + value.tobytes()
    if type(value).__name__ == "Report":  # of any import of segfast; its last field is input
        value = [getattr(value, field) for field in value.__match_args__[:-1]]
    if not isinstance(value, (list, tuple)):
        value = [getattr(value, field) for field in value.__match_args__]
    return b"[" + b",".join(map(_encode, value)) + b"]"


def _whole(rng, low, high):
    return low + int(rng.random() * (high - low + 1))


def _coordinate(rng, style):
    """Between them the styles reach every tier, from the filter to exact arithmetic."""
    if style == "grid":
        return float(_whole(rng, -2, 2))
    if style == "decimal":
        return _whole(rng, -4, 4) / 10
    if style == "far":
        return 1e9 + _whole(rng, -4, 4) / 7
    if style == "subnormal":
        return _whole(rng, -9, 9) * 5e-324
    low, high = {"uniform": (0, 0), "huge": (1000, 1023), "mixed": (-960, 1023)}[style]
    return math.ldexp(2 * rng.random() - 1, _whole(rng, low, high))


STYLES = ["uniform", "grid", "decimal", "far", "subnormal", "huge", "mixed"]


def _row(rng, variant, style):
    def point():
        return tuple(_coordinate(rng, style) for _ in range(variant.dim))

    while True:
        a, b, c, d = point(), point(), point(), point()
        if rng.random() < 0.3:  # on the line ab, but for rounding
            c = tuple(x / 4 + y * 0.75 for x, y in zip(a, b, strict=True))
        if a != b and c != d and any(b) and any(d):
            break
    size = abs(_coordinate(rng, style))
    named = {"a": a, "b": b, "c": c, "d": d, "p": c, "tol": size / 4, "radius": size}
    named |= {"origin": a, "direction": b, "max_t": _whole(rng, 0, 8) / 4}
    named |= {"lo": tuple(map(min, c, d)), "hi": tuple(map(max, c, d))}
    named |= {"center": c, "point": c, "normal": d}
    if variant.name in WIDE_CASTS:
        named |= {"a": c, "b": d, "c": point()}
    return [named[argument] for argument in variant.arguments]


@functools.cache
def _geometry(name):
    """One function with all its other options, or every cast `through`, singly and in batches."""
    rng = random.Random(1)
    variants = [
        variant for variant in VARIANTS if name == ("through" if variant.through else variant.name)
    ]
    styles = STYLES * (200 // len(variants))
    tables = {variant: [_row(rng, variant, style) for style in styles] for variant in variants}
    columns = {v: [np.array(c) for c in zip(*rows, strict=True)] for v, rows in tables.items()}
    return lambda: [
        (
            [variant.call(segfast, row) for row in rows],
            variant.call(segfast.batch, columns[variant]),
        )
        for variant, rows in tables.items()
    ]


@functools.cache
def _scene(style):
    """Walls, their layers, pairs of distinct points to ask about, and a long and a short length."""
    rng = random.Random(2)
    rows = np.reshape([_coordinate(rng, style) for _ in range(4 * 64)], (-1, 2, 2))
    walls, questions = rows[:40], rows[40:]
    questions = questions[(questions[:, 0] != questions[:, 1]).any(1) & questions[:, 1].any(1)]
    layers = [_whole(rng, 1, 3) for _ in walls]
    length = {"subnormal": 1e-322, "huge": 1e307, "mixed": 1e307}.get(style, 1.5)
    return Scene(walls, layers, questions[:, 0], questions[:, 1], length, length / 20)


def _index(scene):
    walls, a, b = scene.walls, scene.a, scene.b
    index = segfast.SegmentIndex(walls, layers=scene.layers)
    return [
        [index.bounds, index.pairs(), index.pairs(segfast.SegmentIndex(walls[:9]), joints=False)],
        [index.raycast_many(a, b), index.raycast_many(a, b, min_t=0, max_t=1, mask=2)],
        [index.line_of_sight_many(a, b), index.nearest_many(a, max_distance=scene.short, mask=1)],
        [
            [index.raycast(p, q), index.line_of_sight(p, q), index.nearest(p), index.query(p, q)]
            for p, q in zip(a, b, strict=True)
        ],
        [index.query_box(p, p) for p in walls[:, 0]],
    ]


def _visibility(scene):
    index = segfast.SegmentIndex(scene.walls[:20], layers=scene.layers[:20])
    return [index.visibility(p, scene.long, mask=mask) for p in scene.a[:6] for mask in (1, 3)]


def _check(scene):
    return [segfast.level.check(scene.walls[:20], gap=gap) for gap in (0, scene.short)]


def _split(scene):
    return [segfast.level.split(scene.walls[:15], snap=snap) for snap in (0, scene.short)]


@functools.cache
def _solids(style):
    """Vertices, triangles, layers, pairs of distinct points to ask about, and a short length."""
    rng = random.Random(3)
    points = np.reshape([_coordinate(rng, style) for _ in range(3 * 36)], (-1, 3))
    vertices, a, b = points[:24], points[24:30], points[30:]
    b[:2] = vertices[:2]
    valid = [p != q and any(q) for p, q in zip(a.tolist(), b.tolist(), strict=True)]
    faces = np.arange(0, 24, 4)[:, None, None] + [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)]
    layers = np.repeat([_whole(rng, 1, 3) for _ in faces], 4)
    ends = vertices, vertices[::-1]
    boxes = np.minimum(*ends), np.maximum(*ends)
    return vertices, faces.reshape(-1, 3), boxes, layers, a[valid], b[valid], _scene(style).short


def _casts(index, a, b, **options):
    return [
        index.bounds,
        index.raycast_many(a, b),
        index.raycast_many(a, b, through=True, max_t=1, mask=2, **options),
        [index.raycast(p, q, through=True) for p, q in zip(a, b, strict=True)],
    ]


def _mesh_index(vertices, triangles, boxes, layers, a, b, short):
    index = segfast.MeshIndex(vertices, triangles, layers=layers)
    return [
        _casts(index, a, b, min_t=0, cull_back=True),
        [index.line_of_sight_many(a, b), index.nearest_many(a), index.contains_many(b)],
        [index.nearest(b[0], max_distance=short), index.contains(a[0]), index.query(a[0], b[0])],
    ]


def _edge_index(vertices, triangles, boxes, layers, a, b, short):
    index = segfast.EdgeIndex(vertices, triangles[:, :2], radius=short, layers=layers)
    return [_casts(index, a, b, radius=short), index.nearest_many(a), index.nearest(b[0], mask=1)]


def _box_index(vertices, triangles, boxes, layers, a, b, short):
    found = []
    for dim in 2, 3:
        index = segfast.BoxIndex(*(x[:, :dim] for x in boxes), layers=layers)
        with np.errstate(invalid="ignore"):  # a direction may lie along the axis left out
            found.append(index.raycast_many(a[:, :dim], b[:, :dim]))
        found += [index.query(a[0, :dim], b[0, :dim]), index.query_box(a[0, :dim], a[0, :dim])]
    return [found, _casts(index, a, b)]


def _gathering(vertices, triangles, boxes, layers, a, b, short):
    """`within` and the other queries and options that all the indexes share, in 2D and in 3D."""
    turn = [(0.6, 0.4, 0, short), (0.4, -0.6, 0, 0), (0, 0, 0.3, 0), (0, 0, 0, 1)]
    mesh = segfast.MeshIndex.from_meshes([(vertices, triangles), (vertices, triangles, turn)])
    indexes = [(mesh, 3), (segfast.SegmentIndex(vertices[triangles[:, :2], :2]), 2)]
    for dim in 2, 3:
        edges = segfast.EdgeIndex(vertices[:, :dim], triangles[:, :2], radius=short, layers=layers)
        indexes += [(edges, dim), (segfast.BoxIndex(*(x[:, :dim] for x in boxes)), dim)]
    found = [mesh.vertices, mesh.triangles, mesh.source, mesh.normals]
    for index, dim in indexes:
        p, q = a[:, :dim], b[:, :dim]
        with np.errstate(invalid="ignore"):  # a direction may lie along the axis left out
            found.append(index.raycast_many(p, q, min_t=0, through=True))
        found += [index.nearest_many(p), index.line_of_sight_many(p, q), index.query(p[0], q[0])]
        found += [index.within(p[0], math.inf), index.within(q[0], short, mask=1)]
        found += [index.query_box(x, x) for x in q]
    return found


def _overlaps(vertices, triangles, boxes, layers, a, b, short):
    index = segfast.MeshIndex(vertices, triangles)
    found = [index.pairs(), index.pairs((vertices, triangles[:, [0, 1, 1]]), joints=False)]
    return [found, [segfast.BoxIndex(*(x[:, :dim] for x in boxes)).pairs() for dim in (2, 3)]]


def _on_solids(ask):
    scenes = [_solids(style) for style in STYLES]
    return lambda: [ask(*scene) for scene in scenes]


def _on_scenes(ask):
    scenes = [_scene(style) for style in STYLES]
    return lambda: [ask(scene) for scene in scenes]


WORKLOADS |= {name: functools.partial(_geometry, name) for name in [*FUNCTIONS, "through"]}
WORKLOADS |= {
    ask.__name__[1:]: functools.partial(_on_scenes, ask)
    for ask in (_index, _visibility, _check, _split)
}
WORKLOADS |= {
    ask.__name__[1:]: functools.partial(_on_solids, ask)
    for ask in (_mesh_index, _edge_index, _box_index, _gathering, _overlaps)
}

if __name__ == "__main__":
    for item in digests().items():
        print(*item)
