"""The enumerations. They load on first use, since `enum` costs more than all of segfast."""

from enum import IntEnum


def _is_positive(code: int) -> bool:
    """Only the positive members are truthy."""
    return code > 0


_is_positive.__module__ = "segfast"  # `help()` would name this file


class Location(IntEnum):
    """Where a point lies in relation to the segment from `a` to `b`, as `classify_point` says.

    This is an `IntEnum`. Only the positive members are on the segment, and only they are truthy.

    Attributes:
        START: At `a` (1).
        INSIDE: Strictly between `a` and `b` (2).
        END: At `b` (3).
        OFF_LINE: Off their line, or anywhere but at `a` if `a == b` (0).
        BEFORE: On the line, before `a` (-1).
        AFTER: On the line, after `b` (-2).
    """

    __module__ = "segfast"
    __bool__ = _is_positive

    AFTER = -2
    BEFORE = -1
    OFF_LINE = 0
    START = 1
    INSIDE = 2
    END = 3


class Contact(IntEnum):
    """How two shapes meet or miss each other: the `kind` of an `Intersection`.

    This is an `IntEnum`. Only the positive members mean that they meet, and only those are truthy.

    Attributes:
        CROSS: They share one point, which is an end of neither (1).
        TOUCH: They share one point, which is an end of at least one (2).
        OVERLAP: They share more than one point (3).
        MISS: They share nothing, and their lines cross elsewhere or one has zero length (0).
        PARALLEL: They lie on two different lines that are exactly parallel (-1).
        COLLINEAR: They lie on one line, with a gap between them (-2).
    """

    __module__ = "segfast"
    __bool__ = _is_positive

    COLLINEAR = -2
    PARALLEL = -1
    MISS = 0
    CROSS = 1
    TOUCH = 2
    OVERLAP = 3


class Containment(IntEnum):
    """Where a point lies in relation to a polygon, a region or a mesh.

    This is an `IntEnum`. It is truthy on the boundary and inside.

    Attributes:
        OUTSIDE: Outside, or in a hole (0).
        BOUNDARY: Exactly on an edge of any ring, or on the surface of a mesh (1).
        INSIDE: Strictly inside (2).
    """

    __module__ = "segfast"
    __bool__ = _is_positive

    OUTSIDE = 0
    BOUNDARY = 1
    INSIDE = 2
