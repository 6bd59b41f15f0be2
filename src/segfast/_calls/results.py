"""The records that the single calls and the index queries return, each declared once.

Type checkers read these classes as frozen dataclasses. At run time `@record` replaces each by a
compiled type that holds a copy of a formula's answer struct, so the fields must be in the order of
that struct. records.pyx lists the annotations that a field may have. A record that derives from
`GenericRecord["P_co"]` has points that may be 2D or 3D, and type checkers are told which.

`segfast` exports every class here, and `__all__` says so to type checkers. The module loads when
the first of them is needed.
"""

from __future__ import annotations

from segfast._calls.records import GenericRecord, Record, record

__all__ = [
    "Approach",
    "BoxHit",
    "BoxNearest",
    "Closest",
    "Hit",
    "Intersection",
    "MeshHit",
    "MeshNearest",
    "Move",
    "Nearest",
    "PlaneHit",
    "Step",
    "TriangleHit",
]

TYPE_CHECKING = False  # importing `typing` would cost more than all of segfast

if TYPE_CHECKING:
    from typing import final

    from segfast._calls.codes import Contact
    from segfast._input.hints import P_co, Pair, Triple
else:

    def final(cls: type) -> type:
        return cls


@final
@record
class Intersection(Record):
    """How two shapes meet, as `intersection` finds it.

    If they do not meet, the record is falsy and every field but `kind` is None.

    Attributes:
        kind: A `Contact`, which says how they meet or miss.
        point: The shared point. For an overlap, where it starts, going from `a` to `b`.
        end: Where an overlap ends. If only one point is shared, it equals `point`.
        t: Where `point` is on the first shape: 0 at `a` and 1 at `b`.
        u: Where `point` is on the second shape: 0 at `c` and 1 at `d`.

    Notes:
        Rays and lines can overlap without limit. Then `end` is None and `point` is the only end
        that the overlap has, or `a` for two equal lines.
    """

    kind: Contact
    point: Pair | None
    end: Pair | None
    t: float | None
    u: float | None


@final
@record
class Closest(GenericRecord["P_co"]):
    """The nearest point of a shape, as `closest_point` finds it.

    Attributes:
        point: The point on the shape.
        t: Where it is on the shape: 0 at `a` and 1 at `b`.
        distance: How far it is from the given point.
    """

    point: P_co
    t: float
    distance: float


@final
@record
class Approach(GenericRecord["P_co"]):
    """Where two shapes come closest, as `closest_approach` finds it.

    Attributes:
        point_a: The point on the first shape.
        point_b: The point on the second shape.
        t: Where `point_a` is on the first shape: 0 at `a` and 1 at `b`.
        u: Where `point_b` is on the second shape: 0 at `c` and 1 at `d`.
        distance: The distance between the shapes.
    """

    point_a: P_co
    point_b: P_co
    t: float
    u: float
    distance: float


@final
@record
class PlaneHit(Record):
    """Where a ray meets a plane, as `raycast_plane` finds it.

    Attributes:
        t: How far the ray went, in lengths of its direction.
        point: Where it meets the plane.
    """

    t: float
    point: Triple


@final
@record
class Hit(GenericRecord["P_co"]):
    """The first wall or edge that a ray or a moving circle hits.

    `SegmentIndex.raycast`, `SegmentIndex.sweep` and `EdgeIndex.raycast` return it.

    Attributes:
        index: The number of the wall or edge.
        t: How far the ray went, in lengths of its direction. For a sweep, the fraction of the
            motion, from 0 to 1.
        u: Where the hit is along the wall or edge: 0 at its first point and 1 at its second.
        point: Where the ray hits, or where the circle touches the wall.
        normal: The unit normal there, which faces the ray. For a sweep, it points from `point`
            to the circle's centre.

    Notes:
        In an `EdgeIndex`, `point` is on the ray, and `u` locates the point of the edge nearest to
        it. The normal points from there to `point`, or back along the ray if they are the same.
    """

    index: int
    t: float
    u: float
    point: P_co
    normal: P_co


