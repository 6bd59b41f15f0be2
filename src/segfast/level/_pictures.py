"""Drawing a level."""

from __future__ import annotations

from segfast._input.arrays import ArrayLike, as_points
from segfast._input.segments import as_segments
from segfast._level.report import Report
from segfast._level.svg import picture
from segfast.index import SegmentIndex

__all__ = ["to_svg"]


def to_svg(
    segments: ArrayLike | SegmentIndex,
    *,
    report: Report | None = None,
    polygon: ArrayLike | None = None,
    y_down: bool = False,
) -> str:
    """Draw the segments, with y up unless `y_down`, and return the text of an SVG picture.

    `report`, from `check` on the same segments, marks each finding and colours its segments; a
    mark shows its details on hover. `polygon`, of shape (k, 2), is drawn as light. The picture is
    scaled to fit both the segments and the polygon, and no segments give an empty one.
    """
    walls = as_segments(segments, "segments")
    light = as_points(() if polygon is None else polygon, "polygon", 2)
    if report is not None:
        _check_report(report, len(walls))
    return picture(walls, report, light, y_down)


def _check_report(report: Report, count: int) -> None:
    if not isinstance(report, Report):
        raise TypeError(f"report must be a Report from level.check, not {type(report).__name__}")
    highest = max(report.first.max(initial=-1), report.second.max(initial=-1))
    if highest >= count:
        raise ValueError(
            f"report names segment {highest}, but segments has only {count}; "
            "pass the segments that were checked"
        )
