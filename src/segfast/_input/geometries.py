"""Take geometries apart: Shapely's, GeoJSON mappings, and whatever has a `__geo_interface__`.

Points come back unread, for the usual readers to check, and keep their z. Nothing here imports
Shapely, and only a Shapely geometry brings in NumPy.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Mapping

from segfast._input.items import UNORDERED, as_list, is_result, refuse_result

TYPE_CHECKING = False  # a single call should not wait for `typing`
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    # A run of points: the number of the geometry that it belongs to, its kind, and the points.
    # The kind is "Point", "LineString", or "Polygon" for one ring of a polygon.
    Path = tuple[int, str, Any]

_SIMPLE = ("Point", "LineString", "LinearRing", "Polygon")
_MULTIPLE = ("MultiPoint", "MultiLineString", "MultiPolygon")
_COLLECTIONS = {"GeometryCollection": "geometries", "FeatureCollection": "features"}
_TYPES = (*_SIMPLE, *_MULTIPLE, *_COLLECTIONS, "Feature")
_NOTHING = {"type": "GeometryCollection", "geometries": ()}  # what a Feature's null stands for
_DEEPEST = 16  # collections within collections: more than any file has, and safe on a small stack


def is_geometry(value: Any) -> bool:
    """Whether it is one geometry. A column of them, such as a GeoSeries, counts as a list."""
    kind = type(value)
    if kind is tuple or kind is list or kind.__module__ == "numpy":
        return False
    if getattr(value, "ndim", None) == 1:
        return False
    # The class is asked first, since a property would convert every coordinate.
    if hasattr(kind, "__geo_interface__") or hasattr(value, "__geo_interface__"):
        return True
    return isinstance(value, Mapping) and isinstance(value.get("type"), str)


def is_column(value: Any) -> bool:
    """Whether it is a list, an array or the like, and starts with a geometry."""
    if not (hasattr(value, "__len__") and hasattr(value, "__iter__")):
        return False
    if getattr(value, "ndim", 1) != 1 or isinstance(value, UNORDERED) or is_result(value):
        return False
    return is_geometry(next(iter(value), None))


def _shapely_reader(values: list[Any]) -> ModuleType | None:
    """The module `shapely_arrays` if all the values are Shapely's, and otherwise None."""
    base = getattr(sys.modules.get("shapely"), "Geometry", None)  # loaded, if any value is its own
    if base is None or not values or not isinstance(values[0], base):
        return None
    if not all(issubclass(kind, base) for kind in set(map(type, values))):
        return None
    from segfast._input import shapely_arrays

    return shapely_arrays


def _field(body: Any, key: str, name: str) -> Any:
    if key not in body:
        raise ValueError(f'{name} is a {body["type"]} without "{key}"')
    return body[key]


def _list_in(body: Any, key: str, name: str) -> list[Any]:
    return as_list(_field(body, key, name), f'the "{key}" of {name}', "a list")


def unwrap(value: Any, name: str) -> tuple[str, Any]:
    """Its type, and itself as a Shapely geometry or a mapping. A Feature gives its geometry."""
    for _ in range(_DEEPEST):
        if _shapely_reader([value]):
            return value.geom_type, value
        if getattr(value, "ndim", 0) == 2 and hasattr(type(value), "geometry"):
            # A GeoDataFrame, whose own mapping is slow to make and gives a measure (m) as a z.
            column = [_NOTHING if each is None else each for each in value.geometry]
            return "FeatureCollection", {"type": "FeatureCollection", "features": column}
        body = getattr(value, "__geo_interface__", value)
        if not isinstance(body, Mapping):
            raise TypeError(f"{name} must be a geometry, not {type(body).__name__}")
        kind = body.get("type")
        if not isinstance(kind, str) or kind not in _TYPES:
            raise TypeError(f'{name} must have a GeoJSON "type", such as "Polygon", not {kind!r}')
        if kind != "Feature":
            return kind, body
        geometry = _field(body, "geometry", name)
        value = _NOTHING if geometry is None else geometry
    raise ValueError(f"{name} has features more than {_DEEPEST} deep")


def members_of(value: Any, name: str) -> list[Any]:
    """The geometries of a collection, the parts of a Multi…, or else the geometry alone."""
    kind, body = unwrap(value, name)
    if kind in _SIMPLE:
        return [body]
    if reader := _shapely_reader([body]):
        return list(reader.parts_of(body))
    if kind in _COLLECTIONS:
        return _list_in(body, _COLLECTIONS[kind], name)
    kind = kind.removeprefix("Multi")
    return [{"type": kind, "coordinates": part} for part in _list_in(body, "coordinates", name)]


def paths_of(values: list[Any], name_of: Callable[[int], str], *, flat: bool = True) -> list[Path]:
    """The points, lines and rings of some geometries, in the order that GeoJSON lists them.

    Empty ones are left out. If they must be `flat`, a z is an error. `name_of(k)` names value k.
    """
    paths = _gather(values, name_of, 0)
    for owner, _, points in paths if flat else ():
        width = points.shape[1] if hasattr(points, "shape") else _length(points[0])
        if width == 3:
            raise ValueError(
                f"{name_of(owner)} has z coordinates, but this call needs 2D points; for the view "
                "from above, drop them first, as shapely.force_2d does"
            )
    return paths


def _length(point: Any) -> int:
    return len(point) if isinstance(point, (tuple, list)) else 0


