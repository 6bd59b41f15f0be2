"""Drawing a level."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from segfast._input.arrays import Array, as_finite, as_numbers, as_points, np
from segfast._input.points import as_point
from segfast._input.polygons import as_ring
from segfast._input.segments import as_segments
from segfast._level.report import Report
from segfast._svg.picture import Room, picture

if TYPE_CHECKING:
    from segfast._input.hints import Point, PointSet, Rows, Walls


def to_svg(
    segments: Walls,
    *,
    report: Report | None = None,
    polygon: PointSet | None = None,
    y_down: bool = False,
    rooms: Iterable[Room] | None = None,
    labels: Mapping[str, Point] | None = None,
    view: Rows | None = None,
) -> str:
    """Draw the segments, with y up unless `y_down`, and return the text of an SVG picture.

    `report`, from `check`, marks each finding and colours the checked segments at fault; a
    mark shows its details on hover. `polygon`, of shape (k, 2), is drawn as light, `rooms` from
    `level.rooms` in colour, and `labels` as named points. The picture shows the box between the
    low and the high corner in `view`, or else everything; no segments give an empty one.
    """
    walls = as_segments(segments, "segments")
    if report is not None and not isinstance(report, Report):
        raise TypeError(f"report must be a Report from level.check, not {type(report).__name__}")
    return picture(
        walls,
        rooms=None if rooms is None else _as_rooms(rooms),
        report=report,
        light=None if polygon is None else as_ring(polygon, "polygon"),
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
