"""Single calls beside Blender's. This group needs only segfast, bpy and the NumPy bpy brings."""

import importlib
from collections.abc import Callable
from typing import Any

import numpy as np

import segfast

from ..checks import check_call
from ..harness import Group, Result, Row, Run, race_calls, require, within
from . import calls

A, B, C, D = (0.1, 0.2, 0.3), (4.3, 3.1, 2.2), (0.7, 3.9, 1.1), (3.8, 0.3, 0.9)
NORMAL, RADIUS = (0.3, 0.5, 0.8), 3.3  # the plane and the sphere lie at C
DIRECTION = tuple(b - a for a, b in zip(A, B, strict=True))


def row(case: str, ours: tuple, theirs: tuple, pair_up: Callable[[Any, Any], tuple]) -> Row:
    """`pair_up` takes the two answers, and returns the parts of them that should agree."""
    name, arguments, keywords = ours
    their_name, their_arguments = theirs

    def measure(run: Run) -> Result:
        call = getattr(segfast, name), arguments, keywords
        answer = check_call(name, arguments, **keywords)
        if run.alone:
            return race_calls(run, call)

        importlib.import_module("bpy")  # mathutils exists only once this is loaded
        peer = getattr(importlib.import_module("mathutils").geometry, their_name)
        parts = pair_up(answer, peer(*their_arguments))
        require(np.allclose(*parts, rtol=0, atol=1e-5), "Blender agrees, as far as float32 can")
        return race_calls(run, call, (peer, their_arguments))

    return Row(f"`{name}`, {case}", measure, f"`{their_name}`", within(1))


def sphere_row(dimensions: int, their_name: str) -> Row:
    origin, direction, end, center = (point[:dimensions] for point in (A, DIRECTION, B, C))
    clip = False
    return row(
        f"{dimensions}D",
        ("raycast_sphere", (origin, direction, center, RADIUS), {}),
        (their_name, (origin, end, center, RADIUS, clip)),
        lambda ts, points: (origin + np.outer(ts, direction), sorted(map(tuple, points))),
    )


SEGMENTS = calls.A, calls.B, calls.C, calls.D
GROUP = Group(
    "Single calls beside Blender",
    "The peer is `mathutils.geometry`, which works in float32. Both sides are given tuples.",
    [
        row(
            "segments",
            ("intersection_point", SEGMENTS, {}),
            ("intersect_line_line_2d", SEGMENTS),
            lambda ours, theirs: (ours, theirs),
        ),
        row(
            "3D segment",
            ("closest_point", (C, A, B), {}),
            ("intersect_point_line_segment", (C, A, B)),
            lambda ours, theirs: ([*ours.point, ours.distance], [*theirs[0], theirs[1]]),
        ),
        row(
            "3D line",
            ("closest_point", (C, A, B), {"kind": "line"}),
            ("intersect_point_line", (C, A, B)),
            lambda ours, theirs: ([*ours.point, ours.t], [*theirs[0], theirs[1]]),
        ),
        row(
            "3D lines",
            ("closest_approach", (A, B, C, D), {"first": "line", "second": "line"}),
            ("intersect_line_line", (A, B, C, D)),
            lambda ours, theirs: ([ours.point_a, ours.point_b], theirs),
        ),
        row(
            "a hit",
            ("raycast_plane", (A, DIRECTION, C, NORMAL), {}),
            ("intersect_line_plane", (A, B, C, NORMAL)),
            lambda ours, theirs: (ours.point, theirs),
        ),
        sphere_row(2, "intersect_line_sphere_2d"),
        sphere_row(3, "intersect_line_sphere"),
    ],
)
