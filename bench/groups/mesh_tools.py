"""The mesh tools: finding a mesh's faults, closing its cracks, and slicing it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..arena import arena
from ..harness import Group, Result, Row, Run, race, require, within
from .overlaps import blender_overlap

MILLIMETRE = 1e-3
ARENA_JUNCTIONS = 4955
ARENA_CRACKS = 3  # at its other T-junctions, no two open edges run along each other
TRIANGLES = 400_000
Mesh = tuple[np.ndarray, np.ndarray]
Prepare = Callable[[np.ndarray, np.ndarray], Callable[[], Any]]


def terrain(run: Run, count: int) -> Mesh:
    """Rolling ground of about `count` triangles, with a T-junction for every ten."""
    side = math.isqrt(count * 10 // 22) + 1
    x, y = np.divmod(np.arange(side * side), side)
    vertices = np.column_stack([x, y, 3 * np.sin(x / 7) * np.cos(y / 5)])
    corner = np.flatnonzero((x < side - 1) & (y < side - 1))
    lower = corner[:, None] + (0, side, side + 1)
    upper = corner[:, None] + (0, side + 1, 1)
    halved = run.rng().random(len(corner)) < 0.2
    a, b, c = upper[halved].T
    middle = len(vertices) + np.arange(len(a))
    halves = np.column_stack([a, middle, c]), np.column_stack([middle, b, c])
    vertices = np.vstack([vertices, (vertices[a] + vertices[b]) / 2])
    return vertices, np.vstack([lower, upper[~halved], *halves])


def fan(run: Run, count: int) -> Mesh:
    """A disc of triangles that all share its centre."""
    angles, rim = np.arange(count) * (2 * math.pi / count), np.arange(count)
    vertices = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles]) * count
    return np.vstack([vertices, (0, 0, 0)]), np.column_stack(
        [rim, np.roll(rim, -1), 0 * rim + count]
    )


def junctions(vertices: np.ndarray, triangles: np.ndarray) -> int:
    from segfast import mesh

    report = mesh.check(vertices, mesh.edges(triangles), tol=MILLIMETRE)
    return int((report.kind == "t_junction").sum())


def open_length_and_crowding(vertices: np.ndarray, triangles: np.ndarray) -> tuple[float, int]:
    """The length of the edges that one triangle has, and how many edges more than two have."""
    ends = np.sort([triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()], axis=0)
    keys, uses = np.unique(ends[0].astype(np.int64) * len(vertices) + ends[1], return_counts=True)
    a, b = np.divmod(keys[uses == 1], len(vertices))
    return float(np.linalg.norm(vertices[a] - vertices[b], axis=1).sum()), int((uses > 2).sum())


def checking(vertices: np.ndarray, triangles: np.ndarray) -> Callable[[], Any]:
    from segfast import mesh

    work = partial(mesh.check, vertices, mesh.edges(triangles), tol=MILLIMETRE)
    require(work().distance <= MILLIMETRE, "every fault is within the tolerance")
    return work


def stitching(vertices: np.ndarray, triangles: np.ndarray) -> Callable[[], Any]:
    from segfast import mesh

    work = partial(mesh.stitch, vertices, triangles, tol=MILLIMETRE)
    before, after = (open_length_and_crowding(vertices, t) for t in (triangles, work().triangles))
    require(after[0] <= before[0] and after[1] == before[1], "the mesh is no worse")
    return work


def stitching_all(vertices: np.ndarray, triangles: np.ndarray) -> Callable[[], Any]:
    """For a mesh whose T-junctions are all cracks."""
    work = stitching(vertices, triangles)
    require(junctions(vertices, work().triangles) == 0, "no T-junction is left")
    return work


def slicing(vertices: np.ndarray, triangles: np.ndarray) -> Callable[[], Any]:
    from segfast import mesh

    heights = vertices[triangles, 2]
    height = float(heights.mean())
    work = partial(mesh.slice, vertices, triangles, height)
    cut = heights[work().source]
    require((cut.min(axis=1) <= height) & (height < cut.max(axis=1)), "walls are at the height")
    return work


def check(run: Run) -> Result:
    vertices, triangles = arena(run)
    ours = checking(vertices, triangles)
    if not run.quick:
        require(junctions(vertices, triangles) == ARENA_JUNCTIONS, "all T-junctions are found")
    if run.alone:
        return race(run, ours)

    theirs = blender_overlap(vertices, triangles, MILLIMETRE)
    return race(run, ours, theirs)


def stitch(run: Run) -> Result:
    vertices, triangles = arena(run)
    ours = stitching(vertices, triangles)
    if not run.quick:
        require(len(ours().triangles) == len(triangles) + ARENA_CRACKS, "the cracks are closed")
    return race(run, ours)


def slice_arena(run: Run) -> Result:
    return race(run, slicing(*arena(run)))


def growth_row(name: str, prepare: Prepare, make: Callable[[Run, int], Mesh], largest: int) -> Row:
    def measure(run: Run) -> Result:
        return race(run, *(prepare(*make(run, run.size(n))) for n in (largest, largest // 10)))

    title = f"growth of `mesh.{name}`, {make.__name__} of {largest:,}"
    return Row(title, measure, f"segfast, {largest // 10:,}", within(12))


GROUP = Group(
    "Mesh tools",
    "*arena* is OpenArena's oasago2: 41,165 triangles and 66,350 edges, with 4,955 T-junctions at"
    " the tolerance of 1 mm, of which 3 are cracks. Blender lists the triangles that overlap, in"
    " float32, which is the nearest that it has. Both times include the trees. Growth rows count"
    " triangles, and the terrain has a crack for every ten.",
    [
        Row("`mesh.check`, arena", check, "`BVHTree.overlap`", within(1)),
        Row("`mesh.stitch`, arena", stitch),
        Row("`mesh.slice`, arena", slice_arena),
        growth_row("check", checking, terrain, TRIANGLES),
        growth_row("check", checking, fan, TRIANGLES // 4),
        growth_row("stitch", stitching_all, terrain, TRIANGLES),
        growth_row("slice", slicing, terrain, TRIANGLES),
    ],
)