def _gather(values: list[Any], name_of: Callable[[int], str], depth: int) -> list[Path]:
    if reader := _shapely_reader(values):
        return list(reader.paths_of(values))
    return [
        (owner, kind, points)
        for owner, value in enumerate(values)
        for kind, points in _paths_in(value, name_of(owner), depth)
        if len(points)
    ]


def _paths_in(value: Any, name: str, depth: int) -> list[tuple[str, Any]]:
    kind, body = unwrap(value, name)
    if depth > _DEEPEST:
        raise ValueError(f"{name} has collections more than {_DEEPEST} deep")
    if kind in _COLLECTIONS or _shapely_reader([body]):
        members = members_of(body, name)
        return [path[1:] for path in _gather(members, lambda k: f"{name}[{k}]", depth + 1)]
    coordinates = _list_in(body, "coordinates", name)
    if kind in ("Point", "MultiPoint"):
        points = [coordinates] if kind == "Point" and coordinates else coordinates
        return [("Point", points)]
    if kind == "MultiPolygon":
        coordinates = [r for part in coordinates for r in as_list(part, name, "lists of rings")]
    lines = [coordinates] if kind in _SIMPLE and kind != "Polygon" else coordinates
    kind = "Polygon" if kind.endswith(("Polygon", "Ring")) else "LineString"
    return [(kind, as_list(line, name, "made of lists of points")) for line in lines]


def rings_in(values: list[Any], name_of: Callable[[int], str]) -> list[list[Any]]:
    """The rings of each geometry as one polygon, in which a line counts as a ring."""
    reader = _shapely_reader(values)
    if not reader or reader.has_collections(values):
        values = [_only_member(value, name_of(owner)) for owner, value in enumerate(values)]
    polygons: list[list[Any]] = [[] for _ in values]
    paths = paths_of(values, name_of)
    for owner, kind, points in paths:
        if kind == "Point":
            raise TypeError(f"{name_of(owner)} must be a polygon, but holds a Point")
        polygons[owner].append(points)
    for owner, kind, points in paths:
        if kind == "LineString" and len(polygons[owner]) > 1:
            _require_closed(points, name_of(owner))
    return polygons


def _require_closed(line: Any, name: str) -> None:
    """Several open lines are likely the parts of one ring, and closing each would be wrong."""
    if as_list(line[0], name, "made of points") != as_list(line[-1], name, "made of points"):
        raise ValueError(
            f"{name} holds open lines or segments, not rings; level.rooms finds what they enclose, "
            "and for the walls of tiles, Region.from_grid gives the solid"
        )


def _only_member(value: Any, name: str) -> Any:
    """Unwrap collections of one member, and refuse larger ones.

    Their members may overlap, and the even-odd rule would make a hole there.
    """
    for _ in range(_DEEPEST):
        kind, body = unwrap(value, name)
        if kind not in _COLLECTIONS or not (members := members_of(body, name)):
            return body
        if len(members) > 1:
            raise TypeError(
                f"{name} must be one polygon, not a {kind} of {len(members)} geometries, which may "
                "overlap; pass one of them, or their union"
            )
        value = members[0]
    raise ValueError(f"{name} has collections more than {_DEEPEST} deep")


def coordinates_in(value: Any, name: str) -> list[Any] | None:
    """The coordinates of a Point, with none for an empty one. Anything else gives None."""
    if not is_geometry(value):
        return None
    kind, body = unwrap(value, name)
    if kind != "Point":
        return None
    if reader := _shapely_reader([body]):
        return list(reader.coordinates_of(body).flat)
    return _list_in(body, "coordinates", name)


def points_in(value: Any, name: str) -> Any:
    """One point for a Point, and a row for each point of a line or of a collection of Points.

    An empty Point is NaN, so that the rows after it keep their numbers.
    """
    kind, body = unwrap(value, name)
    if kind == "Point":
        return coordinates_in(body, name) or [math.nan, math.nan]
    if reader := _shapely_reader([body]):
        if (table := reader.points_in(body)) is not None:
            return table
    elif kind in ("LineString", "LinearRing", "MultiPoint"):
        return _list_in(body, "coordinates", name)
    if kind not in _COLLECTIONS:
        raise TypeError(
            f"{name} must be points, not a {kind}; for its vertices, pass them as an array, as "
            "shapely.get_coordinates gives them"
        )
    rows = [_row_of(member, f"{name}[{k}]") for k, member in enumerate(members_of(body, name))]
    missing = [math.nan] * max([2, *map(len, rows)])
    return [row or missing for row in rows]


def _row_of(member: Any, name: str) -> list[Any]:
    kind, body = unwrap(member, name)
    if kind != "Point" and body is not _NOTHING:
        raise TypeError(f"{name} must be a Point, to have one row in the result, not a {kind}")
    return coordinates_in(body, name) or []


def stack_points(values: Any) -> Any:
    """A list of Shapely Points as one array, which is far quicker. Any other stays as it is."""
    reader = _shapely_reader(values)
    table = reader.stack_points(values) if reader else None
    return values if table is None else table


def vertices_of(value: Any, name: str) -> Any:
    """Every vertex of a geometry or of a list of them. Anything else stays as it is."""
    if is_geometry(value):
        paths = paths_of([value], lambda _: name, flat=False)
    elif is_column(value) and all(map(is_geometry, value)):
        paths = paths_of(list(value), lambda k: f"{name}[{k}]", flat=False)
    else:
        refuse_result(value, name)
        return value
    return [point for _, _, points in paths for point in points]
