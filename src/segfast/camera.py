"""Place a camera so that a sphere or a set of points just fills its frame, and find the best view.

Angles are in radians, `fov` is the full vertical angle and `aspect` is width over height.

Cameras are accurate but, unlike `bounding_sphere` and the rest of segfast, not exact. Nothing
overflows or underflows on the way to a result, and a result that no float holds is a `ValueError`.
Only `best_view` needs NumPy.
"""

from __future__ import annotations

import decimal
from collections.abc import Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Generic, TypeVar, overload

from segfast._calls.records import Record
from segfast._camera.arguments import (
    read_aspect,
    read_cloud,
    read_direction,
    read_directions,
    read_fill,
    read_length,
    read_points,
    read_slope,
    read_vector,
)
from segfast._camera.frustum import Cloud, Lens, closest_shot
from segfast._camera.vectors import ARITHMETIC, camera_axes, moved, rounded, unit
from segfast._core.machine import guarded
from segfast._input.points import as_number, as_point

if TYPE_CHECKING:
    from segfast import MeshIndex
    from segfast._input.hints import Coordinates, P_co, Pair, Point, PointSet, Triple
else:
    P_co = TypeVar("P_co", covariant=True)

__all__ = [
    "Shot",
    "Vantage",
    "View",
    "best_view",
    "bounding_sphere",
    "fit_orthographic",
    "fit_points",
    "fit_sphere",
]


class Shot(Record):
    """A perspective camera's `position`, and the least and greatest depth of the points.

    `near` and `far` are measured from `position` along the view direction, in world units.
    """

    __slots__ = __match_args__ = ("position", "near", "far")
    position: Triple
    near: float
    far: float


class View(Record, Generic[P_co]):
    """An orthographic frame: its `center`, and its full `width` and `height` in world units."""

    __slots__ = __match_args__ = ("center", "width", "height")
    center: P_co
    width: float
    height: float


class Vantage(Record):
    """The `direction` of a view, its `shot`, and the share of the points `visible` from there."""

    __slots__ = __match_args__ = ("direction", "shot", "visible")
    direction: Triple
    shot: Shot
    visible: float


@guarded
def fit_sphere(
    center: Point, radius: float, direction: Point, fov: float, *, aspect: float = 1.0
) -> Triple:
    """Return the position from which a sphere just fits the frame, looking along `direction`.

    It lies radius / sin(half the narrower angle) behind `center`, so a radius of 0 gives
    `center`. Non-finite input, a negative radius, a zero direction, a `fov` outside (0, π)
    and an `aspect` that is not positive are a `ValueError`.

    >>> import math
    >>> fit_sphere((0, 0, 1), 3, (0, 1, 0), math.radians(90))
    (0.0, -4.242640687119286, 1.0)
    """
    with decimal.localcontext(ARITHMETIC):
        middle = read_vector(center, "center")
        size = Decimal(read_length(radius, "radius"))
        forward = unit(read_direction(direction, "direction"))
        slope = read_slope(fov) * min(Decimal(1), read_aspect(aspect))
        distance = size * (1 + slope * slope).sqrt() / slope
        x, y, z = rounded(moved(middle, forward, -distance), "radius, fov and aspect")
        return x, y, z


@guarded
def fit_points(
    points: PointSet,
    direction: Point,
    fov: float,
    *,
    up: Point = (0, 0, 1),
    aspect: float = 1.0,
    margin: float = 0.0,
    shift: Point = (0, 0),
) -> Shot:
    """Return the closest perspective camera that looks along `direction` and sees all `points`.

    `points` is an iterable of 3D points or an (n, 3) array. In the picture they span
    1 − `margin` of the width or of the height, and opposite borders are equally wide. If
    `direction` is parallel to `up`, up becomes +y (+z if `up` is along y). A lens `shift` moves the
    frame right and up, in shares of its own width and height.

    A single point, or one from which all the others are in view, is itself the position, and
    `near` is 0. No points, or a `margin` outside [0, 1), is a `ValueError`, as is whatever
    `fit_sphere` refuses.

    >>> import math
    >>> fit_points([(-2, 0, 0), (2, 0, 0), (0, 3, 0)], (0, 1, 0), 2 * math.atan(0.25))
    Shot(position=(0.0, -8.0, 0.0), near=8.0, far=11.0)
    """
    with decimal.localcontext(ARITHMETIC):
        axes = camera_axes(read_direction(direction, "direction"), read_direction(up, "up"))
        lens = _read_lens(fov, aspect, margin, shift)
        rows = read_cloud(points, "; fit_orthographic frames 2D points")
        return Shot(*closest_shot(rows, axes, lens))