@final
@record
class Nearest(GenericRecord["P_co"]):
    """The wall or edge nearest to a point, from `SegmentIndex.nearest` or `EdgeIndex.nearest`.

    Attributes:
        index: The number of the wall or edge.
        point: Its nearest point.
        t: Where that is along it: 0 at its first point and 1 at its second.
        distance: How far that is from the given point. An edge's radius is not counted.
    """

    index: int
    point: P_co
    t: float
    distance: float


@final
@record
class Move(GenericRecord["P_co"]):
    """Where a body ends its step.

    `SegmentIndex.slide`, `SegmentIndex.bounce` and `MeshIndex.slide` return it.

    Attributes:
        position: The body's new centre.
        motion: The given motion, as the walls have clipped or reflected it. Divide it by the
            frame's length to get the new velocity. It is not the distance that the body moved.
        index: The number of the last wall or triangle that it touched, or -1 if it touched none.
        normal: The unit normal of that contact, which faces the body, or None if it touched none.
    """

    position: P_co
    motion: P_co
    index: int
    normal: P_co | None


@final
@record
class Step(Record):
    """Where a body should go next on its way to a goal, from `Field.step`.

    Attributes:
        point: The point to head for. At the goal, it is the goal.
        distance: The length of the whole way that is left, not just of the way to `point`.
    """

    point: Pair
    distance: float


@final
@record
class TriangleHit(Record):
    """Where a ray meets a triangle, as `raycast_triangle` finds it.

    Attributes:
        t: How far the ray went, in lengths of its direction.
        u: The barycentric weight of corner `b`.
        v: The barycentric weight of corner `c`.
        point: Where it meets the triangle, which is `a + u * (b - a) + v * (c - a)`.
    """

    t: float
    u: float
    v: float
    point: Triple


@final
@record
class MeshHit(Record):
    """The first triangle that is hit, from `MeshIndex.raycast` or `MeshIndex.sweep`.

    Attributes:
        index: The number of the triangle.
        t: How far the ray went, in lengths of its direction. For a sweep, the fraction of the
            motion, from 0 to 1.
        u: The barycentric weight of the triangle's second corner, as in a `TriangleHit`.
        v: The weight of its third corner.
        point: Where the ray hits, or where the body touches the triangle.
        normal: The unit normal there, which faces the ray. For a sweep, it points from `point`
            to the ball's centre or the capsule's axis.
    """

    index: int
    t: float
    u: float
    v: float
    point: Triple
    normal: Triple


@final
@record
class MeshNearest(Record):
    """The triangle nearest to a point, from `MeshIndex.nearest`.

    Attributes:
        index: The number of the triangle.
        point: Its nearest point.
        u: The barycentric weight of the triangle's second corner, as in a `TriangleHit`.
        v: The weight of its third corner.
        distance: How far `point` is from the given point.
    """

    index: int
    point: Triple
    u: float
    v: float
    distance: float


@final
@record
class BoxHit(GenericRecord["P_co"]):
    """The first box that a ray hits, from `BoxIndex.raycast`.

    Attributes:
        index: The number of the box.
        t: Where the ray enters it, in lengths of its direction. It is 0 from inside.
        t_exit: Where the ray leaves it, or `max_t` if that comes first.
        point: The point where the ray enters.
        normal: The outward normal of the face that it enters. If the ray starts in or on the
            box, it is a unit vector back along the ray.
    """

    index: int
    t: float
    t_exit: float
    point: P_co
    normal: P_co


@final
@record
class BoxNearest(GenericRecord["P_co"]):
    """The box nearest to a point, from `BoxIndex.nearest`.

    Attributes:
        index: The number of the box.
        point: Its nearest point. If the given point is inside the box, it is that point.
        distance: How far `point` is from the given point.
    """

    index: int
    point: P_co
    distance: float
