"""Doubts: good verdicts that rest on objects which may not be walls.

A trigger in a doorway is a rectangle like any other, so it would seal the room or cover a gap. An
object is *unconfirmed* until the user's choice of names says that it is a wall, and those of one
layer and class are one *kind*. Everything else, tile layers included, is confirmed, and has the
kind "". A map with only one kind has nothing to confuse, and so no doubts.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from segfast._check.layout import Layout
from segfast._check.spawns import Place, Spawn
from segfast._input.arrays import Array, np
from segfast._tiled.collecting import Shape


class Doubt(NamedTuple):
    spawn: Spawn | None  # that is sealed in, or None for a gap that is covered
    point: Array
    kinds: list[str]  # of the objects that it rests on


def find_doubts(whole: Layout, spawns: list[Spawn], gap: float) -> list[Doubt]:
    by_kind: dict[str, list[Shape]] = defaultdict(list)
    for shape in whole.shapes:
        by_kind[shape.unconfirmed].append(shape)
    if len(by_kind) < 2:
        return []
    parts = {kind: Layout(shapes) for kind, shapes in by_kind.items()}
    confirmed = parts.get("") or Layout([])
    return [
        *_covered_gaps(whole, confirmed, parts, gap),
        *_unconfirmed_seals(whole, confirmed, spawns),
    ]


def _covered_gaps(
    whole: Layout, confirmed: Layout, parts: dict[str, Layout], gap: float
) -> Iterator[Doubt]:
    """The gaps of one kind that lie in solid objects of another."""
    for part in parts.values():
        faults = part.faults(gap)
        gaps = faults[faults.kind == "gap"]
        middles = part.middles(gaps)
        covered = whole.in_solid(middles) & ~part.in_solid(middles) & ~confirmed.in_solid(middles)
        if not covered.any():
            continue
        covers = {name: other.in_solid(middles[covered]) for name, other in parts.items() if name}
        for row, point in enumerate(gaps.point[covered]):
            yield Doubt(None, point, [name for name, holds in covers.items() if holds[row]])


def _unconfirmed_seals(whole: Layout, confirmed: Layout, spawns: list[Spawn]) -> Iterator[Doubt]:
    """The spawns that the confirmed walls alone do not seal in."""
    sealed = [spawn for spawn in spawns if spawn.place is Place.SEALED]
    points = np.reshape([spawn.tested for spawn in sealed], (-1, 2))
    trusted = confirmed.rooms.locate_many(points) >= 0
    walls = whole.joined.source[whole.rooms.source]
    around: dict[int, list[str]] = {}  # the kinds of the objects round each room
    for spawn, is_trusted in zip(sealed, trusted, strict=True):
        if is_trusted:
            continue
        if (room := spawn.number) not in around:
            bounds = (whole.rooms.left == room) != (whole.rooms.right == room)
            owners = np.unique(whole.owners[walls[bounds & (walls >= 0)]])
            around[room] = sorted({whole.shapes[owner].unconfirmed for owner in owners} - {""})
        yield Doubt(spawn, spawn.spot.point, around[room])
