"""Whether each spawn point is sealed in."""

from __future__ import annotations

from enum import Enum
from functools import cache
from typing import NamedTuple

from segfast import level
from segfast._check.layout import Layout
from segfast._input.arrays import Array, np
from segfast._tiled.collecting import Collection, Spot

# A spawn that stands on a floor is tested just above it: by this many times the floor's rounding,
# which clears even a steep slope.
_LIFT = 8


class Place(Enum):
    SEALED = "sealed"
    ON_WALL = "on wall"
    IN_SOLID = "in solid"
    NO_ROOM = "no room"  # for the body, even if it is pushed clear of the walls
    BEHIND_GAPS = "behind gaps"  # sealed in only if the gaps that were looked for are closed
    OPEN = "open"
    UNKNOWN = "unknown"  # open, but its walls may be among the things that were skipped


class Spawn(NamedTuple):
    spot: Spot
    place: Place
    tested: Array  # its point, lifted off a floor that it stands on, or pushed clear with a body
    number: int  # of the room that it is sealed in, or of the wall that it is on or behind

    @property
    def is_free(self) -> bool:
        """Whether a body can set out from it."""
        return self.place not in (Place.ON_WALL, Place.IN_SOLID, Place.NO_ROOM)


def place_spawns(layout: Layout, found: Collection, gap: float) -> list[Spawn]:
    @cache
    def mended() -> level.Rooms:
        return level.rooms(level.mend(layout.segments, gap=gap).segments)

    def place(spot: Spot) -> Spawn:
        point = spot.point
        if (wall := _wall_at(layout, point)) >= 0:
            point = point - np.array([0, _LIFT * layout.rounding[wall]])
            if _wall_at(layout, point) >= 0 or layout.in_solid(point[None])[0]:
                return Spawn(spot, Place.ON_WALL, point, wall)
        if layout.in_solid(point[None])[0]:
            walls = layout.solid_index.nearest_many(point[None]).index
            return Spawn(spot, Place.IN_SOLID, point, int(walls[0]))
        if (room := layout.rooms.locate(point)) >= 0:
            return Spawn(spot, Place.SEALED, point, room)
        if mended().locate(point) >= 0:
            return Spawn(spot, Place.BEHIND_GAPS, point, -1)
        return Spawn(spot, Place.UNKNOWN if found.skipped else Place.OPEN, point, -1)

    return [place(spot) for spot in found.spots if spot.is_spawn]


def _wall_at(layout: Layout, point: Array) -> int:
    """The wall that is within rounding of the point, or -1."""
    nearest = layout.index.nearest(point)
    return nearest.index if nearest and nearest.distance <= layout.rounding[nearest.index] else -1
