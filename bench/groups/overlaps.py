"""The pairs of triangles, and of boxes, that meet."""

import importlib
import math
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

import segfast

from ..arena import arena
from ..harness import Group, Missing, Result, Row, Run, race, require, within
from ..meshes import Mesh, props, soup

TURN = np.array([(-20, 4, 22), (20, -10, 20), (10, 28, 4)]) / 30  # a rotation
Make = Callable[[Run, int], Mesh]


@contextmanager
def on_one_core() -> Iterator[None]:
    """Blender shares its search among threads, which it may have started already."""
    if not hasattr(os, "sched_setaffinity"):
        raise Missing("this system cannot pin a process to one core")

    def pin(cores: set[int]) -> None:
        for thread in Path("/proc/self/task").iterdir():
            os.sched_setaffinity(int(thread.name), cores)

    usual = os.sched_getaffinity(0)
    pin({min(usual)})
    try:
        yield
    finally:
        pin(usual)


def blender_overlap(
    vertices: np.ndarray, triangles: np.ndarray, epsilon: float = 0.0
) -> Callable[[], list]:
    """Blender's search of a mesh against itself, with the building of its tree."""
    importlib.import_module("bpy")  # mathutils exists only once this is loaded
    trees = importlib.import_module("mathutils.bvhtree").BVHTree
    points, faces = vertices.tolist(), triangles.tolist()

    def work() -> list:
        tree = trees.FromPolygons(points, faces, all_triangles=True, epsilon=epsilon)
        return tree.overlap(tree)

    return work


def turned(vertices: np.ndarray, triangles: np.ndarray) -> Mesh:
    return vertices @ TURN, triangles


def strips(run: Run, count: int) -> Mesh:
    """A turned square floor of parallel strips, two triangles to each."""
    n = max(count // 2, 1)
    near = np.outer(np.arange(n + 1) / n, (1, 0, 0))
    quads = np.arange(n)[:, None, None] + [(0, 1, n + 2), (0, n + 2, n + 1)]
    return turned(np.vstack([near, np.add(near, (0, 1, 0))]), quads.reshape(-1, 3))


def cone(run: Run, count: int) -> Mesh:
    """Turned, with one fan round its tip and another round the middle of its base."""
    n = max(count // 2, 3)
    angles, rim = np.arange(n) * (2 * math.pi / n), np.arange(n)
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    fans = [np.column_stack([rim, np.roll(rim, -1), 0 * rim + hub]) for hub in (n, n + 1)]
    return turned(np.vstack([ring, (0, 0, 0), (0, 0, 2)]), np.vstack(fans))


def two_sided(run: Run, count: int) -> Mesh:
    vertices, triangles = cone(run, count // 2)
    return vertices, np.vstack([triangles, triangles[:, ::-1]])


def hourglass(run: Run, count: int) -> Mesh:
    """Two shallow cones whose tips are 1e-9 apart."""
    vertices, triangles = cone(run, count // 2)
    vertices[:-1] += 0.85 * vertices[-1]
    mirrored = (2 + 5e-10) * vertices[-1] - vertices
    return np.vstack([vertices, mirrored]), np.vstack([triangles, triangles + len(vertices)])


def yard(run: Run, count: int) -> Mesh:
    return soup(props(run.rng(), count))


def searching(vertices: np.ndarray, triangles: np.ndarray) -> Callable[[], Any]:
    def work() -> segfast.Pairs:
        return segfast.MeshIndex(vertices, triangles).pairs(joints=False)

    pairs, index = work(), segfast.MeshIndex(vertices, triangles)
    for row in range(0, len(triangles), len(triangles) // 50 + 1):
        alone = index.pairs((vertices[triangles[row]], [(0, 1, 2)]), joints=False).first
        listed = pairs.second[pairs.first == row]
        require(np.array_equal(listed, alone[alone > row]), "a triangle alone has the same pairs")
    return work


def beside_blender(name: str, make: Callable[[Run], Mesh]) -> Row:
    def measure(run: Run) -> Result:
        vertices, triangles = make(run)
        ours = searching(vertices, triangles)
        if run.alone:
            return race(run, ours)

        theirs = blender_overlap(vertices, triangles)
        with on_one_core():
            return race(run, ours, theirs)

    return Row(f"build and `pairs(joints=False)`, {name}", measure, "`BVHTree.overlap`", within(1))


def boxing(vertices: np.ndarray, triangles: np.ndarray) -> Callable[[], Any]:
    lo, hi = vertices[triangles].min(axis=1), vertices[triangles].max(axis=1)

    def work() -> segfast.Pairs:
        return segfast.BoxIndex(lo, hi).pairs()

    pairs = work()
    for row in range(0, len(lo), len(lo) // 20 + 1):
        meeting = np.flatnonzero(((lo <= hi[row]) & (hi >= lo[row])).all(axis=1))
        listed = pairs.second[pairs.first == row]
        require(np.array_equal(listed, meeting[meeting > row]), "brute force finds the same boxes")
    return work


def boxes(run: Run) -> Result:
    """In 2D, where Shapely has the same search."""
    vertices, triangles = yard(run, run.size(50_000))
    corners = vertices[triangles, :2]
    ours = boxing(vertices[:, :2], triangles)
    if run.alone:
        return race(run, ours)

    import shapely

    shapes = shapely.box(*corners.min(axis=1).T, *corners.max(axis=1).T)

    def theirs() -> np.ndarray:
        return shapely.STRtree(shapes).query(shapes)

    require(theirs().shape[1] == 2 * len(ours()) + len(shapes), "Shapely finds as many")
    return race(run, ours, theirs)


def growth_row(name: str, prepare: Callable[..., Any], make: Make, largest: int) -> Row:
    def measure(run: Run) -> Result:
        return race(run, *(prepare(*make(run, run.size(n))) for n in (largest, largest // 10)))

    title = f"growth of build and `{name}.pairs`, {make.__name__} of {largest:,}"
    return Row(title, measure, f"segfast, {largest // 10:,}", within(20))


GROUP = Group(
    "Overlaps",
    "Each time includes building the tree. Blender works in float32, is held to one core, and lists"
    " no coplanar pair; segfast also gives each pair's kind and point. The strips and the cone are"
    " long slanted slivers that meet only in joints. *two_sided* is the cone with each face"
    " twice, and the hourglass is two cones whose tips are 1e-9 apart. The yard is loose triangles,"
    " or their boxes.",
    [
        beside_blender("arena", arena),
        beside_blender("arena, turned", lambda run: turned(*arena(run))),
        beside_blender("2,000 strips", lambda run: strips(run, run.size(2000))),
        Row("build and `BoxIndex.pairs`, 50,000 in 2D", boxes, "`STRtree.query`", within(1)),
        growth_row("MeshIndex", searching, yard, 200_000),
        growth_row("MeshIndex", searching, strips, 100_000),
        growth_row("MeshIndex", searching, cone, 100_000),
        growth_row("MeshIndex", searching, two_sided, 100_000),
        growth_row("MeshIndex", searching, hourglass, 100_000),
        growth_row("BoxIndex", boxing, yard, 200_000),
    ],
)
