"""The verdict in words. Every name from the map is quoted, which escapes control characters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from segfast import SegmentIndex
from segfast._check.reach import Reach
from segfast._check.spawns import Place, Spawn
from segfast._check.verdict import Verdict
from segfast._core.words import counted
from segfast._input.arrays import Array, np
from segfast._tiled.collecting import Collection


def findings_in_words(found: Collection, verdict: Verdict) -> Iterator[str]:
    yield from map(str, verdict.skipped)
    yield from _doubts(verdict)
    if verdict.skip_count:
        yield "note: say which of these are walls with --layer, --ignore, --solid or --hollow"
    for layer, count in found.open_tiles.items():
        yield f"note: tiles of layer {layer!r} taken as open, having no collision shape: {count}"
    if verdict.layout.hairlines:
        yield f"note: gaps taken as the rounding of saved numbers: {verdict.layout.hairlines}"
    yield from _faults(verdict)
    for spawn in verdict.spawns:
        yield f"spawn at {_point(spawn.spot.point)}: {spawn.spot.label} {_place(spawn, verdict)}"
    for reach in verdict.reaches:
        spot = reach.target.spot
        yield f"target at {_point(spot.point)}: {spot.label} {_reach(reach)}"


def summary(found: Collection, verdict: Verdict) -> str:
    return (
        f"objects: {found.objects}, tiles: {found.tiles}, walls: {len(verdict.layout.segments)}, "
        f"skipped: {verdict.skip_count}, faults: {verdict.fault_count}"
    )


def _doubts(verdict: Verdict) -> Iterator[str]:
    places = defaultdict(list)
    for doubt in verdict.doubts:
        what = ("spawn", "sealed in") if doubt.spawn else ("gap", "covered")
        places[what, " or ".join(doubt.kinds)].append(doubt.point)
    if points := [one.target.spot.point for one in verdict.reaches if one.is_doubtful]:
        yield (
            f"unsure of the target at {_point(points[0])}{_more(len(points))}: "
            "it is kept out of reach by objects that may be no walls"
        )
    for ((thing, state), kinds), points in places.items():
        yield (
            f"unsure of the {thing} at {_point(points[0])}{_more(len(points))}: "
            f"it is {state} by objects that may be no walls, of {kinds}"
        )


def _faults(verdict: Verdict) -> Iterator[str]:
    """Gaps at loose ends, then other gaps, then the rest. Repeats of a fault share a line."""
    layout, faults = verdict.layout, verdict.faults
    loose = layout.loose_ends()
    to_loose = SegmentIndex(np.hstack([loose, loose])).nearest_many(faults.point).distance
    places = defaultdict(list)
    for fault, distance in zip(faults, to_loose, strict=True):
        if fault.kind != "gap":
            rank, what = 2, fault.kind
        elif distance <= verdict.gap:
            rank, what = 0, f"gap of {fault.distance:.3g} at a loose end"
        else:
            rank, what = 1, f"gap of {fault.distance:.3g}"
        labels = [layout.label(wall) for wall in (fault.first, fault.second) if wall >= 0]
        places[rank, what, " and ".join(dict.fromkeys(labels))].append(fault.point)
    for (_, what, owners), points in sorted(places.items(), key=lambda item: item[0][0]):
        yield f"{what} at {_point(points[0])}: {owners}{_more(len(points))}"


def _place(spawn: Spawn, verdict: Verdict) -> str:
    layout = verdict.layout
    match spawn.place:
        case Place.SEALED:
            return f"is sealed in a room of area {layout.rooms[spawn.number].area:.8g}"
        case Place.ON_WALL:
            return f"is on a wall of {layout.label(spawn.number)}"
        case Place.IN_SOLID:
            owner = layout.label(spawn.number)
            return f"is inside a solid, by {owner}; if that is a room, see --hollow"
        case Place.NO_ROOM:
            return "has no room for the body"
        case Place.BEHIND_GAPS:
            return f"is not sealed in, but would be with the gaps of up to {verdict.gap:g} closed"
        case Place.OPEN:
            return "is not sealed in"
        case Place.UNKNOWN:
            return "is not sealed in, unless by what was skipped"


def _reach(reach: Reach) -> str:
    if not reach.is_missed:
        return "can be reached" if reach.paths else "is not tried, having no spawn to start from"
    first, *others = reach.cut_off
    more = f" and {counted(len(others), 'other spawn')}" if others else ""
    doubt = ", unless some of the objects are no walls" if reach.is_doubtful else ""
    return f"is out of reach of {first.spot.label}{more}{doubt}"


def _more(count: int) -> str:
    return f" (and {count - 1} more like it)" if count > 1 else ""


def _point(point: Array | tuple[float, float]) -> str:
    return f"({point[0] + 0.0:.10g}, {point[1] + 0.0:.10g})"
