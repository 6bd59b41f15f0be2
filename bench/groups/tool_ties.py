"""The tools and the point locators on input that is full of ties, beside input that has none."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

import segfast
from segfast import batch, camera, level, mesh

from .. import data, meshes
from ..arena import arena
from ..harness import Amount, Group, Result, Row, Run, Target, race, require, within
from . import mesh_tools, rooms

Work = Callable[[], Any]
Prepare = Callable[[Run, str], Work]
POINTS, WALLS, TRIANGLES, OPEN_POINTS = 50_000, 10_000, 20_000, 2000
CHECKED = 20
GENERIC, ROUND, TENTHS = "generic", "round numbers", "tenths"
GRIDS = ROUND, TENTHS
AT_VERTICES, ON_EDGES, ON_FACES = "at vertices", "on edges", "on faces"
TURN = np.linalg.qr([(1, 2, 3), (-4, 5, 7), (9, -8, 6)])[0]  # about no special axis


def placed(kind: str, points: np.ndarray, unit: float = 1) -> np.ndarray:
    """In whole multiples of a unit, or tenths of those. Otherwise they stay as they are."""
    return np.round(points / unit) * unit / shrinking(kind) if kind in GRIDS else points


def shrinking(kind: str) -> int:
    return 10 if kind == TENTHS else 1


def asked(kind: str, run: Run, corners: np.ndarray, anywhere: np.ndarray) -> np.ndarray:
    """Points on some edges or triangles, as far as rounding lets them be, or else anywhere."""
    rng, count = run.rng(2), {AT_VERTICES: 1, ON_EDGES: 2, ON_FACES: 3}.get(kind)
    if not count:
        return anywhere
    weights = rng.dirichlet(np.ones(count), len(anywhere))[..., None]
    chosen = rng.choice(corners, len(anywhere))
    return chosen[:, 0] + (weights[:, 1:] * (chosen[:, 1:count] - chosen[:, :1])).sum(axis=1)


def agreeing(many: Callable[..., Any], one: Callable[..., Any], points: np.ndarray) -> Work:
    require(many(points)[:CHECKED] == [*map(one, points[:CHECKED])], "one call agrees with many")
    return partial(many, points)


def faultless(work: Work) -> Work:
    require(not level.check(work().segments), "the pieces meet only at their ends")
    return work


def containing(is_open: bool, run: Run, kind: str) -> Work:
    if is_open:
        vertices, triangles = arena(run)
        points = meshes.points_near(run.rng(1), (vertices, triangles), run.size(OPEN_POINTS))
        vertices = vertices / shrinking(kind)
    else:
        vertices, triangles = meshes.globe(run.rng(), math.isqrt(run.size(TRIANGLES) // 4))
        points = run.rng(1).uniform(-32, 32, (run.size(POINTS // 5), 3))
        vertices = placed(kind, 32 * vertices)
    points = asked(kind, run, vertices[triangles], placed(kind, points))
    index = segfast.MeshIndex(vertices, triangles)
    return agreeing(index.contains_many, index.contains, points)


def on_a_sheet(run: Run, kind: str) -> Work:
    """Flat, slanted ground with cracks, where the winding number is within rounding of a half."""
    vertices, triangles = mesh_tools.terrain(run, run.size(TRIANGLES))
    vertices = vertices * (1, 1, 0) @ TURN
    near = meshes.points_near(run.rng(1), (vertices, triangles), run.size(OPEN_POINTS // 4))
    index, points = (
        segfast.MeshIndex(vertices, triangles),
        asked(kind, run, vertices[triangles], near),
    )
    return agreeing(index.contains_many, index.contains, points)


def locating(in_rooms: bool, run: Run, kind: str) -> Work:
    """Generic points are near walls too: far from them, a point costs one look at a grid."""
    found = level.rooms(data.level(run) / shrinking(kind))
    room = max(found, key=lambda room: len(room.outline))
    ring = np.asarray(room.outline)
    walls = found.segments if in_rooms else np.stack([ring, np.roll(ring, -1, axis=0)], axis=1)
    noise = run.rng(1).normal(0, 8, (run.size(POINTS), 2))
    near = asked(ON_EDGES, run, walls * shrinking(kind), noise) + noise
    points = asked(kind, run, walls, placed(kind, near, 8))
    if in_rooms:
        return agreeing(
            found.locate_many, lambda p: -1 if (k := found.locate(p)) is None else k, points
        )
    many, one = (partial(module.point_in_polygon, polygon=ring) for module in (batch, segfast))
    return agreeing(many, one, points)


def walls_of(run: Run, kind: str) -> np.ndarray:
    """Walls of length 4, one to 16 units of area. On the geometry, half start on the others."""
    walls = placed(kind, 4 * data.scattered(run.rng(), run.size(WALLS)))
    first, rest = walls[::2], walls[1::2]
    starts = asked(kind, run, first, rest[:, 0])
    rest[:, 1] += starts - rest[:, 0]
    rest[:, 0] = starts
    return walls


def on_walls(tool: Callable[..., Any], length: str, run: Run, kind: str) -> Work:
    """The tool's tolerance is one step of the grid, so that many distances equal it."""
    keywords = {length: 1 / shrinking(kind)} if length else {}
    work = partial(tool, walls_of(run, kind), **keywords)
    return work if tool is level.check else faultless(work)


