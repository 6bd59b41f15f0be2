from types import GenericAlias
from typing import Any, ClassVar, Final, Generic, Literal, TypeVar, final, type_check_only

from segfast._calls.codes import Contact
from segfast._input.hints import P_co, Pair, Triple

class Record:
    __match_args__: ClassVar[tuple[str, ...]]
    __dataclass_fields__: ClassVar[dict[str, Any]]
    def __init__(self, *values: Any, **named: Any) -> None: ...
    def __class_getitem__(cls, point: Any) -> GenericAlias: ...
    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> Any: ...
    def _asdict(self) -> dict[str, Any]: ...

@final
class Intersection(Record):
    __match_args__ = ("kind", "point", "end", "t", "u")
    @property
    def kind(self) -> Contact: ...
    @property
    def point(self) -> Pair | None: ...
    @property
    def end(self) -> Pair | None: ...
    @property
    def t(self) -> float | None: ...
    @property
    def u(self) -> float | None: ...
    def __bool__(self) -> bool: ...

_End_co = TypeVar("_End_co", bound=Pair | None, covariant=True)

# `intersection` is said to return one of these two, so that a test of its truth or for one `kind`
# tells a type checker whether the fields are None.
@type_check_only
class Meeting(Intersection, Generic[_End_co]):  # type: ignore[misc]
    @property
    def kind(self) -> Literal[Contact.CROSS, Contact.TOUCH, Contact.OVERLAP]: ...
    @property
    def point(self) -> Pair: ...
    @property
    def end(self) -> _End_co: ...
    @property
    def t(self) -> float: ...
    @property
    def u(self) -> float: ...
    def __bool__(self) -> Literal[True]: ...

@type_check_only
class Miss(Intersection):  # type: ignore[misc]
    @property
    def kind(self) -> Literal[Contact.MISS, Contact.PARALLEL, Contact.COLLINEAR]: ...
    @property
    def point(self) -> None: ...
    @property
    def end(self) -> None: ...
    @property
    def t(self) -> None: ...
    @property
    def u(self) -> None: ...
    def __bool__(self) -> Literal[False]: ...

@final
class Closest(Record, Generic[P_co]):
    __match_args__ = ("point", "t", "distance")
    @property
    def point(self) -> P_co: ...
    t: Final[float]
    distance: Final[float]

@final
class Approach(Record, Generic[P_co]):
    __match_args__ = ("point_a", "point_b", "t", "u", "distance")
    @property
    def point_a(self) -> P_co: ...
    @property
    def point_b(self) -> P_co: ...
    t: Final[float]
    u: Final[float]
    distance: Final[float]

@final
class PlaneHit(Record):
    __match_args__ = ("t", "point")
    t: Final[float]
    point: Final[Triple]

@final
class Hit(Record, Generic[P_co]):
    __match_args__ = ("index", "t", "u", "point", "normal")
    index: Final[int]
    t: Final[float]
    u: Final[float]
    @property
    def point(self) -> P_co: ...
    @property
    def normal(self) -> P_co: ...

@final
class Nearest(Record, Generic[P_co]):
    __match_args__ = ("index", "point", "t", "distance")
    index: Final[int]
    @property
    def point(self) -> P_co: ...
    t: Final[float]
    distance: Final[float]

@final
class Move(Record):
    __match_args__ = ("position", "motion", "index", "normal")
    position: Final[Pair]
    motion: Final[Pair]
    index: Final[int]
    normal: Final[Pair | None]

@final
class TriangleHit(Record):
    __match_args__ = ("t", "u", "v", "point")
    t: Final[float]
    u: Final[float]
    v: Final[float]
    point: Final[Triple]

@final
class MeshHit(Record):
    __match_args__ = ("index", "t", "u", "v", "point", "normal")
    index: Final[int]
    t: Final[float]
    u: Final[float]
    v: Final[float]
    point: Final[Triple]
    normal: Final[Triple]

@final
class MeshNearest(Record):
    __match_args__ = ("index", "point", "u", "v", "distance")
    index: Final[int]
    point: Final[Triple]
    u: Final[float]
    v: Final[float]
    distance: Final[float]

@final
class BoxHit(Record, Generic[P_co]):
    __match_args__ = ("index", "t", "t_exit", "point", "normal")
    index: Final[int]
    t: Final[float]
    t_exit: Final[float]
    @property
    def point(self) -> P_co: ...
    @property
    def normal(self) -> P_co: ...

def enumeration(name: str) -> type: ...
