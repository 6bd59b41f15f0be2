"""The verdict on a map, as data: its faults, where its spawns are, and what is in doubt."""

from __future__ import annotations

from dataclasses import dataclass

from segfast import level
from segfast._check.doubts import Doubt, find_doubts
from segfast._check.layout import Layout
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

    @property
    def fault_count(self) -> int:
        misplaced = [one for one in self.spawns if one.place not in (Place.SEALED, Place.UNKNOWN)]
        return len(self.faults) + len(misplaced)

    @property
    def skip_count(self) -> int:
        return sum(one.count for one in self.skipped) + len(self.doubts)


def verdict_on(found: Collection, skipped: list[Skipped], gap: float) -> Verdict:
    layout = Layout(found.shapes)
    spawns = place_spawns(layout, found, gap)
    doubts = find_doubts(layout, spawns, gap)
    return Verdict(layout, gap, layout.faults(gap), spawns, skipped, doubts)
