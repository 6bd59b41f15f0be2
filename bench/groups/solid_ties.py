"""Each query of the 3D indexes where ties are routine, beside generic queries of the same scene."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import segfast
from segfast import batch

from .. import mesh_peers, meshes
from ..arena import arena
from ..harness import Group, Result, Row, Run, each_row, race, require, same, within
from ..meshes import Mesh

QUERIES, CHECKED = 20_000, 5
DOWN, AXES = np.array([0.0, 0, -1]), np.vstack([np.eye(3), -np.eye(3)])
RADIUS = 0.5  # of the edges that rays are cast at


class Rays(NamedTuple):
    """A scene, and for each query a point and a step from it."""

    mesh: Mesh
    start: np.ndarray
    step: np.ndarray
    stop: np.ndarray  # start + step, or the point that the step was rounded from
    through: bool = False  # a ray is aimed at `stop`


Place = Callable[[Run], Rays]
Work = Callable[[Rays], Callable[[], Any]]  # checks a query, and returns a function that runs it


def stepping(mesh: Mesh, start: np.ndarray, step: np.ndarray) -> Rays:
    return Rays(mesh, start, np.broadcast_to(step, start.shape).copy(), start + step)


def any_way(run: Run, mesh: Mesh, start: np.ndarray) -> Rays:
    return stepping(mesh, start, meshes.directions(run.rng(2), len(start)))


def generic(run: Run, mesh: Mesh) -> Rays:
    return any_way(run, mesh, meshes.points_near(run.rng(1), mesh, run.size(QUERIES)))


def some_corners(run: Run, mesh: Mesh) -> np.ndarray:
    return mesh[0][run.rng(1).choice(mesh[1], run.size(QUERIES)).T]


def on_the_grid(run: Run) -> Rays:
    mesh, start, *_ = generic(run, arena(run))
    return stepping(mesh, start.round(), run.rng(2).choice(AXES, len(start)))


def on_tenths(run: Run) -> Rays:
    (vertices, triangles), start, step, *_ = on_the_grid(run)
    return stepping((vertices / 10, triangles), start / 10, step / 10)


def on_faces(run: Run) -> Rays:
    a, b, c = some_corners(run, mesh := arena(run))
    u, v = run.rng(3).random((2, len(a), 1))
    return any_way(run, mesh, a + u * (b - a) + (1 - u) * v * (c - a))


def on_edges(run: Run) -> Rays:
    a, b, _ = some_corners(run, mesh := arena(run))
    return any_way(run, mesh, a + run.rng(3).random((len(a), 1)) * (b - a))


def from_vertices(run: Run) -> Rays:
    return any_way(run, mesh := arena(run), some_corners(run, mesh)[0])


def through_vertices(run: Run) -> Rays:
    mesh, vertices, step, start, _ = from_vertices(run)
    return Rays(mesh, start, -step, vertices, through=True)


def along_edges(run: Run) -> Rays:
    a, b, _ = some_corners(run, mesh := arena(run))
    return Rays(mesh, a, b - a, b, through=True)


def from_hits(run: Run) -> Rays:
    mesh, start, step, *_ = generic(run, arena(run))
    hits = segfast.MeshIndex(*mesh).raycast_many(start, step)
    return any_way(run, mesh, run.rng(3).choice(hits.point[hits.hit], len(start)))


def onto_terrain(offset: tuple[float, float], run: Run) -> Rays:
    """Down onto hills with vertices 0.1 apart, at an offset from a vertex that counts cells."""
    side = int(run.size(40_000) ** 0.5)
    x, y = np.indices((side, side)).reshape(2, -1) / 10
    corners = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = (corners + np.array([0, side, side + 1, 0, side + 1, 1])).reshape(-1, 3)
    vertices = np.column_stack([x, y, np.sin(x) * np.cos(1.3 * y)])
    cells = run.rng(1).integers(side - 1, size=(run.size(QUERIES), 2))
    start = np.column_stack([(cells + offset) / 10, np.full(len(cells), 3.0)])
    return stepping((vertices, triangles.astype(np.int32)), start, DOWN)


def out_of_a_ball(run: Run) -> Rays:
    mesh = meshes.globe(run.rng(), 11 if run.quick else 114)
    step = some_corners(run, mesh)[0]
    return stepping(mesh, np.zeros_like(step), step)


def first_hits(
    index: Any, rays: Rays, every_t: Callable, singly: bool, **keywords: Any
) -> Callable[[], Any]:
    """`every_t` gives the t of each of a few rays on each item."""
    aim = rays.stop if rays.through else rays.step
    many = partial(index.raycast_many, rays.start, aim, through=rays.through, **keywords)
    t = every_t(rays.start[:CHECKED, None], aim[:CHECKED, None], through=rays.through)
    first = np.fmin.reduce(np.where(t > keywords.get("min_t", -1), t, np.nan), axis=1)
    require(same(many().t[:CHECKED], first), "the index finds the first of all the items")
    if singly:
        return each_row(index.raycast, rays.start, aim, through=rays.through, **keywords)
    return many


def mesh_rays(rays: Rays, singly: bool = False, **keywords: Any) -> Callable[[], Any]:
    def every_t(*ray: np.ndarray, through: bool) -> np.ndarray:
        return batch.raycast_triangle(*ray, *rays.mesh[0][rays.mesh[1].T], through=through).t

    return first_hits(segfast.MeshIndex(*rays.mesh), rays, every_t, singly, **keywords)


def edge_rays(rays: Rays) -> Callable[[], Any]:
    vertices, edges = rays.mesh[0], meshes.edges_of(rays.mesh[1])
    radius = RADIUS * np.linalg.norm(rays.step[0]).round(1)

    def every_t(*ray: np.ndarray, through: bool) -> np.ndarray:
        return batch.raycast_capsule(*ray, *vertices[edges.T], radius, through=through)[..., 0]

    few = Rays(rays.mesh, *(column[: len(column) // 10 + CHECKED] for column in rays[1:4]))
    return first_hits(segfast.EdgeIndex(vertices, edges), few, every_t, False, radius=radius)


def boxes_of(rays: Rays) -> tuple[np.ndarray, np.ndarray]:
    corners = rays.mesh[0][rays.mesh[1]]
    return corners.min(axis=1), corners.max(axis=1)


def box_rays(rays: Rays) -> Callable[[], Any]:
    def every_t(*ray: np.ndarray, through: bool) -> np.ndarray:
        return batch.raycast_box(*ray, *boxes_of(rays), through=through)[..., 0]

    return first_hits(segfast.BoxIndex(*boxes_of(rays)), rays, every_t, False)


def sights(rays: Rays, singly: bool = False) -> Callable[[], Any]:
    index = segfast.MeshIndex(*rays.mesh)
    many = partial(index.line_of_sight_many, rays.start, rays.stop)
    ends = rays.start[:CHECKED, None], rays.stop[:CHECKED, None]
    t = batch.raycast_triangle(*ends, *rays.mesh[0][rays.mesh[1].T], through=True, max_t=1).t
    clear = many()[:CHECKED]
    require(~(clear & ((t > 0) & (t < 1)).any(axis=1)), "a triangle in between blocks sight")
    require(clear | (t <= 1).any(axis=1), "sight is clear if no triangle is met")
    return each_row(index.line_of_sight, rays.start, rays.stop) if singly else many


def nearest(rays: Rays, to_edges: bool = False, singly: bool = False) -> Callable[[], Any]:
    vertices, edges = rays.mesh[0], meshes.edges_of(rays.mesh[1])
    index = segfast.EdgeIndex(vertices, edges) if to_edges else segfast.MeshIndex(*rays.mesh)
    many = partial(index.nearest_many, rays.start)
    least = batch.closest_point(rays.start[:CHECKED, None], *vertices[edges.T]).distance.min(axis=1)
    compare = np.equal if to_edges else np.less_equal
    require(compare(many().distance[:CHECKED], least), "no edge is nearer than the answer")
    return each_row(index.nearest, rays.start) if singly else many


def beside_generic(work: Work, place: Place, run: Run) -> Result:
    rays = place(run)
    return race(run, work(rays), work(generic(run, arena(run))), per=len(rays.start))


def beside_embree(work: Work, place: Place, run: Run) -> Result:
    rays = place(run)
    if run.alone:
        return race(run, work(rays), per=len(rays.start))
    theirs = mesh_peers.embree_caster(*generic(run, rays.mesh)[:3])
    return race(run, work(rays), theirs, per=len(rays.start))


def beside_fcpw(place: Place, run: Run) -> Result:
    rays = place(run)
    if run.alone:
        return race(run, nearest(rays), per=len(rays.start))
    theirs = mesh_peers.fcpw_nearest(*generic(run, rays.mesh)[:2])
    with mesh_peers.on_one_core():
        return race(run, nearest(rays), theirs, per=len(rays.start))


HEADLINE = "3D rays that often hit an edge exactly"
after_zero = partial(mesh_rays, min_t=0)
BESIDE_EMBREE: list[tuple[str, Work, Place, float, str]] = [
    ("rays along an axis from the grid", mesh_rays, on_the_grid, 7, HEADLINE),
    ("rays from vertices", mesh_rays, from_vertices, 7, ""),
    ("rays from vertices, `min_t=0`", after_zero, from_vertices, 7, ""),
    ("rays through vertices", mesh_rays, through_vertices, 7, ""),
    ("terrain, rays down on vertices", mesh_rays, partial(onto_terrain, (0, 0)), 7, ""),
    ("terrain, rays down on lines", mesh_rays, partial(onto_terrain, (0, 0.5)), 7, ""),
    ("terrain, rays down on cell centres", mesh_rays, partial(onto_terrain, (0.5, 0.5)), 7, ""),
    ("ball, rays through vertices", mesh_rays, out_of_a_ball, 7, ""),
    ("sight along edges", sights, along_edges, 10, ""),
]
ON_THE_MESH = {"on faces": on_faces, "on edges": on_edges, "on vertices": from_vertices}
POINTS = {"round numbers": on_the_grid, "tenths": on_tenths, **ON_THE_MESH, "from hits": from_hits}
LINES = POINTS | {"through vertices": through_vertices, "along edges": along_edges}
QUERY_PLACES: list[tuple[str, Work, dict[str, Place]]] = [
    ("`MeshIndex.raycast_many`", mesh_rays, LINES),
    ("`MeshIndex.raycast_many`, `min_t=0`", after_zero, LINES),
    ("one `MeshIndex.raycast`", partial(mesh_rays, singly=True), LINES),
    ("`MeshIndex.line_of_sight_many`", sights, LINES),
    ("one `MeshIndex.line_of_sight`", partial(sights, singly=True), LINES),
    ("`MeshIndex.nearest_many`", nearest, POINTS),
    ("one `MeshIndex.nearest`", partial(nearest, singly=True), POINTS),
    ("`EdgeIndex.nearest_many`", partial(nearest, to_edges=True), POINTS),
    ("`EdgeIndex.raycast_many`, a tenth as many", edge_rays, POINTS),
    ("`BoxIndex.raycast_many`", box_rays, LINES),
]

GROUP = Group(
    "Ties among solids",
    "The scene is arena, unless it is a *terrain* with vertices 0.1 apart or the bumpy *ball*. The"
    " yardstick is the time of generic queries in the same scene: they start at a triangle's centre"
    " plus normal noise of 1 m, and step 1 m in any direction. On *round numbers* they start on the"
    " 1 m grid and step along an axis, and *tenths* is all of that divided by 10. Others start at"
    " points computed on the mesh, or are aimed exactly through vertices or along edges.",
    [
        *(
            Row(name, partial(beside_embree, work, place), "Embree, generic", within(most), label)
            for name, work, place, most, label in BESIDE_EMBREE
        ),
        *(
            Row(f"nearest {where}", partial(beside_fcpw, place), "fcpw, generic", within(0.7))
            for where, place in ON_THE_MESH.items()
        ),
        *(
            Row(
                f"{name}, {where}",
                partial(beside_generic, work, place),
                "segfast, generic",
                within(15),
            )
            for name, work, places in QUERY_PLACES
            for where, place in places.items()
        ),
    ],
)
