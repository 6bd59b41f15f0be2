"""Geometry on the "x y" and "x y z" strings of TorqueScript-style consoles.

As in those consoles, a function whose name ends in `2D` ignores a third number, and the others
take a missing z as 0. The rest of segfast does neither. Each number is read as the nearest double,
and decisions are exact for those doubles. This module does not load NumPy.

Every function reads its vectors as `parse_vector` does, and raises the same errors. The message
names the argument and quotes the text.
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
    """Read a vector from text.

    Args:
        text: Two or three decimal numbers, each with an optional sign, point and exponent. Any
            run of spaces, tabs and line ends separates them, and is ignored at either end.

    Returns:
        A tuple of as many floats as the text has numbers, each the nearest to its decimal.

    Raises:
        ValueError: For any other text, such as "1,5 2", "1 x", "nan 0", "1e999 0" or "". A
            transform has seven numbers and is refused too, so pass its first three.
        TypeError: If `text` is not a string.

    Example:
        >>> from segfast import script
        >>> script.parse_vector(" 1e+006  -.5 3 ")
        (1000000.0, -0.5, 3.0)
    """
    return _read_vector(text, "text")


def format_vector(point: Point) -> str:
    """Write a point as text, with the fewest digits that read back as the same numbers.

    Args:
        point: A 2D or 3D point.

    Returns:
        Its coordinates, separated by spaces.

    Example:
        >>> from segfast import script
        >>> script.format_vector((2.0, -0.0, 0.00001))
        '2 0 1e-05'

    Notes:
        Whole numbers have no ".0", and zero has no sign. Magnitudes from 1e16 up or below 1e-4 get
        an exponent. The locale has no effect.
    """
    return " ".join(repr(c + 0.0).removesuffix(".0") for c in as_point(point, "point"))


def intersectLineLine2D(a1: str, a2: str, b1: str, b2: str) -> str:
    """Find where two infinite 2D lines cross.

    Args:
        a1, a2: Two points of the first line, as text.
        b1, b2: Two points of the second line.

    Returns:
        The correctly rounded crossing as "x y", or "" if the lines are parallel or equal.

    Raises:
        ValueError: If a line's two points are equal, or the crossing is past the range of a float.

    Example:
        >>> from segfast import script
        >>> script.intersectLineLine2D("0 0", "1 1", "4 0", "4 1")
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
    """Find where two 2D segments meet.

    Args:
        a1, a2: The ends of the first segment, as text.
        b1, b2: The ends of the second segment.

    Returns:
        The correctly rounded point as "x y", or "" if they do not meet.

    Example:
        >>> from segfast import script
        >>> script.intersectLineSegmentLineSegment2D("0 0", "4 1", "2 -1", "2 1")
        '2 0.5'

    Notes:
        A segment includes its ends, and one of zero length is a point. An overlap gives the shared
        point that is nearest to `a1`.
    """
    point = intersection_point(*_read_2d(a1=a1, a2=a2, b1=b1, b2=b2))
    return "" if point is None else format_vector(point)


def isPointOnSegment(p: str, a: str, b: str) -> Location:
    """Tell exactly where a point lies in relation to a 3D segment.

    Args:
        p: The point, as text.
        a, b: The ends of the segment. If they are equal, the answer is `START` or `OFF_LINE`.

    Returns:
        A `Location`, which is truthy for `START`, `INSIDE` and `END`.

    Example:
        >>> from segfast import script
        >>> script.isPointOnSegment("1 1", "0 0", "2 2 0").name
        'INSIDE'
    """
    return classify_point(_read_3d(p, "p"), _read_3d(a, "a"), _read_3d(b, "b"))


def fitCameraConeAroundSphere(
    position: str, radius: float | str, direction: str, fov: float | str
) -> str:
    """Find the camera position from which a sphere just fills the view.

    This is `camera.fit_sphere` for a square frame.

    Args:
        position: The centre of the sphere, as text.
        radius: Its radius, as a number or as text.
        direction: Which way the camera looks, as text.
        fov: The full angle of the view in radians, as a number or as text.

    Returns:
        The camera's position as "x y z".

    Raises:
        ValueError: For a negative radius, a zero direction, a `fov` that is not strictly between 0
            and pi, or a result past the range of a float.

    Example:
        >>> from segfast import script
        >>> script.fitCameraConeAroundSphere("0 0 1", "3", "0 1 0", "1.5707963267948966")
        '0 -4.2426... 1'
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
