"""Ten million steps through Freedoom's maps, of which none may escape, overlap a wall or stick."""

from collections import Counter
from functools import partial

from .. import wad
from ..harness import Group, Row, Run, Tally
from ..soak import PLACINGS, soak

BODIES, FRAMES = 1024, 16  # for each mover, map and placing
FAULTS = "escaped", "inside", "stuck"


def soak_maps(placing: str, run: Run) -> Tally:
    maps, rng, counts = wad.all_maps(run.freedoom), run.rng(), Counter[str]()
    for each in maps[:: 1 + 11 * run.quick]:
        walls = PLACINGS[placing](each.one_sided)
        counts.update(soak(rng, walls, BODIES // (1 + 7 * run.quick), FRAMES))
    cells = [f"{counts[name]:,}" for name in ("steps", *FAULTS)]
    return Tally(cells, not any(counts[name] for name in FAULTS))


GROUP = Group(
    "Soak",
    "Circles of radius 16 slide and bounce, and points bounce, among the one-sided walls of"
    " Freedoom's 68 maps, at speeds from a thousandth of that radius to the width of the map. A"
    " body has escaped if Shapely puts it in another room. A slide has stuck if it stops in the"
    " open, or where a short step would still gain ground; a bounce, if it loses speed.",
    [Row(f"soak, {name}", partial(soak_maps, name), timed=False) for name in PLACINGS],
    ("Steps", "Escaped", "Inside a wall", "Stuck"),
)
