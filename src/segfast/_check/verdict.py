"""The verdict on a map, as data: its faults, its spawns, what they reach, and what is in doubt."""

from __future__ import annotations

from dataclasses import dataclass

from segfast import level
from segfast._check.doubts import Doubt, find_doubts
from segfast._check.layout import Layout
from segfast._check.reach import Body, Reach, reaches_from
from segfast._check.spawns import Place, Spawn, place_spawns
from segfast._tiled.collecting import Collection
from segfast.tiled import Skipped


@dataclass(frozen=True)
class Verdict:
    layout: Layout
    gap: float
    faults: level.Report
    spawns: list[Spawn]
    skipped: list[Skipped]
    doubts: list[Doubt]
    body: Body | None  # if a radius or a target was given
    reaches: list[Reach]

    @property
    def fault_count(self) -> int:
        misplaced = [one for one in self.spawns if one.place not in (Place.SEALED, Place.UNKNOWN)]
        missed = [one for one in self.reaches if one.is_missed and not one.is_doubtful]
        return len(self.faults) + len(misplaced) + len(missed)

    @property
    def skip_count(self) -> int:
        doubts = len(self.doubts) + sum(one.is_doubtful for one in self.reaches)
        return sum(one.count for one in self.skipped) + doubts


def verdict_on(
    found: Collection, skipped: list[Skipped], gap: float, radius: float | None
) -> Verdict:
    layout = Layout(found.shapes)
    spawns = place_spawns(layout, found, gap)
    doubts = find_doubts(layout, spawns, gap)
    body = None if radius is None else Body(layout, radius)
    spawns = [body.placed(spawn) for spawn in spawns] if body else spawns
    reaches = reaches_from(spawns, found.targets, body) if body else []
    return Verdict(layout, gap, layout.faults(gap), spawns, skipped, doubts, body, reaches)
