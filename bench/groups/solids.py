"""MeshIndex, EdgeIndex and BoxIndex: on a real level, on awkward scenes, and as they grow."""

import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import segfast
from segfast import batch

from .. import memory, mesh_peers, meshes
from ..arena import ARENA, arena
from ..harness import (
    Amount,
    Group,
    Result,
    Row,
    Run,
    Target,
    faster,
    race,
    require,
    same,
    within,
)
from ..meshes import Mesh

QUERIES, BOXES = 200_000, 50_000
SMALL, LARGE = 10_000, 100_000
OTHER_MAPS = "czest2ctf", "oa_dm5", "kaos"
CHECKED = 20  # answers that are compared with a search of every item
AGREEMENT = 0.99  # the share of answers on which a float32 peer must agree
Spoil = Callable[[np.ndarray], None]


def rays_near(run: Run, mesh: Mesh, n: int) -> tuple[np.ndarray, np.ndarray]:
    rng = run.rng(1)
    return meshes.points_near(rng, mesh, run.size(n)), meshes.directions(rng, run.size(n))


def corners_of(mesh: Mesh) -> np.ndarray:
    return mesh[0][mesh[1].T]


def require_agreement(ours: np.ndarray, theirs: np.ndarray, peer: str) -> None:
    """Compare lengths, since coincident triangles leave a peer free to name another."""
    close = np.isclose(ours, theirs, rtol=1e-3, atol=1e-3, equal_nan=True)
    require(close.mean() >= AGREEMENT, f"{peer} agrees, as far as float32 can")


def checked_cast(mesh: Mesh, origins: np.ndarray, directions: np.ndarray) -> Callable[[], Any]:
    cast = partial(segfast.MeshIndex(*mesh).raycast_many, origins, directions)
    rays = origins[:CHECKED, None], directions[:CHECKED, None]
    first = np.fmin.reduce(batch.raycast_triangle(*rays, *corners_of(mesh)).t, axis=1)
    require(same(cast().t[:CHECKED], first), "the index finds the first of all the triangles")
    return cast


def build(run: Run) -> Result:
    mesh = arena(run)
    checked_cast(mesh, *rays_near(run, mesh, 2000))
    ours = partial(segfast.MeshIndex, *mesh)
    return race(run, ours) if run.alone else race(run, ours, mesh_peers.embree_builder(mesh))


def race_embree(
    run: Run, mesh: Mesh, origins: np.ndarray, directions: np.ndarray, shift: float = 0.0
) -> Result:
    """`shift` moves our scene away from the origin, and leaves Embree's where float32 holds it."""
    ours = checked_cast((mesh[0] + shift, mesh[1]), origins + shift, directions)
    if run.alone:
        return race(run, ours, per=len(origins))
    theirs = mesh_peers.embree_caster(mesh, origins, directions)
    answer, hits = theirs(), ours()
    kept = np.append(abs(mesh[0][mesh[1]]).max(axis=(1, 2)) < 1e18, True)  # Embree drops the rest
    t = np.where(mesh_peers.triangles_hit(answer) < 0, np.nan, answer["tfar"])
    require_agreement(hits.t[kept[hits.index]], t[kept[hits.index]], "Embree")
    return race(run, ours, theirs, per=len(origins))


def many_rays(name: str, run: Run) -> Result:
    mesh = arena(run, name)
    return race_embree(run, mesh, *rays_near(run, mesh, QUERIES))


def sight(name: str, run: Run) -> Result:
    mesh, rng, n = arena(run, name), run.rng(1), run.size(QUERIES)
    a, b = meshes.points_near(rng, mesh, n), meshes.points_near(rng, mesh, n)
    ours = partial(segfast.MeshIndex(*mesh).line_of_sight_many, a, b)
    ends = a[:CHECKED, None], b[:CHECKED, None]
    met = batch.raycast_triangle(*ends, *corners_of(mesh), max_t=1, through=True).hit
    require(ours()[:CHECKED] != met.any(axis=1), "sight is clear if no triangle is met")
    if run.alone:
        return race(run, ours, per=n)
    theirs = mesh_peers.embree_sight(mesh, a, b)
    require_agreement(ours(), theirs() < 0, "Embree")
    return race(run, ours, theirs, per=n)


