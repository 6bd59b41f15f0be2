"""`mesh.inspect`: real levels beside Blender, and how it grows on awkward shapes."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

from ..arena import ARENA, arena
from ..harness import Group, Result, Row, Run, race, require, within
from ..meshes import Mesh, soup
from .mesh_tools import TRIANGLES, fan, terrain
from .overlaps import TURN, blender_overlap, on_one_core

SLIVERS = 20_000


def faults(vertices: np.ndarray, triangles: np.ndarray, tol: float | None = None) -> Counter[str]:
    from segfast import mesh

    return Counter(mesh.inspect(vertices, triangles, tol=tol).kind.tolist())


def level_row(name: str, is_turned: bool = False, tol: float | None = None) -> Row:
    def measure(run: Run) -> Result:
        from segfast import mesh

        vertices, triangles = arena(run, name)
        if is_turned:
            upright = faults(vertices, triangles, 1e-4)
            vertices = vertices @ TURN
            turned = faults(vertices, triangles, 1e-4)
            del upright["degenerate"], turned["degenerate"]  # rounding gives those some area
            require(turned == upright, "turning a level changes none of its faults")
        ours = partial(mesh.inspect, vertices, triangles, tol=tol)
        report = ours()
        found = report[report.kind == "piercing"]
        pairs = set(zip(found.first.tolist(), found.second.tolist(), strict=True))
        if run.alone:
            return race(run, ours)

        theirs = blender_overlap(vertices, triangles)
        missed = pairs - {*theirs()}
        require(tol == 0 or len(missed) <= len(pairs) / 2, "Blender lists most of the piercings")
        with on_one_core():
            return race(run, ours, theirs)

    title = f"`mesh.inspect`, {'arena' if name == ARENA else name}"
    title += ", turned" * is_turned + ", `tol=0`" * (tol == 0)
    return Row(title, measure, "`BVHTree.overlap`", within(2) if name == ARENA else None)


def slats(run: Run, count: int) -> Mesh:
    """Loose slivers side by side in one slanted plane, each starting at its own height."""
    x, z = np.arange(count) / count, run.rng().random(count)
    corners = [(x, 0 * x, z), (x + 0.5 / count, 0 * x, z), (x, 0 * x, z + 1)]
    return soup(np.transpose(corners, (2, 0, 1)) @ TURN)


def straws(run: Run, count: int) -> Mesh:
    """Loose slivers in a slanted bundle, each starting at its own height."""
    side = math.isqrt(count - 1) + 1
    (x, y), z = np.divide(np.divmod(np.arange(count), side), side), run.rng().random(count) * 10
    corners = [(x, y, z), (x + 0.5 / side, y, z), (x, y, z + 10)]
    return soup(np.transpose(corners, (2, 0, 1)) @ TURN)


def pipe(run: Run, count: int) -> Mesh:
    """A long slanted cylinder, closed by two fans."""
    n = max(count // 4, 3)
    angles, low = np.arange(n) * (2 * math.pi / n), np.arange(n)
    ring = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    vertices = np.vstack([ring, np.add(ring, (0, 0, 10)), (0, 0, 0), (0, 0, 10)])
    after, hub = np.roll(low, -1), np.full(n, 2 * n)
    faces = [(low, after, after + n), (low, after + n, low + n)]
    faces += [(after, low, hub), (low + n, after + n, hub + 1)]
    return vertices @ TURN, np.transpose(faces, (0, 2, 1)).reshape(-1, 3)


def stack(run: Run, count: int) -> Mesh:
    """Two pipes, end to end, so that two fans lie on each other."""
    vertices, triangles = pipe(run, count // 2)
    above = vertices + vertices[-1]
    return np.vstack([vertices, above]), np.vstack([triangles, triangles + len(vertices)])


def shaken(run: Run, count: int) -> Mesh:
    """A pipe whose triangles have each moved their corners by a rounding."""
    vertices, triangles = pipe(run, count)
    return soup(vertices[triangles] + run.rng().normal(0, 1e-7, (len(triangles), 3, 3)))


def growth_row(make: Callable[[Run, int], Mesh], largest: int, kinds: set[str]) -> Row:
    def measure(run: Run) -> Result:
        from segfast import mesh

        meshes = [make(run, run.size(n)) for n in (largest, largest // 10)]
        require({*faults(*meshes[0])} == kinds, f"its faults are {kinds or None}")
        return race(run, *(partial(mesh.inspect, *each) for each in meshes))

    title = f"growth of `mesh.inspect`, {make.__name__} of {largest:,}"
    return Row(title, measure, f"segfast, {largest // 10:,}", within(20))


GROUP = Group(
    "Inspecting a mesh",
    "The maps are OpenArena's. *arena* is oasago2, of 41,165 triangles. Blender lists the"
    " triangles that overlap, in float32 and without those that lie in one plane. It is pinned to"
    " one core, and both times include the trees. *slats* and *straws* are long, loose, slanted"
    " slivers, in a plane and in a bundle. *pipe* is a slanted cylinder with a fan at each end."
    " *stack* is two of those, end to end, and *shaken* is one unwelded, with 1e-7 of noise.",
    [
        level_row(ARENA),
        level_row(ARENA, tol=0),
        level_row(ARENA, is_turned=True),
        level_row("czest2ctf"),
        level_row("kaos"),
        growth_row(terrain, TRIANGLES, {"crack", "open_edge"}),
        growth_row(fan, SLIVERS, {"open_edge"}),
        growth_row(slats, SLIVERS, {"open_edge"}),
        growth_row(straws, SLIVERS, {"open_edge"}),
        growth_row(pipe, SLIVERS, set()),
        growth_row(stack, SLIVERS, set()),
        growth_row(shaken, SLIVERS, {"open_edge"}),
    ],
)
