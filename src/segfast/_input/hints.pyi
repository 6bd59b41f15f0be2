"""The types of points, as arguments and as results.

Only type checkers read this file, so import from it under `if TYPE_CHECKING:`.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol, SupportsFloat, SupportsIndex, TypeAlias

from typing_extensions import Buffer, TypeVar

Pair: TypeAlias = tuple[float, float]
Triple: TypeAlias = tuple[float, float, float]
# A result whose dimension the types do not show. With `float` it would fit neither of the above.
Coordinates: TypeAlias = tuple[Any, ...]
# The points of a record that may be 2D or 3D.
P_co = TypeVar("P_co", bound=tuple[float, ...], default=Coordinates, covariant=True)

_Number: TypeAlias = SupportsFloat | SupportsIndex
_Item_co = TypeVar("_Item_co", covariant=True)

class _Indexed(Protocol[_Item_co]):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> _Item_co: ...

class _Named(Protocol):
    @property
    def x(self) -> _Number: ...
    @property
    def y(self) -> _Number: ...

class _HasArray(Protocol):
    def __array__(self) -> object: ...

class _HasArrayInterface(Protocol):
    @property
    def __array_interface__(self) -> object: ...

class _HasCoords(Protocol):
    @property
    def coords(self) -> object: ...

class _HasGeoInterface(Protocol):
    @property
    def __geo_interface__(self) -> object: ...

class _HasSegments(Protocol):
    @property
    def segments(self) -> _HasArray: ...

Geometry: TypeAlias = _HasGeoInterface | Mapping[str, object]
Point: TypeAlias = _Indexed[_Number] | _Named | Geometry
# An array, or lists to any depth. Their items are left open, since mypy takes a list of rows
# with ints and rows with floats for a list of objects.
Rows: TypeAlias = _Indexed[object] | _HasArray | _HasArrayInterface | Buffer
Points: TypeAlias = Point | Rows | _HasCoords  # one or many, as a batch broadcasts them
PointSet: TypeAlias = Iterable[Point] | Rows | _HasCoords | Geometry
Walls: TypeAlias = Rows | Geometry | _HasSegments
Shapes: TypeAlias = Iterable[object] | Geometry  # polylines or polygons
# The last item of three is a 4 x 4 matrix.
Meshes: TypeAlias = Iterable[tuple[Points, Rows] | tuple[Points, Rows, Rows | None]]