def one_ray(run: Run) -> Result:
    mesh = arena(run)
    origins, directions = rays_near(run, mesh, 10_000)
    rays = [(tuple(p), tuple(q)) for p, q in np.stack([origins, directions], axis=1).tolist()]
    raycast = segfast.MeshIndex(*mesh).raycast

    def ours() -> list:
        return [raycast(origin, direction) for origin, direction in rays]

    t = np.array([hit.t if hit else np.nan for hit in ours()])
    require(same(t, checked_cast(mesh, origins, directions)().t), "one call agrees with many")
    if run.alone:
        return race(run, ours, per=len(rays))
    theirs = mesh_peers.blender_caster(mesh, origins, directions)
    require_agreement(t, np.array([distance for *_, distance in theirs()], float), "Blender")
    return race(run, ours, theirs, per=len(rays))


def nearest(to_edges: bool, run: Run) -> Result:
    vertices, triangles = mesh = arena(run)
    points, _ = rays_near(run, mesh, QUERIES // 4)
    edges = meshes.edges_of(triangles)
    index = segfast.EdgeIndex(vertices, edges) if to_edges else segfast.MeshIndex(*mesh)
    ours = partial(index.nearest_many, points)
    distance = ours().distance
    least = batch.closest_point(points[:CHECKED, None], *vertices[edges.T]).distance.min(axis=1)
    compare = np.equal if to_edges else np.less_equal
    require(compare(distance[:CHECKED], least), "no edge is nearer than the answer")
    if run.alone:
        return race(run, ours, per=len(points))
    theirs = mesh_peers.fcpw_nearest((vertices, edges[:, [0, 1, 1]]) if to_edges else mesh, points)
    require_agreement(distance, np.array([found.d for found in theirs()]), "fcpw")
    with mesh_peers.on_one_core():
        return race(run, ours, theirs, per=len(points))


def boxes(run: Run) -> tuple[Mesh, np.ndarray, np.ndarray]:
    corners = meshes.props(run.rng(), run.size(BOXES))
    return meshes.soup(corners), corners.min(axis=1), corners.max(axis=1)


def one_ray_at_boxes(run: Run) -> Result:
    mesh, lo, hi = boxes(run)
    rays = [(tuple(p), tuple(q)) for p, q in np.stack(rays_near(run, mesh, 500), axis=1).tolist()]
    raycast, out = segfast.BoxIndex(lo, hi).raycast, np.empty((len(lo), 2))

    def ours() -> list:
        return [raycast(origin, direction) for origin, direction in rays]

    def theirs() -> None:
        for origin, direction in rays:
            batch.raycast_box(origin, direction, lo, hi, out=out)

    first = [np.fmin.reduce(batch.raycast_box(*ray, lo, hi)[:, 0]) for ray in rays]
    t = np.array([hit.t if hit else np.nan for hit in ours()])
    require(same(t, np.array(first)), "the index finds the first of all the boxes")
    return race(run, ours, theirs, per=len(rays))


def build_boxes(count: int, run: Run) -> Result:
    corners = meshes.props(run.rng(), run.size(count))
    ours = partial(segfast.BoxIndex, corners.min(axis=1), corners.max(axis=1))
    require(len(ours().query_box(*ours().bounds)) == len(corners), "every box is in the index")
    return race(run, ours)


def bytes_an_item(kind: str, run: Run) -> Result:
    vertices, triangles = arena(run)
    corners = vertices[triangles]
    arguments = {
        "MeshIndex": (vertices, triangles),
        "EdgeIndex": (vertices, meshes.edges_of(triangles)),
        "BoxIndex": (corners.min(axis=1), corners.max(axis=1)),
    }[kind]
    make = partial(getattr(segfast, kind), *arguments)
    index = make()  # which loads the code, no part of an index
    return [Amount(max(sys.getsizeof(index), memory.growth(make).kept) / len(index), "B")]


def awkward(spoil: Spoil | None, n: int, run: Run) -> tuple[Mesh, np.ndarray, np.ndarray]:
    """The rays start among the props, wherever the spoilt triangles reach."""
    corners = meshes.props(run.rng(), run.size(n))
    rays = rays_near(run, meshes.soup(corners), QUERIES // 4)
    if spoil:
        spoil(corners)
    return meshes.soup(corners), *rays


def cast_awkward(spoil: Spoil | None, shift: float, run: Run) -> Result:
    return race_embree(run, *awkward(spoil, LARGE, run), shift)


def time_growth(spoil: Spoil | None, shift: float, run: Run) -> Result:
    """Build, and cast a ray for each two triangles."""

    def work(n: int) -> Callable[[], object]:
        (vertices, triangles), origins, directions = awkward(spoil, n, run)
        mesh, few = (vertices + shift, triangles), slice(len(triangles) // 2)
        rays = origins[few] + shift, directions[few]
        checked_cast(mesh, *rays)
        return lambda: segfast.MeshIndex(*mesh).raycast_many(*rays)

    return race(run, work(LARGE), work(SMALL))


def memory_growth(spoil: Spoil | None, shift: float, run: Run) -> Result:
    def held(n: int) -> Amount:
        (vertices, triangles), *_ = awkward(spoil, n, run)
        return Amount(sys.getsizeof(segfast.MeshIndex(vertices + shift, triangles)), "B")

    return [held(LARGE), held(SMALL)]


def awkward_rows(name: str, spoil: Spoil | None = None, shift: float = 0.0) -> list[Row]:
    embree, small = "Embree, at the origin" if shift else "Embree", f"segfast, {SMALL:,}"
    name = f"{name}, {LARGE:,}"
    return [
        Row(f"{name}: a ray", partial(cast_awkward, spoil, shift), embree),
        Row(f"{name}: build and cast", partial(time_growth, spoil, shift), small, within(20)),
        Row(
            f"{name}: memory", partial(memory_growth, spoil, shift), small, within(12), timed=False
        ),
    ]


GROUP = Group(
    "Three dimensions",
    "Arena is a Quake 3 level of 41,165 triangles and 66,350 edges. Three more OpenArena maps go by"
    " their names, and have 36,768, 18,310 and 9,805 triangles. Queries start at a triangle's"
    " centre plus normal noise of 1 m, and times are for one of them. Embree builds on all cores."
    " fcpw's threads are kept on one, and since it takes no 3D edges from Python, it gets each as"
    ' a triangle with two equal corners. "Build and cast" casts a ray for each two triangles.',
    [
        Row("`MeshIndex` build, arena", build, "Embree", within(1)),
        Row(
            "`MeshIndex.raycast_many`, arena",
            partial(many_rays, ARENA),
            "Embree",
            within(0.85),
            headline="Rays through a Quake 3 map",
        ),
        Row("`MeshIndex.line_of_sight_many`, arena", partial(sight, ARENA), "Embree", within(0.85)),
        *(
            Row(f"`MeshIndex.{query}`, {name}", partial(measure, name), "Embree", within(0.85))
            for name in OTHER_MAPS
            for query, measure in [("raycast_many", many_rays), ("line_of_sight_many", sight)]
        ),
        Row("`MeshIndex.raycast`, one call, arena", one_ray, "`BVHTree.ray_cast`", faster(2)),
        Row("`MeshIndex.nearest_many`, arena", partial(nearest, False), "fcpw", within(0.3)),
        Row("`EdgeIndex.nearest_many`, arena", partial(nearest, True), "fcpw", within(1)),
        Row(
            f"`BoxIndex.raycast`, {BOXES:,} boxes",
            one_ray_at_boxes,
            "`batch.raycast_box` over all",
            faster(200),
        ),
        *(Row(f"`BoxIndex` build, {n:,} boxes", partial(build_boxes, n)) for n in (3000, BOXES)),
        *(
            Row(
                f"`{kind}`, arena: memory an item",
                partial(bytes_an_item, kind),
                target=Target("under 200 B", 200),
                timed=False,
            )
            for kind in ("MeshIndex", "EdgeIndex", "BoxIndex")
        ),
        *awkward_rows("small props"),
        *awkward_rows("props on one huge floor", meshes.on_a_huge_floor),
        *awkward_rows("long slivers among props", meshes.with_slivers),
        *awkward_rows("a twentieth of the triangles equal", meshes.with_equal_triangles),
        *awkward_rows("a stray vertex at 1e30", meshes.with_a_stray_vertex),
        *awkward_rows("props around 1e9", shift=meshes.FAR),
    ],
)
