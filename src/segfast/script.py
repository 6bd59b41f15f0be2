"""Geometry on the "x y" and "x y z" strings of TorqueScript-style consoles.

As in those consoles, a 2D function ignores a third number and a missing z is 0. Each number
is read as the nearest double, and decisions are exact for those doubles. Text that is not a
vector is a `ValueError` that quotes it, where a console would make something up.
"""

from __future__ import annotations

import math
import re
from typing import TYPE_CHECKING

from segfast import Contact, Location, classify_point, intersection, intersection_point
from segfast._input.points import as_point
from segfast.camera import fit_sphere

if TYPE_CHECKING:
    from segfast._input.hints import Coordinates, Point

__all__ = [
    "fitCameraConeAroundSphere",
    "format_vector",
    "intersectLineLine2D",
    "intersectLineSegmentLineSegment2D",
    "isPointOnSegment",
    "parse_vector",
]

_WORD = re.compile(r"[^ \t\r\n]+")
# Stricter than float(), which also takes "nan", "1_000" and the digits of other scripts.
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def parse_vector(text: str) -> Coordinates:
    """Return the two or three numbers in `text`, each as the nearest float.

    Spaces, tabs and line ends separate them. Anything else, or a number past the range of a
    float, is a `ValueError`.

    >>> parse_vector("2  0.5 -1e3")
    (2.0, 0.5, -1000.0)
    """
    return _read_vector(text, "text")


def format_vector(point: Point) -> str:
    """Return a 2D or 3D point as text, with the fewest digits that read back the same.

    >>> format_vector((2.0, 0.5))
    '2 0.5'
    """
    return " ".join(repr(c + 0.0).removesuffix(".0") for c in as_point(point, "point"))


def intersectLineLine2D(a1: str, a2: str, b1: str, b2: str) -> str:
    """Return the correctly rounded crossing of two lines, or "" if they are parallel or equal.

    A line through two equal points, or a crossing past the range of a float, is a `ValueError`.

    >>> intersectLineLine2D("0 0", "1 1", "4 0", "4 1")
    '4 4'
    """
    a, b, c, d = _read_2d(a1=a1, a2=a2, b1=b1, b2=b2)
    if a == b:
        raise ValueError(f"a1 and a2 must differ in x or y to give a line, got {a1!r} and {a2!r}")
    if c == d:
        raise ValueError(f"b1 and b2 must differ in x or y to give a line, got {b1!r} and {b2!r}")
    contact = intersection(a, b, c, d, first="line", second="line")
    if not contact or contact.kind == Contact.OVERLAP:
        return ""
    if not all(map(math.isfinite, contact.point)):
        raise ValueError(
            f"the lines a1={a1!r}, a2={a2!r} and b1={b1!r}, b2={b2!r} "
            "cross past the range of a float"
        )
    return format_vector(contact.point)


def intersectLineSegmentLineSegment2D(a1: str, a2: str, b1: str, b2: str) -> str:
    """Return the correctly rounded point that two segments share, or "" if there is none.

    Ends count, a zero-length segment is a point, and an overlap gives its point nearest `a1`.

    >>> intersectLineSegmentLineSegment2D("0 0", "4 1", "2 -1", "2 1")
    '2 0.5'
    """
    point = intersection_point(*_read_2d(a1=a1, a2=a2, b1=b1, b2=b2))
    return "" if point is None else format_vector(point)


def isPointOnSegment(p: str, a: str, b: str) -> Location:
    """Return exactly where `p` lies relative to the 3D segment ab; truthy if it is on it.

    If `a` equals `b`, the answer is `START` or `OFF_LINE`.

    >>> isPointOnSegment("1 1", "0 0", "2 2 0").name
    'INSIDE'
    """
    return classify_point(_read_3d(p, "p"), _read_3d(a, "a"), _read_3d(b, "b"))


def fitCameraConeAroundSphere(
    position: str, radius: float | str, direction: str, fov: float | str
) -> str:
    """Return the place from which a sphere just fits a view cone of full angle `fov` radians.

    This is `segfast.camera.fit_sphere` for a square frame, and refuses what that refuses.

    >>> fitCameraConeAroundSphere("0 0 1", "3", "0 1 0", math.radians(90))
    '0 -4.242640687119286 1'
    """
    return format_vector(
        fit_sphere(
            _read_3d(position, "position"),
            _read_number(radius, "radius"),
            _read_3d(direction, "direction"),
            _read_number(fov, "fov"),
        )
    )


def _read_numbers(text: str, name: str, counts: tuple[int, ...], wanted: str) -> tuple[float, ...]:
    if not isinstance(text, str):
        raise TypeError(f"{name} must be a string of {wanted}, not {type(text).__name__}")
    words = _WORD.findall(text)
    if len(words) not in counts or not all(map(_NUMBER.fullmatch, words)):
        raise ValueError(f"{name} must be {wanted}, got {text!r}")
    numbers = tuple(float(word) + 0.0 for word in words)  # adding 0.0 turns -0.0 into 0.0
    if not all(map(math.isfinite, numbers)):
        raise ValueError(f"{name} has a number past the range of a float: {text!r}")
    return numbers


def _read_number(value: float | str, name: str) -> float:
    if isinstance(value, str):
        return _read_numbers(value, name, (1,), "one decimal number")[0]
    return value


def _read_vector(text: str, name: str) -> tuple[float, ...]:
    return _read_numbers(text, name, (2, 3), "two or three decimal numbers separated by spaces")


def _read_2d(**texts: str) -> list[tuple[float, ...]]:
    return [_read_vector(text, name)[:2] for name, text in texts.items()]


def _read_3d(text: str, name: str) -> tuple[float, ...]:
    return (*_read_vector(text, name), 0.0)[:3]
