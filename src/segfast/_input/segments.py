"""Read segments, polylines and layers into checked arrays that the index owns."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from segfast._core.machine import guarded
from segfast._input.arrays import Array, as_bits, as_finite, as_numbers, as_points, np
from segfast._input.errors import can_read, flat_hint, require_one_or_each
from segfast._input.geometries import is_column, is_geometry, members_of, paths_of
from segfast._input.paths import read_paths, starts_of
from segfast._input.points import as_point
from segfast._input.rings import corners_of, is_rectangle

if TYPE_CHECKING:
    from segfast._input.geometries import Path

_GEOMETRY, _UNKNOWN = -1, -2  # the forms of a row in a list, besides its length


def as_segments(value: Any, name: str) -> Array:
    """A finite (n, 2, 2) float64 copy of some walls.

    They may be an (n, 2, 2) or (n, 4) array, an object with `.segments`, a geometry, or a list.
    """
    if hasattr(type(value), "segments"):  # and not a table's column of that name
        value = value.segments
    if is_geometry(value):
        return _walls_of([value], lambda _: name)
    if not hasattr(value, "__len__") and not hasattr(value, "__array__"):
        raise TypeError(f"{name} must be an array or a list, not {type(value).__name__}")
    if getattr(value, "ndim", 0) == 1 and getattr(getattr(value, "dtype", 0), "kind", 0) == "O":
        value = list(value)
    is_list = isinstance(value, (list, tuple))
    if is_column(value):
        return _read_runs(value, name)
    if is_list and value and is_rectangle(value[0]):
        raise TypeError(f"{name} holds rectangles; pass them to from_polylines or level.outline")
    try:
        array = as_numbers(value, name)
    except (TypeError, ValueError) as error:
        if is_list and (isinstance(error, ValueError) or any(map(is_geometry, value))):
            return _read_runs(value, name)
        raise
    return _checked(array, name)


def as_segments_or_dots(value: Any, name: str) -> Array:
    """As `as_segments`, but one point, or each Point of some geometries, is a wall of no length."""
    try:
        return as_segments(value, name)
    except (TypeError, ValueError):
        if is_geometry(value):
            return _with_dots([value], lambda _: name)
        if is_column(value) and all(map(is_geometry, value)):
            return _with_dots(list(value), lambda k: f"{name}[{k}]")
        if can_read(as_point, value, 2):
            value = [as_point(value, name, 2)]
        if not can_read(as_points, value, 2):
            raise
    points = as_points(value, name, 2)
    if len(points) > 1:
        raise ValueError(
            f"{name} holds several points; for a disc at each, pass [(p, p) for p in points], or "
            "for a line through them, SegmentIndex.from_polylines([points])"
        )
    return np.stack([points, points], axis=1)


def _with_dots(geometries: list[Any], name_of: Callable[[int], str]) -> Array:
    paths: list[Path] = []
    for owner, kind, points in paths_of(geometries, name_of):
        lines = [[p, p] for p in points] if kind == "Point" else [points]
        paths += [(owner, kind, line) for line in lines]
    return _join(paths, name_of, np.zeros(len(geometries), bool))[0]


def _checked(array: Array, name: str) -> Array:
    if array.shape[1:] not in ((2, 2), (4,)) and array.shape != (0,):
        hint = flat_hint(array.shape, 2)
        raise ValueError(f"{name} must have shape (n, 2, 2) or (n, 4), not {array.shape}{hint}")
    return as_finite(array, name).reshape(-1, 2, 2)


def _read_runs(rows: Any, name: str) -> Array:
    """Read a list that mixes geometries, pairs of points and rows of four numbers.

    Neighbouring rows of one form are read together, which is far quicker than one by one.
    """
    blocks, start = [], 0
    for form, group in groupby(rows, _form_of):
        run = list(group)
        blocks.append(_read_run(run, form, name, start))
        start += len(run)
    return np.concatenate(blocks)


def _form_of(row: Any) -> int:
    if type(row) is not np.ndarray and is_geometry(row):
        return _GEOMETRY
    try:
        return len(row)
    except TypeError:
        return _UNKNOWN


def _read_run(run: list[Any], form: int, name: str, start: int) -> Array:
    if form == _GEOMETRY:
        return _walls_of(run, lambda k: f"{name}[{start + k}]")
    with suppress(TypeError, ValueError):  # reading them one by one will name the bad row
        return _checked(as_numbers(run, name), name)
    return np.array([_as_segment(row, f"{name} row {k}") for k, row in enumerate(run, start)])


def _as_segment(row: Any, name: str) -> Array:
    """One row of a list in which some have two points and some four numbers."""
    array = as_numbers(row, name)
    if array.shape not in ((2, 2), (4,)):
        error = ValueError if array.ndim else TypeError
        raise error(f"{name} must be two points or four numbers, not of shape {array.shape}")
    return as_finite(array, name).reshape(2, 2)


def _as_polyline(line: Any, name: str) -> Array:
    if is_rectangle(line):
        corners = corners_of(line, name)
        line = corners + corners[:1]
    try:
        return as_points(line, name, 2)
    except ValueError:
        if can_read(as_point, line, 0):
            raise TypeError(
                f"{name} is one point, but lines must be a list of polylines; for a single "
                "polyline, pass [points]"
            ) from None
        raise


def _lines_in(geometries: list[Any], name_of: Callable[[int], str]) -> list[Path]:
    paths = paths_of(geometries, name_of)
    for owner, kind, _ in paths:
        if kind == "Point":
            raise TypeError(
                f"{name_of(owner)} must be lines or polygons, but holds a Point; leave it out, "
                "or for a polyline through some points, pass [points] to from_polylines"
            )
    return paths


def _walls_of(geometries: list[Any], name_of: Callable[[int], str]) -> Array:
    paths = _lines_in(geometries, name_of)
    return _join(paths, name_of, np.zeros(len(geometries), bool))[0]


@guarded
def _join(paths: list[Path], name_of: Callable[[int], str], closed: Array) -> tuple[Array, Array]:
    """The segments along the paths, and the owner of each.

    A polygon's ring gets a closing segment unless it repeats its first point. So does each path of
    an owner whose flag in `closed` is set.
    """
    points, sizes = read_paths([path[2] for path in paths], (name_of(path[0]) for path in paths))
    owners = np.array([path[0] for path in paths], np.int64)
    is_ring = closed[owners] | np.array([path[1] == "Polygon" for path in paths], bool)
    starts = starts_of(sizes)
    first, last = starts[:-1], starts[1:] - 1
    rings = np.flatnonzero(is_ring & (sizes > 2))
    rings = rings[(points[first[rings]] != points[last[rings]]).any(axis=1)]
    following = np.arange(1, len(points) + 1)  # the point that each is joined to, or -1
    following[last[sizes > 0]] = -1
    following[last[rings]] = first[rings]
    begins = np.flatnonzero(following >= 0)
    ends = np.stack([begins, following[begins]], axis=1)
    return points.take(ends, axis=0), owners.repeat(sizes)[begins]


def split_polylines(lines: Any, closed: Any) -> tuple[Array, Array, int]:
    """The segments of all polylines, the polyline of each, and the number of polylines.

    A geometry in the list counts as one polyline, however many lines and rings it has.
    """
    if is_geometry(lines):
        lines = members_of(lines, "lines")
    if hasattr(type(lines), "coords") or is_rectangle(lines) or getattr(lines, "ndim", 0) == 2:
        raise TypeError("lines must be a list of polylines; for a single one, pass [points]")
    if not isinstance(lines, Iterable) or isinstance(lines, (str, bytes)):
        raise TypeError(f"lines must be a sequence of polylines, not {lines!r}")
    name_of, paths, geometries = "lines[{}]".format, [], {}
    for number, line in enumerate(lines):
        if is_geometry(line):
            geometries[number] = line
        else:
            paths.append((number, "LineString", _as_polyline(line, name_of(number))))
    count, numbers = len(paths) + len(geometries), list(geometries)
    found = _lines_in(list(geometries.values()), lambda k: name_of(numbers[k]))
    paths += [(numbers[k], kind, points) for k, kind, points in found]
    return *_join(sorted(paths, key=itemgetter(0)), name_of, _as_closed(closed, count)), count


def _as_closed(closed: Any, count: int) -> Array:
    rings = np.asarray(closed)
    if rings.size and rings.dtype.kind not in "biu":
        raise TypeError(f"closed must be a bool, or one for each polyline, not {closed!r}")
    if np.isnan(as_numbers(closed, "closed")).any():
        raise ValueError("closed must be a bool, or one for each polyline, and none masked")
    require_one_or_each(rings.shape, count, "closed must be a bool, or one for each polyline")
    return np.broadcast_to(rings.astype(bool), count)


def as_layers(value: Any, count: int, of: str = "segment") -> Array:
    """A uint32 for each of `count` items. None puts them all in layer 1."""
    if value is None:
        return np.ones(count, np.uint32)
    array = as_bits(value, "layers")
    require_one_or_each(array.shape, count, f"layers must be one integer, or one for each {of}")
    return np.full(count, array, dtype=np.uint32)
