"""The corners of one object's shape."""

from __future__ import annotations

import math
from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._tiled.fields import LIMIT
from segfast._tiled.model import Object
from segfast._tiled.transforms import Transform, cos_and_sin

CURVE_ERROR = 0.05  # pixels on the map, between a curve and the polygon that stands for it

_BOXED = ("rectangle", "ellipse", "capsule")


class Skip(Exception):
    """Raised for a thing that may be a wall but cannot be placed. Its text names such things."""


class Outline(NamedTuple):
    corners: Array
    closed: bool = True
    freehand: bool = False  # drawn point by point, so that it may cross itself


def is_point(item: Object) -> bool:
    """Before Tiled had points, a rectangle without a size served as one."""
    return item.shape == "point" or (item.shape in _BOXED and not any(item.size))


def is_wall(item: Object) -> bool:
    return item.shape != "text" and not is_point(item)


def box(width: float, height: float) -> Array:
    return np.array([(0, 0), (width, 0), (width, height), (0, height)], float)


def outline_of(item: Object, place: Transform) -> Outline:
    """`place` takes the object's own coordinates, which start at its position, to the map."""
    if item.shape in ("polygon", "polyline"):
        if len(item.points) < 2:
            raise Skip("shapes with fewer than two points")
        closed = item.shape == "polygon" and len(item.points) > 2
        return Outline(place.apply(np.array(item.points)), closed, freehand=True)
    if item.shape not in _BOXED:
        raise Skip(f"shapes of the unknown kind {item.shape!r}")
    if not all(item.size):
        return Outline(place.apply(np.array([(0, 0), item.size], float)), closed=False)
    if item.shape == "rectangle":
        return Outline(place.apply(box(*item.size)))
    half = np.abs(item.size) / 2
    radii = half if item.shape == "ellipse" else np.full(2, half.min())
    around_centre = _rounded_box(half, radii, place.stretch())
    return Outline(place.apply(around_centre + np.divide(item.size, 2)))


def _rounded_box(half: Array, radii: Array, stretch: float) -> Array:
    """A box round the origin whose corners are quarters of an ellipse, and will be stretched."""
    radius = radii.max() * stretch
    if not radius < LIMIT:
        raise ValueError("a curve is larger than any map")
    # A chord across the angle a misses a circle of radius r by less than r a² / 8, and an ellipse
    # is that circle with one axis shrunk.
    chords = max(math.ceil(math.pi / 2 * math.sqrt(radius / (8 * CURVE_ERROR))), 1)
    arc = np.stack(cos_and_sin(np.arange(chords + 1) * 90 / chords), axis=1)
    quarter = half - radii + arc * radii
    lower = np.concatenate([quarter, quarter[::-1] * (-1, 1)])
    ring = np.concatenate([lower, -lower])
    distinct: Array = ring[(ring != np.roll(ring, -1, axis=0)).any(axis=1)]  # arcs may share an end
    return distinct
