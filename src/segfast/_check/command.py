"""Find the gaps in a Tiled map's walls, whether a spawn is sealed in, and what a body can reach.

The exit status is 0 for a clean map, 1 for faults, 2 for a map that is unreadable or has no walls,
and 3 for one without faults in which something was not understood.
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
    verdict = verdict_on(found, tiled.Map(found).skipped, options.gap, radius)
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
