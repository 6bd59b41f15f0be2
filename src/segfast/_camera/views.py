"""Directions to try a camera in, and what it sees from each. This loads NumPy."""

from __future__ import annotations

import math
from typing import Any

import segfast
from segfast._camera.rows import Rows
from segfast._camera.vectors import Vector, camera_axes
from segfast._input.arrays import np

# Each ring of views looks down by so many degrees. A tie goes to the first view, so the most
# natural come first. None is straight down, where `up` would not say how the picture is turned.
_PITCHES = 36, 18, 54, 0, 72
_LEVEL_VIEWS = 20  # in the level ring, which puts them as far apart as the rings are

# A point computed on a face, such as its centre, is rounded to one side of it or the other, and
# would be hidden half the time. So sight stops short by this share of the way: 256 roundings of a
# float32, and a small part of a pixel.
_SHORTFALL = 2.0**-16
_BLOCK = 1 << 14  # points between checks of whether a view can still win


def default_directions(up: Vector) -> list[tuple[float, ...]]:
    """Return unit vectors that cover the level and downward views evenly."""
    map_axes = camera_axes([c.copy_negate() for c in up], up)
    east, north, down = np.array(map_axes, dtype=float)
    directions = []
    for pitch in map(math.radians, _PITCHES):
        count = round(_LEVEL_VIEWS * math.cos(pitch))
        start = -math.pi / 4 if pitch else 0  # a three-quarter view, or else along the axes
        for step in range(count):
            turn = start + math.tau * step / count
            level = north * math.cos(turn) + east * math.sin(turn)
            directions.append(tuple((level * math.cos(pitch) + down * math.sin(pitch)).tolist()))
    return directions


class Sight:
    """Counts the points that obstacles hide from a camera with the angle `fov`."""

    def __init__(self, rows: Rows, obstacles: Any, fov: float) -> None:
        if not isinstance(obstacles, segfast.MeshIndex):
            raise TypeError(
                f"obstacles must be a MeshIndex, not {type(obstacles).__name__}; "
                "pass segfast.MeshIndex(vertices, triangles)"
            )
        self._points = np.frombuffer(rows.numbers).reshape(-1, 3)
        self._obstacles = obstacles
        # A long lens stands far off, so its shortfall is a smaller share.
        self._max_t = min(1 - _SHORTFALL * min(fov, 1), math.nextafter(1, 0))

    def hidden(self, position: tuple[float, ...], enough: int) -> int:
        """Return how many are hidden from `position`, or any count from `enough` to that."""
        count = 0
        for start in range(0, len(self._points), _BLOCK):
            block = self._points[start : start + _BLOCK]
            targets = block[(block != position).any(axis=1)]  # a camera sees where it stands
            hits = self._obstacles.raycast_many(
                position, targets, through=True, min_t=0, max_t=self._max_t
            )
            count += int(np.count_nonzero(hits.hit))
            if count >= enough:
                break
        return count
