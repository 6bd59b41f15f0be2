"""Find the gaps in a Tiled map's walls, whether a spawn is sealed in, and what a body reaches.

Run `segfast check MAP` or `python -m segfast check MAP` on a `.tmx`, `.tmj` or `.json` file.
A flag that takes a NAME can be repeated. `tiled.load` says what a name can be, which things
become walls, and which formats are read.

`--layer NAME`
    Check only this layer or group, and take everything in it for walls.
`--ignore NAME`
    Leave this out.
`--solid NAME`
    This is a wall. A tile without collision shapes becomes a solid block.
`--hollow NAME`
    This is a wall. A closed shape becomes the line round a room, not a solid.
`--spawn NAME`
    Say whether each such object is sealed in. It may be in any layer, and is not a wall.
`--reach NAME`
    Say whether a body can get from each spawn to each such object, which is called a target.
    It may be in any layer. This needs `--spawn`.
`--radius PIXELS`
    The radius of the round body at each spawn. The default is 0. This needs `--spawn`.
`--gap PIXELS`
    The widest gap to find. The default is 2.
`--svg FILE`
    Where to save the picture. The default is the map's name with `.svg`, in the current folder.
`--view X0 Y0 X1 Y1`
    Draw only this box.

**Exit status**

- 0: There are no faults, and everything was understood.
- 1: There are faults.
- 2: The map is unreadable, has no walls or lacks a name that a flag gives; a flag is wrong; or
  the picture cannot be saved.
- 3: There are no faults, but something was skipped. `tiled.Skipped` lists the causes. An object
  that may not be a wall (see `tiled.Map.walls`) also counts as skipped if it seals a spawn in,
  covers a gap or blocks a target.

**Faults** are listed in this order:

1. Gaps at the loose end of a line.
2. Other gaps.
3. Lines that cross or overlap, a polygon that crosses itself, and a repeated point.
4. A spawn that is not sealed in, is inside a solid or on a wall, or has no room for the body.
5. A target that is out of reach of any of the spawns.

Anything may touch a solid or sink into it, and a line may end on a line. A gap that comes from
Tiled's rounding is closed, and counted in a note. A spawn that has a size is taken at its
centre, and a spawn may stand on a floor. An unsealed spawn is not a fault while something that
could seal it is skipped.

**Reaching a target**

- The body must touch some part of the target, by coming within 0.05 pixels, or a thousandth of
  its radius if that is more. A shape that lies against a line is not touched from the other
  side of that line. A `--hollow` target must be entered.
- `--reach` changes no wall, so a zone in a checked layer is a solid unless `--ignore` names it.
- A horizontal or vertical corridor that is exactly as wide as the body is open.
- A body that overlaps a wall at its spawn is first pushed clear. If there is no room for that,
  or the spawn is in a solid, no path starts there.
- A spawn that is also a target must be reached from the other spawns.

**The picture** ends with a checksum, so that the command replaces only an empty file or its own
unedited picture. If `cellar.svg` is anything else, the picture of `cellar.tmx` goes to
`cellar.check.svg`. The status is 2 if that file cannot be replaced either, or if the one that
`--svg` names cannot. With more than 20 targets, the picture names only those that are out of reach.
"""

from __future__ import annotations

import argparse
import math
import sys
from pathlib import Path

from segfast import tiled
from segfast._check import picture
from segfast._check.printing import findings_in_words, summary
from segfast._check.verdict import verdict_on
from segfast._tiled.fields import LIMIT
from segfast._tiled.loading import collect

CLEAN, FAULTY, UNREADABLE, INCOMPLETE = 0, 1, 2, 3
DESCRIPTION = (
    "Find the gaps in a Tiled map's walls, whether a spawn is sealed in, and what a body can "
    "reach. The exit status is 0 for a clean map, 1 for faults, 2 for a map that is unreadable or "
    "has no walls, and 3 for one without faults in which something was not understood."
)

_CHOICES = {
    "layer": "check only this layer or group",
    "ignore": "leave this out",
    "solid": "this is a wall; a tile without collision shapes is a solid block",
    "hollow": "this is a wall; a closed shape is the line round a room, not a solid",
    "spawn": "say whether each such object is sealed in",
    "reach": "say whether a body can get from each spawn to each such object",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", type=Path, help="a .tmx, .tmj or .json file")
    parser.add_argument("--gap", type=float, default=2, help="the widest gap to find (2 pixels)")
    parser.add_argument("--radius", type=float, help="of the body at each spawn (0 pixels)")
    parser.add_argument("--svg", type=Path, help="where to draw (the map's name with .svg, here)")
    parser.add_argument(
        "--view", type=float, nargs=4, metavar=("X0", "Y0", "X1", "Y1"), help="draw only this box"
    )
    names = parser.add_argument_group(
        "names",
        "Each flag can be repeated. A NAME is that of a layer, group, object, tileset or class, "
        "a property that is true, PROPERTY=VALUE, or one tile as TILESET:ID.",
    )
    for flag, meaning in _CHOICES.items():
        names.add_argument(f"--{flag}", action="append", default=[], metavar="NAME", help=meaning)


def run(options: argparse.Namespace) -> int:
    """Check the map, and return the exit status."""
    try:
        return _check(options)
    except (OSError, ValueError, RuntimeError, MemoryError) as error:
        sys.stdout.flush()
        print(f"cannot check {options.map}: {str(error) or 'out of memory'}", file=sys.stderr)
        return UNREADABLE


def _check(options: argparse.Namespace) -> int:
    if not 0 <= options.gap < math.inf:
        raise ValueError(f"--gap must be a finite number of pixels, 0 or more, not {options.gap:g}")
    radius = _radius_of(options)
    found = collect(options.map, **{flag: getattr(options, flag) for flag in _CHOICES})
    target = picture.choose_file(options.map, options.svg)
    verdict = verdict_on(found, tiled._skipped_in(found), options.gap, radius)
    for line in findings_in_words(found, verdict):
        print(line)
    if not found.shapes and not (verdict.spawns and verdict.skipped):
        raise ValueError("it has no shape or solid tile to check")
    picture.save(picture.draw(verdict, options.view), target)
    print(f"{summary(found, verdict)}; see {target}")
    return FAULTY if verdict.fault_count else INCOMPLETE if verdict.skip_count else CLEAN


def _radius_of(options: argparse.Namespace) -> float | None:
    """That of the body, or None if nothing is asked about one."""
    radius: float | None = options.radius
    if radius is None and not options.reach:
        return None
    if radius is not None and not 0 <= radius < LIMIT:
        raise ValueError(f"--radius must be from 0 to under {LIMIT:.0f} pixels, not {radius:g}")
    if not options.spawn:
        flag = "--reach" if options.reach else "--radius"
        raise ValueError(f"{flag} needs --spawn, to say where the body starts")
    return radius or 0.0