@overload
def fit_orthographic(
    points: PointSet,
    direction: None = None,
    *,
    up: Point = ...,
    aspect: float = ...,
    margin: float = ...,
) -> View[Pair]: ...
@overload
def fit_orthographic(
    points: PointSet, direction: Point, *, up: Point = ..., aspect: float = ..., margin: float = ...
) -> View[Triple]: ...
@guarded
def fit_orthographic(
    points: PointSet,
    direction: Point | None = None,
    *,
    up: Point = (0, 0, 1),
    aspect: float = 1.0,
    margin: float = 0.0,
) -> View:
    """Return the smallest orthographic frame of the given `aspect` that holds all `points`.

    3D points need a `direction`, and `center` is halfway through them in depth too. 2D points
    take none: x runs across the frame and y up it, unless a 2D `up` turns it. A single point
    gives a frame of size 0 about itself. The rest is as in `fit_points`.

    >>> fit_orthographic([(0, 0), (8, 2)], aspect=2)
    View(center=(4.0, 1.0), width=8.0, height=4.0)
    """
    with decimal.localcontext(ARITHMETIC):
        ratio, fill = read_aspect(aspect), read_fill(margin)
        rows = read_points(points)
        if rows.dim == 2:
            if direction is not None:
                raise ValueError("direction must be left out for 2D points")
            direction, up = (0, 0, -1), (*as_point(up, "up"), 0)[:3]
        elif direction is None:
            raise ValueError("direction is needed for 3D points")
        axes = camera_axes(read_direction(direction, "direction"), read_direction(up, "up"))
        cloud = Cloud(rows, axes)

        (left, right), (bottom, top), (front, back) = map(cloud.extent, range(3))
        tall = max(top - bottom, (right - left) / ratio) / fill
        middle = cloud.to_world((left + right) / 2, (bottom + top) / 2, (front + back) / 2)
        *center, width, height = rounded([*middle, tall * ratio, tall], "points, aspect and margin")
        return View(tuple(center), width, height)


@overload
def bounding_sphere(points: Iterable[Pair]) -> tuple[Pair, float]: ...
@overload
def bounding_sphere(points: Iterable[Triple]) -> tuple[Triple, float]: ...
@overload
def bounding_sphere(points: PointSet) -> tuple[Coordinates, float]: ...
@guarded
def bounding_sphere(points: PointSet) -> tuple[Coordinates, float]:
    """Return the `(center, radius)` of the smallest sphere, or in 2D circle, that holds `points`.

    `center` is the exact centre, correctly rounded. `radius` is the least float that reaches
    every point from there, exactly. Neither depends on the order of the points or on the platform.
    No points, or one that is not finite, is a `ValueError`.

    >>> bounding_sphere([(-3, 0, 1), (3, 0, 1), (0, 2, 1)])
    ((0.0, 0.0, 1.0), 3.0)
    """
    from segfast._camera.sphere import smallest_sphere  # which loads `fractions` and `random`

    return smallest_sphere(read_points(points))


@guarded
def best_view(
    points: PointSet,
    obstacles: MeshIndex,
    fov: float,
    *,
    directions: PointSet | None = None,
    up: Point = (0, 0, 1),
    aspect: float = 1.0,
    margin: float = 0.0,
    clearance: float = 0.0,
) -> Vantage:
    """Return the first `fit_points` shot along `directions` that sees the most of `points`.

    The default directions cover the level and downward views evenly. A point is hidden if a
    triangle of `obstacles` meets the line to it from the camera. The camera's own place does not
    count, nor the last 2**-16 of the line (times `fov`, if that is below 1), so a face does not
    hide its own corners, or its centre after rounding. If none of the default directions shows any
    point, there is no best view, and that is a `ValueError`. This needs NumPy.

    A shot that stands strictly nearer than `clearance` to a triangle is left out, which is decided
    exactly. If that leaves none, it is a `ValueError`.

    >>> from segfast import MeshIndex
    >>> wall = MeshIndex([(-9, -1, -9), (9, -1, -9), (0, -1, 9)], [(0, 1, 2)])
    >>> found = best_view([(-2, 0, 0), (2, 0, 0)], wall, 1, directions=[(0, 1, 0), (0, -1, 0)])
    >>> found.direction, found.visible
    ((0.0, -1.0, 0.0), 1.0)
    """
    from segfast._camera.views import Sight, default_directions

    with decimal.localcontext(ARITHMETIC):
        upward, lens = read_direction(up, "up"), _read_lens(fov, aspect, margin, (0, 0))
        rows = read_cloud(points)
        sight = Sight(rows, obstacles, as_number(fov, "fov"))
        room = read_length(clearance, "clearance")
        choices = default_directions(upward) if directions is None else read_directions(directions)

        best, fewest, cramped = None, len(rows) + 1, 0
        for direction in choices:
            axes = camera_axes(read_direction(direction, "directions"), upward)
            shot = Shot(*closest_shot(rows, axes, lens))
            if room and not obstacles.line_of_sight(shot.position, shot.position, radius=room):
                cramped += 1
                continue
            hidden = sight.hidden(shot.position, enough=fewest)
            if hidden < fewest:
                best, fewest = Vantage(direction, shot, (len(rows) - hidden) / len(rows)), hidden
            if not fewest:
                break
        if best is None or (cramped and directions is None and not best.visible):
            others = "" if best is None else ", and the others see none of the points"
            raise ValueError(
                f"clearance of {room!r} rules out {cramped} of the {len(choices)} shots{others}; "
                "lower it, or change fov to move the camera"
            )
        if directions is None and not best.visible:
            raise ValueError(
                "obstacles hide all the points from every side, as a room does that is too tight "
                "for the camera; widen fov to bring the camera in, or leave the room's walls out "
                "of obstacles"
            )
        return best


def _read_lens(fov: float, aspect: float, margin: float, shift: Point) -> Lens:
    slope, fill, ratio = read_slope(fov), read_fill(margin), read_aspect(aspect)
    right, upward = map(Decimal, as_point(shift, "shift", 2))
    # At a depth of 1, the whole frame is two slopes high.
    return Lens(slope * fill * ratio, slope * fill, (2 * slope * ratio * right, 2 * slope * upward))