def outlining(run: Run, kind: str) -> Work:
    squares = placed(kind, 4 * rooms.squares(run.rng(), run.size(WALLS // 4)))
    first, rest = squares[::2], squares[1::2]
    starts = asked(kind, run, first, rest[:, 0])
    rest += (starts - rest[:, 0])[:, None]
    rest[:, 0] = starts
    return faultless(partial(level.outline, squares))


def chaining(run: Run, kind: str) -> Work:
    """A random walk. On the geometry, all but one vertex in eight are computed on a chord."""
    path = placed(kind, (2 * data.headings(run.rng(), run.size(WALLS)) + (3, 0)).cumsum(0))
    if kind == ON_EDGES:
        path[:, 1] = np.interp(path[:, 0], *path[::8].T)
    walls = np.stack([path[:-1], path[1:]], axis=1)
    return partial(level.chains, walls, tol=1 / shrinking(kind))


def on_terrain(tool: str, run: Run, kind: str) -> Work:
    """Ground with cracks. Generic T-junctions miss their edges, by less than the tolerance."""
    vertices, triangles = mesh_tools.terrain(run, run.size(TRIANGLES))
    x, y = 4 * vertices[:, :2].T
    vertices = placed(kind, np.stack([x, y, abs(x % 16 - 8) + abs(y % 8 - 4) - 3], axis=1))
    if kind == GENERIC:
        vertices += run.rng(1).uniform(-1e-4, 1e-4, vertices.shape)
    if kind == ON_EDGES:
        vertices = vertices @ TURN
    if tool == "slice":  # at the height of many vertices
        return partial(mesh.slice, vertices, triangles, 1 / shrinking(kind))
    items = mesh.edges(triangles) if tool == "check" else triangles
    return partial(getattr(mesh, tool), vertices, items, tol=mesh_tools.MILLIMETRE)


def framing(tool: Callable[..., Any], arguments: tuple, run: Run, kind: str) -> Work:
    """Points in a box. On the geometry, they are on its faces."""
    points = placed(kind, run.rng().uniform(-8, 8, (run.size(POINTS), 3)))
    if kind == ON_FACES:
        points *= 8 / abs(points).max(axis=1, keepdims=True)
    return partial(tool, points, *arguments)


ON_LINES, ON_SOLIDS = (AT_VERTICES, ON_EDGES), (AT_VERTICES, ON_EDGES, ON_FACES)
CALLS: list[tuple[str, Prepare, tuple[str, ...]]] = [
    ("`contains_many`, a closed ball", partial(containing, False), ON_SOLIDS),
    ("`contains_many`, arena", partial(containing, True), ON_SOLIDS),
    ("`batch.point_in_polygon`", partial(locating, False), ON_LINES),
    ("`Rooms.locate_many`", partial(locating, True), ON_LINES),
    ("`level.split`", partial(on_walls, level.split, ""), ON_LINES),
    ("`level.check`", partial(on_walls, level.check, "gap"), ON_LINES),
    ("`level.mend`", partial(on_walls, level.mend, "gap"), ON_LINES),
    ("`level.rooms`", partial(on_walls, level.rooms, ""), ON_LINES),
    ("`level.outline`", outlining, ON_LINES),
    ("`level.chains`", chaining, (ON_EDGES,)),
    ("`mesh.check`", partial(on_terrain, "check"), (ON_EDGES,)),
    ("`mesh.stitch`", partial(on_terrain, "stitch"), (ON_EDGES,)),
    ("`mesh.slice`", partial(on_terrain, "slice"), ()),
    ("`fit_points`", partial(framing, camera.fit_points, ((0, 1, 0), math.pi / 2)), (ON_FACES,)),
    ("`bounding_sphere`", partial(framing, camera.bounding_sphere, ()), (ON_FACES,)),
]


@cache
def times(prepare: Prepare, kinds: tuple[str, ...], run: Run) -> dict[str, Amount]:
    """All the kinds of one call take turns in one race."""
    return dict(zip(kinds, race(run, *(prepare(run, kind) for kind in kinds)), strict=True))


def rows_of(
    name: str, prepare: Prepare, kinds: tuple[str, ...], target: Target | None
) -> list[Row]:
    def measure(kind: str, run: Run) -> Result:
        if run.alone:
            return race(run, prepare(run, kind))
        found = times(prepare, (GENERIC, *kinds), run)
        return [found[kind], found[GENERIC]]

    return [Row(f"{name}, {kind}", partial(measure, kind), GENERIC, target) for kind in kinds]


GROUP = Group(
    "Ties in the tools",
    "Each call is timed whole, beside the same call on as much input in general position. *Round"
    " numbers* are whole, *tenths* are those over ten, and a point on an edge or a face is computed"
    " there in doubles. Points in a polygon or in rooms are near the walls of Freedoom's MAP12. The"
    " level tools get 10,000 walls, and the mesh tools cracked ground of 20,000 triangles.",
    [
        *(
            row
            for name, prepare, places in CALLS
            for row in rows_of(name, prepare, (*GRIDS, *places), within(15))
        ),
        *rows_of("`contains_many`, a flat sheet with cracks", on_a_sheet, (ON_FACES,), None),
    ],
)
