"""Place a camera so that its subject just fills the frame, and find the best view of it.

`points` is any iterable of points, an array of them, or a geometry, whose every vertex counts.
Lists and arrays give the same result. `fit_points` and `best_view` also take a flat array, as
Blender's `foreach_get` fills it. `bounding_sphere` and `fit_orthographic` need it reshaped into
rows. Only `best_view` needs NumPy.

Every call raises a ValueError for no points, mixed 2D and 3D points, NaN, infinity, an argument
outside its stated range, or a result that is too large for a float. Nothing overflows or underflows
on the way to a result that a float can hold, so no size or angle is too small or too large.

Unlike the rest of segfast, cameras are not exact. They use the platform's `tan`, so their last
digits may differ between platforms. A fit is right to within a few units in the last place of the
largest coordinate involved, including the camera's. A point that touches the frame can fall that
far outside it, so give a small `margin` if all must be strictly inside.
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
    """Where a perspective camera stands, as `fit_points` returns it.

    Depths are measured from `position` along the view direction, in world units. They have no
    slack, so widen them before you use them as clip planes.

    Attributes:
        position: The camera's position.
        near: The depth of the nearest point.
        far: The depth of the furthest point.
    """

    __slots__ = __match_args__ = ("position", "near", "far")
    position: Triple
    near: float
    far: float


class View(Record, Generic[P_co]):
    """An orthographic frame, as `fit_orthographic` returns it.

    Attributes:
        center: The middle of the frame. In 3D it is also halfway through the points in depth, so
            move the camera back from it until it clears them.
        width: The full width, in world units.
        height: The full height, in world units.
    """

    __slots__ = __match_args__ = ("center", "width", "height")
    center: P_co
    width: float
    height: float


class Vantage(Record):
    """The view that `best_view` chose.

    Attributes:
        direction: Which way the camera looks.
        shot: The `Shot` that `fit_points` gives for that direction.
        visible: The share of the points that the camera sees, from 0 to 1.
    """

    __slots__ = __match_args__ = ("direction", "shot", "visible")
    direction: Triple
    shot: Shot
    visible: float


@guarded
def fit_sphere(
    center: Point, radius: float, direction: Point, fov: float, *, aspect: float = 1.0
) -> Triple:
    """Find the camera position from which a sphere just fits the frame.

    The camera stands `radius / sin(angle / 2)` behind the centre, where `angle` is the narrower of
    the vertical and horizontal fields of view. In a portrait frame it therefore backs away, so that
    nothing is cropped.

    Args:
        center: The sphere's centre, in 3D.
        radius: Its radius, which cannot be negative. A radius of 0 gives `center`.
        direction, fov, aspect: As for `fit_points`.

    Returns:
        The position, as `(x, y, z)`.

    Example:
        >>> import math
        >>> from segfast import camera
        >>> position = camera.fit_sphere((0, 0, 1), 3, (0, 1, 0), math.radians(60))
        >>> [round(x, 3) for x in position]
        [0.0, -6.0, 1.0]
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
    """Find the closest perspective camera that looks along a direction and sees all the points.

    The points touch two opposite sides of the frame, less the margin. The other two borders are
    equally wide in the picture.

    Args:
        points: The 3D points to frame.
        direction: Which way the camera looks. It can have any length but zero.
        fov: The full vertical field of view in radians, above 0 and below pi.
        up: What should point up in the picture. It cannot be zero, but it need not be
            perpendicular to `direction`.
        aspect: The frame's width over its height, above 0. A portrait frame has less than 1.
        margin: The share of the frame to leave empty, at least 0 and below 1. With 0.2, the points
            span 80% of the width or height, which leaves 10% on each side.
        shift: A lens shift: how far the frame moves right and up, in shares of its own width and
            height. The camera does not turn, so upright lines stay parallel. The points are
            centred in the shifted frame, so moving the frame up lowers the camera.

    Returns:
        A `Shot`.

    Example:
        >>> import math
        >>> from segfast import camera
        >>> points = [(-2, 0, 0), (2, 0, 0), (0, 3, 0)]
        >>> shot = camera.fit_points(points, (0, 1, 0), math.radians(90))
        >>> [round(x, 3) for x in shot.position], round(shot.far, 3)
        ([0.0, -2.0, 0.0], 5.0)

    Notes:
        If `direction` is exactly parallel to `up`, up becomes +y, or +z if `up` is along y. A
        top-down shot therefore has x to the right and y up, like a map. There is no threshold. A
        direction computed from a pitch of -90 degrees keeps a horizontal part of about 1e-16,
        which decides what is up, just as it does at -89 degrees.

        A single point, or copies of one, gives `Shot(point, 0, 0)`. Use `fit_sphere` to keep a
        distance. Likewise, if all the points are in view from one of them, as in a row along
        `direction`, the camera stands on that point and `near` is 0. The picture may then be
        neither filled nor centred.

        Blender's `Object.camera_fit_coords` finds the same distance, and the same place between
        the two sides that the points touch, in single precision. At the other two sides it leaves
        gaps that are equal in world units, which looks off-centre if the outermost points differ
        in depth.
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
    """Find the smallest orthographic frame of a given shape that holds all the points.

    Args:
        points: The 2D or 3D points to frame.
        direction: Which way the camera looks. 3D points need it, and 2D points must not have it.
        up: As for `fit_points`. For 2D points, the width runs along x and the height along y,
            unless a 2D `up` turns the frame.
        aspect, margin: As for `fit_points`.

    Returns:
        A `View`, whose centre is 2D or 3D as the points are. A single point, or copies of one,
        gives `View(point, 0, 0)`.

    Example:
        >>> from segfast import camera
        >>> camera.fit_orthographic([(0, 0), (8, 2)], aspect=2)
        View(center=(4.0, 1.0), width=8.0, height=4.0)

    Notes:
        Blender's `Object.camera_fit_coords` agrees on a square frame. On other frames with a
        vertical sensor fit, Blender 5.0's scale can crop the points or leave room on all sides.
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
    """Find the smallest sphere that holds all the points, or the smallest circle in 2D.

    Args:
        points: The 2D or 3D points. They may repeat, or lie on one line, plane or sphere.

    Returns:
        The pair `(center, radius)`. A single point has a radius of 0.

    Example:
        >>> from segfast import camera
        >>> camera.bounding_sphere([(-3, 0, 1), (3, 0, 1), (0, 2, 1)])
        ((0.0, 0.0, 1.0), 3.0)

    Notes:
        Unlike the fits, this is exact. `center` is the true centre, correctly rounded, and
        `radius` is the least float that reaches every point from there. Neither depends on the
        platform or on the order of the points. The expected time is linear in their number.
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
    """Find the direction from which obstacles hide the fewest of the points.

    This tries the `fit_points` shot along each direction, and returns the first of those that see
    the most points.

    Args:
        points: The 3D points to frame and to see.
        obstacles: A `MeshIndex`. Both sides of a triangle block the view, and an empty index
            hides nothing.
        fov, up, aspect, margin: As for `fit_points`.
        directions: The directions to try, the preferred ones first. They are scored as they are,
            even if none shows a point. None, the default, is a set of level and downward views.
        clearance: The least distance from the camera to any obstacle. A nearer shot is left out
            rather than moved. The test is exact, and a shot at exactly this distance is kept.

    Returns:
        A `Vantage`.

    Raises:
        TypeError: If `obstacles` is not a `MeshIndex`.
        ValueError: If `directions` is empty, or `clearance` is negative or rules out every shot.
            Also if no default direction that `clearance` allows shows a point, as in a room that
            is too tight. A wider `fov` brings the camera in.

    Example:
        >>> from segfast import MeshIndex, camera
        >>> wall = MeshIndex([(-9, -1, -9), (9, -1, -9), (0, -1, 9)], [(0, 1, 2)])
        >>> points, both = [(-2, 0, 0), (2, 0, 0)], [(0, 1, 0), (0, -1, 0)]
        >>> view = camera.best_view(points, wall, 1.0, directions=both)
        >>> view.direction, view.visible
        ((0.0, -1.0, 0.0), 1.0)

    Notes:
        The default directions are 73 unit vectors about 18 degrees apart, in rings from level to
        72 degrees below it, as `up` defines level. Three-quarter views from above come first, so
        they win ties. None is parallel to `up`, so a host's look-at function turns the camera as
        `fit_points` assumed.

        A point is hidden if a triangle meets the line to it from the camera. The camera's own
        position does not count. Nor does the last 2**-16 of the line (times `fov`, if that is
        below 1), which is far less than a pixel. This matters if the subject is an obstacle too:

        - A vertex is not hidden by the faces that meet there, unless one is exactly edge-on and
          leads toward the camera.
        - A point computed on a face, such as its centre, is seen. Rounding puts about half of
          these just behind the face, where `MeshIndex.line_of_sight` would call them hidden.
        - The centre of a bent quad can lie too deep to be seen, as can a float32 centre that is
          many object sizes from the origin. Average each triangle's corners in doubles instead.

        Each point counts once, so a finely divided part outweighs a plain one. To weigh by area,
        pass points that are spread evenly over the surface. A few thousand are enough, if the
        outermost are among them. The time grows with the number of points times directions.

        For a shifted lens, pass the chosen direction to `fit_points`. That moves the camera, so it
        may see other points. Where a line of sight grazes an edge, the choice of view may differ
        between platforms.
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
