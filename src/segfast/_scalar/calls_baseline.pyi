from typing import Any, Literal, Protocol, TypeAlias

from segfast._scalar.codes import Location
from segfast._scalar.records import Approach, Closest, Intersection, PlaneHit, TriangleHit

class _Indexed(Protocol):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> Any: ...

class _Named(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...

Point: TypeAlias = _Indexed | _Named
Shape: TypeAlias = Literal["segment", "ray", "line"]

def orient(a: Point, b: Point, c: Point) -> int: ...
def classify_point(p: Point, a: Point, b: Point, *, tol: float = 0.0) -> Location: ...
def on_segment(p: Point, a: Point, b: Point, *, tol: float = 0.0) -> bool: ...
def factors(a: Point, b: Point, c: Point, d: Point) -> tuple[float, float, float]: ...
def intersects(
    a: Point, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> bool: ...
def intersection_point(
    a: Point, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> tuple[float, float] | None: ...
def intersection(
    a: Point, b: Point, c: Point, d: Point, *, first: Shape = "segment", second: Shape = "segment"
) -> Intersection: ...
def closest_point(p: Point, a: Point, b: Point, *, kind: Shape = "segment") -> Closest: ...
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
