"""The enumerations. They load on first use, since `enum` costs more than all of segfast."""

from enum import IntEnum


def _is_positive(code: int) -> bool:
    """Only the positive members are truthy."""
    return code > 0


class Location(IntEnum):
    """Where a point lies in relation to the segment from `a` to `b`, as `classify_point` says.

    This is an `IntEnum`. Only the positive members are on the segment, and only they are truthy.

    Attributes:
        START: 1. At `a`.
        INSIDE: 2. Strictly between `a` and `b`.
        END: 3. At `b`.
        OFF_LINE: 0. Off their line, or anywhere but at `a` if `a == b`.
        BEFORE: -1. On the line, before `a`.
        AFTER: -2. On the line, after `b`.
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
        CROSS: 1. They share one point, which is an end of neither.
        TOUCH: 2. They share one point, which is an end of at least one.
        OVERLAP: 3. They share more than one point.
        MISS: 0. They share nothing, and their lines cross elsewhere or one has zero length.
        PARALLEL: -1. They lie on two different lines that are exactly parallel.
        COLLINEAR: -2. They lie on one line, with a gap between them.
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
        OUTSIDE: 0. Outside, or in a hole.
        BOUNDARY: 1. Exactly on an edge of any ring, or on the surface of a mesh.
        INSIDE: 2. Strictly inside.
    """

    __module__ = "segfast"
    __bool__ = _is_positive

    OUTSIDE = 0
    BOUNDARY = 1
    INSIDE = 2
