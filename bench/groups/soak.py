"""Millions of steps through maps and meshes, of which none may escape, overlap a wall or stick."""

from collections import Counter
from functools import partial

from .. import mesh_soak, wad
from ..arena import ARENA, arena
from ..harness import Group, Row, Run, Tally
from ..soak import PLACINGS, soak

BODIES, FRAMES = 1024, 16  # for each mover, map and placing
MAPS = ARENA, "czest2ctf", "oa_dm5", "kaos", "aggressor", "oa_dm1", "oa_ctf2", "wrackdm17"
FAULTS = "escaped", "inside", "stuck"


def soak_maps(placing: str, run: Run) -> Tally:
    maps, rng, counts = wad.all_maps(run.freedoom), run.rng(), Counter[str]()
    for each in maps[:: 1 + 11 * run.quick]:
        walls = PLACINGS[placing](each.one_sided)
        counts.update(soak(rng, walls, BODIES // (1 + 7 * run.quick), FRAMES))
    return tally(counts)


def soak_meshes(closed: bool, placing: str, run: Run) -> Tally:
    rng, counts = run.rng(), Counter[str]()
    if closed:
        meshes = [make(rng) for make in [*mesh_soak.CLOSED.values()] * (1 if run.quick else 3)]
    else:
        meshes = [arena(run, name) for name in MAPS[: 1 if run.quick else None]]
    for mesh in meshes:
        bodies = 2 * BODIES // (1 + 31 * run.quick)
        counts.update(mesh_soak.soak(rng, mesh, placing, bodies, FRAMES, closed))
    return tally(counts)


def tally(counts: Counter[str]) -> Tally:
    cells = [f"{counts[name]:,}" for name in ("steps", *FAULTS)]
    return Tally(cells, not any(counts[name] for name in FAULTS))


GROUP = Group(
    "Soak",
    "Circles of radius 16 slide and bounce, and points bounce, among the one-sided walls of"
    " Freedoom's 68 maps, at speeds from a thousandth of that radius to the width of the map. A"
    " body has escaped if Shapely puts it in another room. A slide has stuck if it stops in the"
    " open, or where a short step would still gain ground; a bounce, if it loses speed. In 3D,"
    " balls and capsules of radius 0.5 slide in closed meshes and in eight of OpenArena's maps."
    " There a body has escaped if it leaves a closed mesh, or if rays find no way from its start"
    " to its end.",
    [
        *(Row(f"soak, {name}", partial(soak_maps, name), timed=False) for name in PLACINGS),
        *(
            Row(f"soak, {scenes}, {name}", partial(soak_meshes, closed, name), timed=False)
            for scenes, closed in [("closed meshes", True), ("OpenArena", False)]
            for name in mesh_soak.PLACINGS
        ),
    ],
    ("Steps", "Escaped", "Inside a wall", "Stuck"),
)
