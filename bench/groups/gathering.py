"""The queries with many answers, and those on circles and boxes, on round numbers and random ones."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import segfast

from ..harness import Group, Result, Row, Run, each_row, race, require, same, within

SIDE, QUERIES, INSTANCES = 100, 2000, 10_000
JITTER = 0.01  # of a cell, which breaks every tie and hardly changes the answers
Ask = Callable[[Any, np.ndarray, np.ndarray], Callable[[], Any]]


def terrain(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Vertices a cell apart, at heights of 0 or 1, and two triangles for each cell."""
    x, y = np.indices((SIDE, SIDE)).reshape(2, -1)
    cells = np.flatnonzero((x < SIDE - 1) & (y < SIDE - 1))[:, None, None]
    triangles = cells + np.array([(0, SIDE, SIDE + 1), (0, SIDE + 1, 1)])
    return np.column_stack([x, y, rng.random(len(x)) < 0.2]).astype(float), triangles.reshape(-1, 3)


def triangles_of(vertices: np.ndarray, triangles: np.ndarray, cell: float) -> Any:
    return segfast.MeshIndex(vertices, triangles)


def walls_of(vertices: np.ndarray, triangles: np.ndarray, cell: float) -> Any:
    return segfast.SegmentIndex(vertices[triangles[:, :2], :2])


def capsules_of(vertices: np.ndarray, triangles: np.ndarray, cell: float) -> Any:
    return segfast.EdgeIndex(vertices, triangles[::7, :2], radius=cell)


def circles_of(vertices: np.ndarray, triangles: np.ndarray, cell: float) -> Any:
    return segfast.EdgeIndex(vertices[:, :2], triangles[::23, [0, 0]], radius=cell)


def boxes_of(vertices: np.ndarray, triangles: np.ndarray, cell: float) -> Any:
    corners = vertices[triangles[::7], :2]
    return segfast.BoxIndex(corners.min(axis=1), corners.max(axis=1))


def near(index: Any, a: np.ndarray, b: np.ndarray) -> Callable[[], Any]:
    work = each_row(index.within, a, distance=float(np.median(abs(b - a)[:, 0])))
    firsts = [found.index[0] if len(found) else -1 for found in work()]
    require((firsts == index.nearest_many(a).index) | (np.array(firsts) < 0), "the nearest is first")
    return work


def in_boxes(index: Any, a: np.ndarray, b: np.ndarray) -> Callable[[], Any]:
    for lo, hi in zip(a[:50], b[:50], strict=True):
        require(np.isin(index.query(lo, hi), index.query_box(lo, hi)), "a box holds its diagonal")
    return each_row(index.query_box, a, b)


def beyond(index: Any, a: np.ndarray, b: np.ndarray) -> Callable[[], Any]:
    work = partial(index.raycast_many, a, b, through=True, min_t=1.0)
    require(~(work().t <= 1), "every hit is after min_t")
    return work


def sight(index: Any, a: np.ndarray, b: np.ndarray) -> Callable[[], Any]:
    work = partial(index.line_of_sight_many, a, b)
    require(work() == index.line_of_sight_many(b, a), "sight is the same both ways")
    return work


def nearest(index: Any, a: np.ndarray, b: np.ndarray) -> Callable[[], Any]:
    work = partial(index.nearest_many, a)
    require(work().hit, "something is nearest")
    return work


def round_and_random(make: Callable[..., Any], ask: Ask, cell: float, run: Run) -> Result:
    vertices, triangles = terrain(rng := run.rng())
    a = vertices[rng.integers(len(vertices), size=run.size(QUERIES))]
    works = []
    for jitter in 0, JITTER:
        points, starts, ends = (
            (x + rng.uniform(-jitter, jitter, x.shape)) * cell for x in (vertices, a, a + (2, 2, 1))
        )
        index = make(points, triangles, cell)
        dim = len(index.bounds[0])
        works.append(ask(index, starts[:, :dim], ends[:, :dim]))
    return race(run, *works, per=len(a))


def instances(run: Run) -> Result:
    rng, count = run.rng(), run.size(INSTANCES)
    prop = rng.random((8, 3)), rng.random((12, 8)).argsort()[:, :3]
    matrices = np.tile(np.eye(4), (count, 1, 1))
    matrices[:, :3] = rng.normal(size=(count, 3, 4)) * (1, 1, 1, 100)
    ours = partial(segfast.MeshIndex.from_meshes, [(*prop, matrix) for matrix in matrices])

    def by_hand() -> segfast.MeshIndex:
        vertices = [prop[0] @ m[:3, :3].T + m[:3, 3] for m in matrices]
        triangles = [prop[1] + 8 * k for k in range(count)]
        return segfast.MeshIndex(np.concatenate(vertices), np.concatenate(triangles))

    require(np.isclose(ours().vertices, by_hand().vertices), "the instances are placed")
    return race(run, ours, by_hand)


def normals(run: Run) -> Result:
    vertices, triangles = terrain(run.rng())
    index = segfast.MeshIndex(vertices, triangles)

    def ours() -> np.ndarray:
        return index.with_layers(1).normals  # a copy, since an index keeps its normals

    def by_hand() -> np.ndarray:
        a, b, c = vertices[triangles.T]
        crosses = np.cross(b - a, c - a)
        return crosses / np.linalg.norm(crosses, axis=1, keepdims=True)

    require(same(ours(), by_hand()), "the normals of whole numbers are NumPy's")
    return race(run, ours, by_hand, per=len(index))


CASES: dict[str, tuple[Callable[..., Any], Ask]] = {
    "`SegmentIndex.within`": (walls_of, near),
    "`MeshIndex.within`": (triangles_of, near),
    "`EdgeIndex.within`": (capsules_of, near),
    "`BoxIndex.within`": (boxes_of, near),
    "`MeshIndex.query_box`": (triangles_of, in_boxes),
    "`EdgeIndex.query_box`": (capsules_of, in_boxes),
    "circles: `raycast_many` with `min_t`": (circles_of, beyond),
    "circles: `line_of_sight_many`": (circles_of, sight),
    "boxes: `raycast_many` with `min_t`": (boxes_of, beyond),
    "boxes: `line_of_sight_many`": (boxes_of, sight),
    "boxes: `nearest_many`": (boxes_of, nearest),
}

GROUP = Group(
    "Gathering, circles and boxes",
    f"The scenes are made of a terrain of {SIDE} by {SIDE} vertices, and the queries start on those."
    " A distance or a box is two cells. The rival is the same query, with every point moved at"
    " random by up to a hundredth of a cell.",
    [
        Row(f"`from_meshes`, {INSTANCES:,} instances", instances, "a loop over NumPy", within(1)),
        Row("`normals`, for each triangle", normals, "`np.cross`", within(1)),
        *(
            Row(
                f"{name}, cells of {cell:g}",
                partial(round_and_random, make, ask, cell),
                "at random",
                within(10),
            )
            for name, (make, ask) in CASES.items()
            for cell in (1.0, 0.1)
        ),
    ],
)
