from typing import Any, ClassVar, Final, final

from segfast._scalar.codes import Contact

class Record:
    __match_args__: ClassVar[tuple[str, ...]]
    def __init__(self, *values: Any, **named: Any) -> None: ...

@final
class Intersection(Record):
    __match_args__ = ("kind", "point", "end", "t", "u")
    kind: Final[Contact]
    point: Final[tuple[float, float] | None]
    end: Final[tuple[float, float] | None]
    t: Final[float | None]
    u: Final[float | None]
    def __bool__(self) -> bool: ...

@final
class Closest(Record):
    __match_args__ = ("point", "t", "distance")
    point: Final[tuple[float, ...]]
    t: Final[float]
    distance: Final[float]

@final
class Approach(Record):
    __match_args__ = ("point_a", "point_b", "t", "u", "distance")
    point_a: Final[tuple[float, ...]]
    point_b: Final[tuple[float, ...]]
    t: Final[float]
    u: Final[float]
    distance: Final[float]

@final
class PlaneHit(Record):
    __match_args__ = ("t", "point")
    t: Final[float]
    point: Final[tuple[float, float, float]]

@final
class Hit(Record):
    __match_args__ = ("index", "t", "u", "point", "normal")
    index: Final[int]
    t: Final[float]
    u: Final[float]
    point: Final[tuple[float, ...]]
    normal: Final[tuple[float, ...]]

@final
class Nearest(Record):
    __match_args__ = ("index", "point", "t", "distance")
    index: Final[int]
    point: Final[tuple[float, ...]]
    t: Final[float]
    distance: Final[float]

@final
class Move(Record):
    __match_args__ = ("position", "motion", "index", "normal")
    position: Final[tuple[float, float]]
    motion: Final[tuple[float, float]]
    index: Final[int]
    normal: Final[tuple[float, float] | None]

@final
class TriangleHit(Record):
    __match_args__ = ("t", "u", "v", "point")
    t: Final[float]
    u: Final[float]
    v: Final[float]
    point: Final[tuple[float, float, float]]

@final
class MeshHit(Record):
    __match_args__ = ("index", "t", "u", "v", "point", "normal")
    index: Final[int]
    t: Final[float]
    u: Final[float]
    v: Final[float]
    point: Final[tuple[float, float, float]]
    normal: Final[tuple[float, float, float]]

@final
class MeshNearest(Record):
    __match_args__ = ("index", "point", "u", "v", "distance")
    index: Final[int]
    point: Final[tuple[float, float, float]]
    u: Final[float]
    v: Final[float]
    distance: Final[float]

@final
class BoxHit(Record):
    __match_args__ = ("index", "t", "t_exit", "point", "normal")
    index: Final[int]
    t: Final[float]
    t_exit: Final[float]
    point: Final[tuple[float, ...]]
    normal: Final[tuple[float, ...]]

def enumeration(name: str) -> type: ...
