"""Drawing a level."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from segfast._input.arrays import Array, as_finite, as_numbers, as_points, np
from segfast._input.errors import can_read
from segfast._input.geometries import is_geometry
from segfast._input.items import as_list
from segfast._input.points import as_point
from segfast._input.polygons import as_ring
from segfast._input.segments import as_segments
from segfast._level.report import Report
from segfast._svg.picture import picture
from segfast._svg.shapes import Room

if TYPE_CHECKING:
    from segfast._input.hints import Point, PointSet, Rows, Walls

T = TypeVar("T")


class _Region(Protocol):
    @property
    def polygons(self) -> Iterable[Room]: ...


class _Triangulation(Protocol):
    @property
    def vertices(self) -> Array: ...
    @property
    def triangles(self) -> Array: ...


class _Path(Protocol):
    @property
    def points(self) -> Array: ...


if TYPE_CHECKING:
    _Paths = _Path | PointSet | Iterable[_Path | PointSet | None] | None


def to_svg(
    segments: Walls | _Triangulation = (),
    *,
    report: Report | None = None,
    polygon: PointSet | None = None,
    y_down: bool = False,
    rooms: Iterable[Room] | None = None,
    labels: Mapping[str, Point] | None = None,
    view: Rows | None = None,
    regions: _Region | Iterable[_Region] | Mapping[str, _Region] | None = None,
    triangles: _Triangulation | None = None,
    paths: _Paths | Mapping[str, _Paths] = None,
) -> str:
    """Draw a level as an SVG picture, with its faults, rooms, light, regions and paths.

    Args:
        segments: The walls. A `Region` here is also filled, unless `regions` is given. A
            `Triangulation` may be passed here too.
        report: A `level.Report`, whose findings are marked and counted in a legend. The walls
            at fault are coloured. They are taken from the report, so it can be drawn over the
            mended level.
        polygon: A (k, 2) polygon to draw as light, such as `SegmentIndex.visibility` gives.
        y_down: Whether y points down, as on a screen. Otherwise it points up.
        rooms: A `level.Rooms` or a list of its rooms, to fill in colours that tell neighbours
            apart. They are numbered by their place in the list.
        labels: A dict of names and points.
        view: The box to show, as `(low, high)` or `(x0, y0, x1, y1)`, at any magnification. By
            default the picture fits everything.
        regions: One `Region`, a list or a dict. Each is filled round its holes.
        triangles: A `Triangulation`, to draw in thin lines.
        paths: One path, a list or a dict. A path is a `Path` or (k, 2) points, and is drawn
            from a ring at its start to a dot at its end. None draws nothing.

    Returns:
        The text of the SVG file. Browsers, CairoSVG and Qt's SVG renderer can draw it.

    Example:
        >>> from segfast import level
        >>> walls = [(0, 0, 8, 0), (2, -1, 2, 3)]
        >>> picture = level.to_svg(walls, report=level.check(walls), labels={"start": (5, 2)})
        >>> "crossing: 1" in picture
        True

    Notes:
        A crossing is marked by a red circle, a T-junction by a blue triangle, an overlap by a
        violet square, a zero-length wall by a green diamond, and a gap by a yellow star. With a
        `view`, the legend counts the findings in view out of all of them, as in "1/12".

        Each region or path gets the next of eight colours, and a dict's keys go in a legend. A
        region and a path with the same key share a colour, as do paths listed under one key.

        A picture is 800 pixels wide, or up to 1,600 when its walls are short. With many findings,
        the marks shrink. With still more, nearby marks of one kind become a single mark that lists
        them on hover, and marks are drawn under the walls. Past 1,000 findings, the walls at fault
        are not coloured.
    """
    if triangles is None and _has(segments, "vertices", "triangles"):
        segments, triangles = (), segments  # type: ignore[assignment]
    if regions is None and _is_region(segments):
        regions = [segments]  # type: ignore[list-item]
    walls = as_segments(segments, "segments")
    if report is not None and not isinstance(report, Report):
        raise TypeError(f"report must be a Report from level.check, not {type(report).__name__}")
    return picture(
        walls,
        rooms=None if rooms is None else _as_rooms(rooms),
        report=report,
        light=None if polygon is None else as_ring(polygon, "polygon"),
        regions=_as_groups(regions, "regions", _is_region, _as_polygons),
        triangles=None if triangles is None else _as_triangles(triangles),
        paths=_as_groups(paths, "paths", _is_path, _as_paths),
        labels=() if labels is None else _as_labels(labels),
        view=None if view is None else _as_view(view),
        y_down=y_down,
    )


class _Room(NamedTuple):
    outline: Array
    holes: list[Array]
    area: float


def _as_rooms(rooms: Any) -> list[_Room]:
    given: list[Any] = list(rooms) if isinstance(rooms, Iterable) else [None]
    if not all(hasattr(room, field) for room in given for field in _Room._fields):
        raise TypeError("rooms must be what level.rooms gives, or a list of its rooms")
    return [
        _Room(
            as_points(room.outline, f"the outline of rooms[{number}]", 2),
            [as_points(hole, f"a hole of rooms[{number}]", 2) for hole in room.holes],
            room.area,
        )
        for number, room in enumerate(given)
    ]


def _has(value: Any, *fields: str) -> bool:
    """Asked of the type, since a table has an attribute for each of its columns."""
    return all(hasattr(type(value), field) for field in fields)


def _as_groups(
    value: Any, name: str, is_one: Callable[[Any], bool], read: Callable[[Any, str], list[T]]
) -> list[list[T]] | dict[str, list[T]]:
    """One thing, a list of them or a dict, as the groups that each get a colour."""
    if value is None:
        return []
    if is_one(value):
        return [read(value, name)]
    if isinstance(value, Mapping):
        return {str(key): read(item, f"{name}[{key!r}]") for key, item in value.items()}
    items = as_list(value, name, f"one of the {name}, or a list or a dict of them")
    return [read(item, f"{name}[{number}]") for number, item in enumerate(items)]


def _is_region(value: Any) -> bool:
    return _has(value, "polygons", "segments")


def _as_polygons(region: Any, name: str) -> list[Room]:
    if not _is_region(region):
        raise TypeError(f"{name} must be a Region, not {type(region).__name__}")
    return list(region.polygons)


def _as_triangles(value: Any) -> Array:
    """The (n, 3, 2) corners."""
    if not _has(value, "vertices", "triangles"):
        raise TypeError(f"triangles must be from Region.triangulate, not {type(value).__name__}")
    return np.asarray(as_points(value.vertices, "the vertices of triangles", 2)[value.triangles])


def _is_path(value: Any) -> bool:
    """Whether it is one path and not a list of them. A faulty one counts, to be named as one."""
    if _has(value, "points") or is_geometry(value):
        return True
    if isinstance(value, (list, tuple)):
        return bool(value) and _is_point(value[0])
    return getattr(value, "ndim", 0) == 2


def _is_point(value: Any) -> bool:
    if isinstance(value, (list, tuple, np.ndarray)):
        return len(value) > 0 and isinstance(value[0], Real)
    return can_read(as_point, value, 2)


def _as_paths(value: Any, name: str) -> list[Array]:
    """The points of a path, or of each in a list. None and empty ones are left out."""
    is_list = isinstance(value, (list, tuple)) and not _is_path(value)
    named = {f"{name}[{k}]": one for k, one in enumerate(value)} if is_list else {name: value}
    paths = [
        as_points(one.points if _has(one, "points") else one, where, 2)
        for where, one in named.items()
        if one is not None
    ]
    return [points for points in paths if len(points)]


def _as_labels(labels: Any) -> list[tuple[str, Array]]:
    if not isinstance(labels, Mapping):
        raise TypeError(f"labels must be a dict of names and points, not {type(labels).__name__}")
    return [(str(k), np.array(as_point(at, f"labels[{k!r}]", 2))) for k, at in labels.items()]


def _as_view(view: Any) -> Array:
    if hasattr(view, "width"):  # its four numbers may be a corner and a size
        raise TypeError("view must be two corners, not a rectangle: pass (topleft, bottomright)")
    numbers = as_numbers(view, "view")
    if numbers.shape not in ((2, 2), (4,)):
        raise ValueError(f"view must be two corners or four numbers, not of shape {numbers.shape}")
    corners = as_finite(numbers, "view").reshape(2, 2)
    if (corners[0] > corners[1]).any():
        raise ValueError(f"view must be the low corner and then the high, not {corners.tolist()}")
    return corners
