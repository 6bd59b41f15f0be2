"""The one reader of a polygon's form: `rings_of` takes any polygon apart into its rings.

A polygon is a ring or a list of rings, a room, a region, a geometry or a rectangle. A ring is a
list or an array of points, a line geometry or a rectangle. The points stay *unread*, as the caller
gave them, for `read_paths` or `read_point` to check. This needs no NumPy.
"""

from __future__ import annotations

from itertools import pairwise

from segfast._input.geometries import is_geometry, rings_in, unwrap
from segfast._input.items import UNORDERED, as_list

TYPE_CHECKING = False  # a single call should not wait for `typing`
if TYPE_CHECKING:
    from typing import Any

_FEWEST_WALLS = 3  # that can enclose anything


def is_rectangle(value: Any) -> bool:
    """Whether it is like a pygame.Rect, whose four items are not a point and not a segment."""
    return hasattr(value, "width") and not hasattr(value, "__array__")


def corners_of(rectangle: Any, name: str) -> list[Any]:
    """A rectangle's ring, which starts at the top left and goes next to the top right."""
    sides = [getattr(rectangle, side, None) for side in ("left", "top", "right", "bottom")]
    if any(side is None or callable(side) for side in sides):
        raise TypeError(f"{name} is a rectangle of an unknown sort; pass its four corners")
    left, top, right, bottom = sides
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def _is_point_array(value: Any) -> bool:
    """Whether it has two axes or has `.coords`, so that all its points can be read at once."""
    if hasattr(value, "ndim"):
        return bool(value.ndim == 2)
    return hasattr(type(value), "coords") and not hasattr(type(value), "x")


def is_shape(value: Any, name: str) -> bool:
    """Whether it is a geometry other than a Point."""
    return is_geometry(value) and unwrap(value, name)[0] != "Point"


def is_room(value: Any) -> bool:
    """Whether it has an outline and holes, and is not a DataFrame with columns of those names."""
    return hasattr(value, "outline") and hasattr(value, "holes") and not hasattr(value, "columns")


def is_region(value: Any) -> bool:
    """Whether it is a Region, whose `polygons` are far quicker to read than its GeoJSON."""
    return hasattr(type(value), "polygons") and hasattr(type(value), "contains_many")


def _is_ring(item: Any, name: str) -> bool:
    """Whether a polygon's first item is a ring. If not, it is a point or a mistake."""
    if type(item) in (tuple, list) and item and type(item[0]) in (float, int):
        return False
    if is_geometry(item):
        return is_shape(item, name)
    if isinstance(item, UNORDERED):
        return False
    if _is_point_array(item) or is_rectangle(item):
        return True
    if not hasattr(item, "__len__"):
        return hasattr(item, "__next__")
    try:
        inner = next(iter(item), ())
    except TypeError:  # an array of no dimensions
        return False
    if is_geometry(inner):
        return True
    if isinstance(inner, UNORDERED) or getattr(inner, "shape", None) == ():
        return bool(getattr(getattr(inner, "dtype", None), "names", None))  # a record is a point
    return hasattr(inner, "__len__") or hasattr(inner, "x")


def rings_of(value: Any, name: str) -> list[Any]:
    """A polygon's rings, each a list of unread points or an array of them."""
    if type(value) is not list and type(value) is not tuple:
        if is_room(value):
            return [value.outline, *value.holes]
        if is_region(value):
            return [ring for room in value.polygons for ring in (room.outline, *room.holes)]
        if is_geometry(value):
            return rings_in([value], lambda _: name)[0]
        if _is_point_array(value):
            return [value]
        if is_rectangle(value):
            return [corners_of(value, name)]
    items = as_list(value, name, "a ring of points or a list of rings")
    if not (items and _is_ring(items[0], f"{name}[0]")):
        return [items]
    return [_points_of(ring, f"{name} ring {k}") for k, ring in enumerate(items)]


def read_polygon(value: Any, name: str) -> list[Any]:
    """Each ring as a tuple of unread points, or as a (k, 2) array of finite doubles.

    Only a polygon that holds arrays loads NumPy.
    """
    rings = rings_of(value, name)
    if set(map(type, rings)) <= {list}:
        rings = list(map(tuple, rings))
    else:
        from segfast._input.paths import read_paths, starts_of

        names = (ring_name(name, k, len(rings)) for k in range(len(rings)))
        points, sizes = read_paths(rings, names)
        rings = [points[start:stop] for start, stop in pairwise(starts_of(sizes).tolist())]
    refuse_short_rings(name, len(rings), set(map(len, rings)))
    return rings


def _points_of(ring: Any, name: str) -> Any:
    if is_geometry(ring):
        kind, body = unwrap(ring, name)
        if kind not in ("LineString", "LinearRing"):
            hint = "; a list stands for the rings of one polygon" * kind.endswith("Polygon")
            raise TypeError(f"{name} must be a list of points, not {kind}{hint}")
        return next(iter(rings_in([body], lambda _: name)[0]), [])
    if _is_point_array(ring):
        return ring
    return corners_of(ring, name) if is_rectangle(ring) else as_list(ring, name, "a list of points")


def ring_name(name: str, number: int, count: int) -> str:
    return f"{name} ring {number}" if count > 1 else name


def refuse_short_rings(name: str, rings: int, sizes: set[int]) -> None:
    """Catch two mistakes that would pass for rings with nothing inside, and so give no error.

    A list of walls looks like rings of two points, and an OpenCV contour like rings of one.
    """
    if rings >= _FEWEST_WALLS and sizes == {1}:
        raise ValueError(
            f"{name} holds rings of one point each; for a contour of shape (k, 1, 2), as from "
            "OpenCV, pass contour[:, 0]"
        )
    if rings >= _FEWEST_WALLS and sizes == {2}:
        raise ValueError(
            f"{name} holds segments, not rings; level.rooms finds what they enclose, and for the "
            "walls of tiles, Region.from_grid gives the solid"
        )
