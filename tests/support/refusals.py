"""Checks that a call refuses bad points and bad segments, and names the argument."""

from math import inf, nan

import numpy as np
import pytest

from support import scenes
from support.points import BAD_POINTS, NOT_POINTS

WALLS = scenes.scene("town", 50)


def refuses(error, name):
    return pytest.raises(error, match=rf"\b{name}\b")


def assert_refuses_bad_segments(take):
    """`take` accepts segments as SegmentIndex does."""
    for shape in (4,), (2, 2), (3, 3), (3, 2, 3), (3, 4, 1), (1, 3, 2, 2):
        with refuses(ValueError, "segments"):
            take(np.ones(shape))
    with refuses(ValueError, "segments"):
        take([(0, 0, 1, 1), (0, 0, 1)])
    for value in None, "0 0 1 1", {0: (0, 0, 1, 1)}, WALLS.astype(str), WALLS + 1j:
        with refuses(TypeError, "segments"):
            take(value)
    for column, x in enumerate([nan, inf, -inf, 2**53 + 1]):
        rows = np.ones((50, 4), np.int64 if isinstance(x, int) else float)
        rows[[37, 41], column] = x
        for form in rows, rows.reshape(-1, 2, 2), rows.tolist():
            with refuses(ValueError, r"segments\b.*\b37|37\b.*\bsegments"):
                take(form)


def assert_refuses_bad_points(call, good):
    """`call(**good)` names each argument that should be a 2D point and is not."""
    for name in (name for name, value in good.items() if isinstance(value, tuple)):
        for error, faults in (TypeError, NOT_POINTS), (ValueError, BAD_POINTS):
            for spoil in faults.values():
                with refuses(error, name):
                    call(**good | {name: spoil(good[name])})
        with refuses(ValueError, name):
            call(**good | {name: (*good[name], 0)})
