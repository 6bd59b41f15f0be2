"""The import, and single calls on tuples of floats."""

import math
import subprocess
import sys
from functools import partial

import segfast

from ..checks import check_call
from ..harness import Group, Result, Row, Run, Target, best_of, race_calls, require, within

A, B, C, D = (0.1, 0.2), (4.3, 3.1), (0.7, 3.9), (3.8, 0.3)  # ab crosses cd
# As on a level's grid: MIDDLE lies exactly on the wall, so the filter alone cannot answer.
START, END, MIDDLE, ASIDE = (64.0, 32.0), (192.0, 96.0), (128.0, 64.0), (96.0, 160.0)


def seconds_to_import(module: str) -> float:
    code = f"from time import perf_counter as now; t = now(); import {module}; print(now() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))


def importing(run: Run) -> Result:
    return best_of(run, partial(seconds_to_import, "segfast"), partial(seconds_to_import, "numpy"))


def empty(a: object, b: object, c: object, d: object) -> None:
    pass


def beside_empty(name: str, points: tuple, run: Run) -> Result:
    check_call(name, points)
    return race_calls(run, (getattr(segfast, name), points), (empty, (A, B, C, D)))


def beside_ezdxf(run: Run) -> Result:
    point = check_call("intersection_point", (A, B, C, D))
    ours = segfast.intersection_point, (A, B, C, D)
    if run.alone:
        return race_calls(run, ours)

    from ezdxf.math import Vec2, intersection_line_line_2d

    virtual = False  # segments, not lines
    arguments = (Vec2(A), Vec2(B)), (Vec2(C), Vec2(D)), virtual
    theirs = intersection_line_line_2d(*arguments)
    require(math.dist(point, (theirs.x, theirs.y)) < 1e-12, "ezdxf finds the same point")
    return race_calls(run, ours, (intersection_line_line_2d, arguments))


GROUP = Group(
    "Import and single calls",
    "Points are tuples of floats. A call's time includes the loop around it, on both sides. Each"
    " import runs in a fresh interpreter.",
    [
        Row("`import segfast`", importing, "`import numpy`", Target("a tenth", 0.1)),
        *(
            Row(
                f"`{name}`, {case}",
                partial(beside_empty, name, points),
                "an empty function",
                within(1.6),
            )
            for name, case, points in [
                ("orient", "general", (A, B, C)),
                ("on_segment", "general", (C, A, B)),
                ("on_segment", "on the segment", (MIDDLE, START, END)),
                ("intersects", "general", (A, B, C, D)),
                ("intersects", "an end on the other", (START, END, MIDDLE, ASIDE)),
            ]
        ),
        Row(
            "`intersection_point`, a hit",
            beside_ezdxf,
            "ezdxf on `Vec2`",
            within(0.75),
            "One crossing point",
        ),
    ],
)
