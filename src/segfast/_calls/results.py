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
    """How two shapes meet. It is falsy without contact, and then all but `kind` are None.

    `t` and `u` locate `point` on the first and the second shape. An overlap runs from `point` to
    `end`, which is None if it is unbounded. For one shared point, `end == point`.
    """

    kind: Contact
    point: Pair | None
    end: Pair | None
    t: float | None
    u: float | None


@final
@record
class Closest(GenericRecord["P_co"]):
    """The closest `point` of a shape, its parameter `t`, and its `distance`."""

    point: P_co
    t: float
    distance: float


@final
@record
class Approach(GenericRecord["P_co"]):
    """The closest points of two shapes, their parameters `t` and `u`, and their `distance`."""

    point_a: P_co
    point_b: P_co
    t: float
    u: float
    distance: float


@final
@record
class PlaneHit(Record):
    """Where a ray meets a plane: at `point`, after `t` lengths of its direction."""

    t: float
    point: Triple


@final
@record
class Hit(GenericRecord["P_co"]):
    """The first wall or edge on a ray. `t` is on the ray and `u` on the item.

    `normal` faces the ray.
    """

    index: int
    t: float
    u: float
    point: P_co
    normal: P_co


@final
@record
class Nearest(GenericRecord["P_co"]):
    """The nearest segment, its closest `point`, that point's parameter `t`, and its `distance`."""

    index: int
    point: P_co
    t: float
    distance: float


@final
@record
class Move(GenericRecord["P_co"]):
    """Where a body ends its step, and its `motion` as the walls have clipped or reflected it.

    `index` and `normal` are those of the last wall that it touched, or -1 and None.
    """

    position: P_co
    motion: P_co
    index: int
    normal: P_co | None


@final
@record
class Step(Record):
    """The next `point` for a body to head for, and the `distance` of its whole way to the goal."""

    point: Pair
    distance: float


@final
@record
class TriangleHit(Record):
    """Where a ray meets a triangle: at `point` = a + u (b - a) + v (c - a), which is at `t`."""

    t: float
    u: float
    v: float
    point: Triple


@final
@record
class MeshHit(Record):
    """The first triangle on a ray or a sweep, as in a TriangleHit. The unit `normal` faces it."""

    index: int
    t: float
    u: float
    v: float
    point: Triple
    normal: Triple


@final
@record
class MeshNearest(Record):
    """The nearest triangle, its closest `point` = a + u (b - a) + v (c - a), and its `distance`."""

    index: int
    point: Triple
    u: float
    v: float
    distance: float


@final
@record
class BoxHit(GenericRecord["P_co"]):
    """The first box on a ray, entered at `t` and `point`, by the face with this `normal`."""

    index: int
    t: float
    t_exit: float
    point: P_co
    normal: P_co


@final
@record
class BoxNearest(GenericRecord["P_co"]):
    """The nearest box, its closest `point`, and that point's `distance`, which is 0 inside it."""

    index: int
    point: P_co
    distance: float
