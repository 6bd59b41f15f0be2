"""The enumerations. They load on first use, since `enum` costs more than all of segfast."""

from enum import IntEnum


class _Code(IntEnum):
    def __bool__(self) -> bool:
        return self > 0


class Location(_Code):
    """Where a point lies against a segment. Only the positive members are on it, and truthy."""

    __module__ = "segfast"

    AFTER = -2
    BEFORE = -1
    OFF_LINE = 0
    START = 1
    INSIDE = 2
    END = 3


class Contact(_Code):
    """How two shapes lie against each other. Only the positive members meet, and are truthy."""

    __module__ = "segfast"

    COLLINEAR = -2
    PARALLEL = -1
    MISS = 0
    CROSS = 1
    TOUCH = 2
    OVERLAP = 3


class Containment(_Code):
    """Where a point lies against a closed shape. It is truthy on the boundary and inside."""

    __module__ = "segfast"

    OUTSIDE = 0
    BOUNDARY = 1
    INSIDE = 2
