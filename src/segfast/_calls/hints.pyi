"""Types for the single calls' signatures. Only type checkers read this file."""

from typing import Final, Generic, Literal, TypeAlias, TypeVar

from segfast._calls.codes import Contact
from segfast._calls.results import Intersection
from segfast._input.hints import Pair

Shape: TypeAlias = Literal["segment", "ray", "line"]

_End_co = TypeVar("_End_co", bound=Pair | None, covariant=True)

# `intersection` is said to return one of these two, so that a test of its truth or for one `kind`
# tells a type checker whether the fields are None.
class Meeting(Intersection, Generic[_End_co]):  # type: ignore[misc]
    kind: Final[Literal[Contact.CROSS, Contact.TOUCH, Contact.OVERLAP]]
    point: Final[Pair]
    @property
    def end(self) -> _End_co: ...
    t: Final[float]
    u: Final[float]
    def __bool__(self) -> Literal[True]: ...

class Miss(Intersection):  # type: ignore[misc]
    kind: Final[Literal[Contact.MISS, Contact.PARALLEL, Contact.COLLINEAR]]
    point: Final[None]
    end: Final[None]
    t: Final[None]
    u: Final[None]
    def __bool__(self) -> Literal[False]: ...
