"""Find the gaps in a Tiled map's walls, and whether a spawn point is sealed in.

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
from segfast._tiled.loading import collect

CLEAN, FAULTY, UNREADABLE, INCOMPLETE = 0, 1, 2, 3

_CHOICES = {
    "layer": "check only this layer or group",
    "ignore": "leave this out",
    "solid": "this is a wall; a tile without collision shapes is a solid block",
    "hollow": "this is a wall; a closed shape is the line round a room, not a solid",
    "spawn": "say whether each such object is sealed in",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", type=Path, help="a .tmx, .tmj or .json file")
    parser.add_argument("--gap", type=float, default=2, help="the widest gap to find (2 pixels)")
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
    found = collect(options.map, **{flag: getattr(options, flag) for flag in _CHOICES})
    target = picture.choose_file(options.map, options.svg)
    verdict = verdict_on(found, tiled.Map(found).skipped, options.gap)
    for line in findings_in_words(found, verdict):
        print(line)
    if not found.shapes and not (verdict.spawns and verdict.skipped):
        raise ValueError("it has no shape or solid tile to check")
    picture.save(picture.draw(verdict, options.view), target)
    print(f"{summary(found, verdict)}; see {target}")
    return FAULTY if verdict.fault_count else INCOMPLETE if verdict.skip_count else CLEAN
