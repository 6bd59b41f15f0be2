"""The one reader of paths into arrays. A path is a run of 2D points: a ring, or a polyline."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

from segfast._input.arrays import Array, as_points, np


def read_paths(paths: list[Any], names: Iterable[str]) -> tuple[Array, Array]:
    """All the points as one finite (n, 2) array, and the size of each path.

    Paths of one type are joined and read at once, which is quicker. `names` is used only otherwise,
    or to name a faulty path, so it may be lazy.
    """
    kinds = set(map(type, paths))
    with suppress(TypeError, ValueError):  # reading them one by one will name the bad path
        if kinds == {list}:
            return as_points(list(chain.from_iterable(paths)), "", 2), sizes_of(paths)
        if kinds == {np.ndarray} and len({path.dtype for path in paths}) == 1:
            return as_points(np.concatenate(paths), "", 2), sizes_of(paths)
    arrays = [as_points(path, name, 2) for path, name in zip(paths, names, strict=True)]
    return np.concatenate([np.empty((0, 2)), *arrays]), sizes_of(arrays)


def sizes_of(items: list[Any]) -> Array:
    return np.fromiter(map(len, items), np.int64, len(items))


def starts_of(sizes: Array) -> Array:
    """Where each run of these sizes begins, and then the total."""
    starts = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=starts[1:])
    return starts
