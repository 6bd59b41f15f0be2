from typing import Literal, overload

from segfast._calls.codes import Location
from segfast._calls.hints import Meeting, Miss, Shape
from segfast._calls.results import Approach, Closest, PlaneHit, TriangleHit
from segfast._input.hints import Pair, Point, Triple

def orient(a: Point, b: Point, c: Point) -> int: ...
def classify_point(p: Point, a: Point, b: Point, *, tol: float = 0.0) -> Location: ...
def on_segment(p: Point, a: Point, b: Point, *, tol: float = 0.0) -> bool: ...
def factors(a: Point, b: Point, c: Point, d: Point) -> tuple[float, float, float]: ...
def intersects(
    a: Point, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> bool: ...
def intersection_point(
    a: Point, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> Pair | None: ...
@overload
def intersection(
    a: Point,
    b: Point,
    c: Point,
    d: Point,
    *,
    first: Literal["segment"] = "segment",
    second: Shape = "segment",
) -> Meeting[Pair] | Miss: ...
@overload
def intersection(
    a: Point, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> Meeting[Pair | None] | Miss: ...
@overload
def closest_point(p: Pair, a: Point, b: Point, *, kind: Shape = "segment") -> Closest[Pair]: ...
@overload
def closest_point(p: Triple, a: Point, b: Point, *, kind: Shape = "segment") -> Closest[Triple]: ...
@overload
def closest_point(p: Point, a: Point, b: Point, *, kind: Shape = "segment") -> Closest: ...
@overload
def closest_approach(
    a: Pair, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> Approach[Pair]: ...
@overload
def closest_approach(
    a: Triple, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> Approach[Triple]: ...
@overload
def closest_approach(
    a: Point, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> Approach: ...
def raycast_box(
    origin: Point,
    direction: Point,
    lo: Point,
    hi: Point,
    *,
    max_t: float = ...,
    through: bool = False,
) -> tuple[float, float] | None: ...
def raycast_sphere(
    origin: Point,
    direction: Point,
    center: Point,
    radius: float,
    *,
    max_t: float = ...,
    through: bool = False,
) -> tuple[float, float] | None: ...
def raycast_plane(
    origin: Point,
    direction: Point,
    point: Point,
    normal: Point,
    *,
    max_t: float = ...,
    through: bool = False,
) -> PlaneHit | None: ...
def raycast_triangle(
    origin: Point,
    direction: Point,
    a: Point,
    b: Point,
    c: Point,
    *,
    max_t: float = ...,
    through: bool = False,
) -> TriangleHit | None: ...
def raycast_capsule(
    origin: Point,
    direction: Point,
    a: Point,
    b: Point,
    radius: float,
    *,
    max_t: float = ...,
    through: bool = False,
) -> tuple[float, float] | None: ...
