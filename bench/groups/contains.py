"""`MeshIndex.contains`: on a closed mesh, and on open ones."""

import os
from collections.abc import Callable
from functools import partial

import numpy as np

import segfast

from .. import meshes
from ..arena import arena
from ..harness import Group, Result, Row, Run, race, require, within
from ..meshes import Mesh

TRIANGLES, POINTS, OPEN_POINTS = 100_000, 200_000, 10_000
CHECKED = 20  # answers that are compared with the single call's
CLEAR = 0.05  # from a half, for libigl's winding number, which is an approximation


def globe_and_points(run: Run) -> tuple[Mesh, np.ndarray]:
    rings = int((run.size(TRIANGLES) / 4) ** 0.5)
    return meshes.globe(run.rng(), rings), run.rng(1).uniform(-1, 1, (run.size(POINTS), 3))


def closed(run: Run) -> Result:
    mesh, points = globe_and_points(run)
    ours = partial(segfast.MeshIndex(*mesh).contains_many, points)
    radii = np.linalg.norm(points, axis=1)
    clear = abs(radii - 1) > 0.1
    require((ours() > 0)[clear] == (radii < 1)[clear], "the points in the ball are inside")
    return race(run, ours, per=len(points))


def first(run: Run) -> Result:
    index = segfast.MeshIndex(*globe_and_points(run)[0])

    def ours() -> segfast.Containment:
        return index.with_layers(1).contains((0, 0, 0))

    require(ours() == segfast.Containment.INSIDE, "the middle of the ball is inside")
    return race(run, ours)


def first_open(run: Run) -> Result:
    index = segfast.MeshIndex(*arena(run))
    return race(run, lambda: index.with_layers(1).contains((0, 0, 0)))


def libigl_winding(mesh: Mesh, points: np.ndarray) -> Callable[[], np.ndarray]:
    """`fast_winding_number`, with its default accuracy and its tree built beforehand."""
    os.environ["IGL_NUM_THREADS"] = "1"
    import igl

    tree = igl.FastWindingNumberBVH()
    tree.init(mesh[0], mesh[1].astype(np.int64))
    return partial(tree.winding_number, points)


def on_arena(run: Run) -> Result:
    vertices, triangles = mesh = arena(run)
    points = meshes.points_near(run.rng(1), mesh, run.size(OPEN_POINTS))
    index = segfast.MeshIndex(*mesh)
    ours = partial(index.contains_many, points)
    require(ours()[:CHECKED] == [*map(index.contains, points[:CHECKED])], "one agrees with many")
    if run.alone:
        return race(run, ours, per=len(points))

    # libigl takes faces as they come, so it gets them as `contains` has wound them.
    weights = index._volumes(0xFFFFFFFF, "nonzero").windings[0].weights
    wound = np.where(weights[:, None] < 0, triangles[:, ::-1], triangles)[weights != 0]
    theirs = libigl_winding((vertices, wound), points)
    excess = abs(theirs()) - 0.5
    require(
        ((ours() > 0) == (excess > 0)) | (abs(excess) < CLEAR), "libigl agrees where it is clear"
    )
    return race(run, ours, theirs, per=len(points))


def growth(run: Run) -> Result:
    def work(n: int) -> Callable[[], np.ndarray]:
        mesh = meshes.soup(meshes.props(run.rng(), run.size(n)))
        points = meshes.points_near(run.rng(1), mesh, run.size(n // 10))
        return lambda: segfast.MeshIndex(*mesh).contains_many(points)

    return race(run, work(TRIANGLES), work(TRIANGLES // 10))


GROUP = Group(
    "Inside a mesh",
    "Times of `contains_many` are for one point, and neither side's preparation counts. On arena,"
    " which has 11,993 open edges, a point is a triangle's centre plus normal noise of 1 m. The"
    " growth row builds an index of loose triangles, and asks about a point for each ten.",
    [
        Row(f"`MeshIndex.contains_many`, a closed ball of {TRIANGLES:,}", closed),
        Row("the first `contains` on that ball, which studies it", first),
        Row(
            "`MeshIndex.contains_many`, arena, which is open",
            on_arena,
            "libigl's `fast_winding_number`",
            within(0.5),
        ),
        Row("the first `contains` on arena", first_open),
        Row(
            f"growth of build and `contains_many`, small props, {TRIANGLES:,}",
            growth,
            f"segfast, {TRIANGLES // 10:,}",
            within(20),
        ),
    ],
)
