"""From a map's path and the names that choose its walls, to its shapes in their places."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from segfast._core.machine import guarded
from segfast._tiled.collecting import Collection
from segfast._tiled.names import Choice, as_names
from segfast._tiled.reading import read_map


@guarded
def collect(path: Path, **given: str | Iterable[str]) -> Collection:
    choice = Choice(**{keyword: as_names(names, keyword) for keyword, names in given.items()})
    return Collection(read_map(path), choice)
