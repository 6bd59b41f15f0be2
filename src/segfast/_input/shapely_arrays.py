"""Take many Shapely geometries apart at once, by Shapely's own array functions.

Asking each one for its `__geo_interface__` takes ten times as long or more, and would give a
measure, the m of `LINESTRING M`, as a z. Shapely is already loaded when this is called.
"""

from __future__ import annotations

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Shapely's numbers for its types. Those from _MULTIPOINT on have parts.
_POINT, _LINE, _RING, _POLYGON, _MULTIPOINT = range(5)
_COLLECTION = 7
_KINDS = np.array(["Point", "LineString", "LineString", "Polygon"], object)


def _array_of(values: list[Any]) -> NDArray[Any]:
    return np.fromiter(values, object, len(values))


def parts_of(geometry: Any) -> Any:
    return sys.modules["shapely"].get_parts(geometry)


def coordinates_of(geometry: Any) -> Any:
    return sys.modules["shapely"].get_coordinates(geometry, include_z=geometry.has_z)


def has_collections(values: list[Any]) -> bool:
    return bool((sys.modules["shapely"].get_type_id(_array_of(values)) == _COLLECTION).any())


def paths_of(values: list[Any]) -> Any:
    """As `geometries.paths_of`, with each path's points in an array."""
    shapely = sys.modules["shapely"]
    parts, owners = _array_of(values), np.arange(len(values))
    while ((types := shapely.get_type_id(parts)) >= _MULTIPOINT).any():
        parts, whole = shapely.get_parts(parts, return_index=True)
        owners = owners[whole]
    # A polygon without holes has just the points of its ring, and need not be taken apart.
    rings = 1 + shapely.get_num_interior_rings(parts)
    paths, holed = parts.repeat(rings), rings > 1
    if holed.any():
        paths[holed.repeat(rings)] = shapely.get_rings(parts[holed])
    has_z, sizes = shapely.has_z(paths), shapely.get_num_coordinates(paths)
    points = shapely.get_coordinates(paths, include_z=has_z.any())
    columns = owners.repeat(rings), _KINDS[types.repeat(rings)], sizes.cumsum(), sizes, 2 + has_z
    return [
        (owner, kind, points[stop - size : stop, :width])
        for owner, kind, stop, size, width in zip(*(c.tolist() for c in columns), strict=True)
        if size
    ]


def points_in(geometry: Any) -> Any:
    """The points of a line or a MultiPoint, or None for any other geometry."""
    shapely = sys.modules["shapely"]
    kind = shapely.get_type_id(geometry)
    if kind not in (_LINE, _RING, _MULTIPOINT):
        return None
    points = coordinates_of(geometry)
    if kind == _MULTIPOINT and len(points) < shapely.get_num_geometries(geometry):
        return stack_points(list(parts_of(geometry)))  # some are empty
    return points


def stack_points(values: list[Any]) -> Any:
    """A row for each, with NaN for an empty one; or None unless all are Points of one dimension."""
    shapely, points = sys.modules["shapely"], _array_of(values)
    present = ~shapely.is_empty(points)
    has_z = shapely.has_z(points[present])
    if (shapely.get_type_id(points) != _POINT).any() or (has_z.any() and not has_z.all()):
        return None
    table = np.full((len(points), 2 + int(has_z.any())), np.nan)
    table[present] = shapely.get_coordinates(points, include_z=has_z.any())
    return table
