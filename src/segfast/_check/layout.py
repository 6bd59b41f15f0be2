"""What is where among a map's walls: solids, rooms, and the faults of the walls themselves."""

from __future__ import annotations

from functools import cached_property

from segfast import SegmentIndex, batch, level
from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._tiled.walls import Walls


class Layout(Walls):
    """The walls, with the indexes and the rooms that the checks ask for, each made once."""

    @cached_property
    def index(self) -> SegmentIndex:
        return SegmentIndex(self.segments)

    @cached_property
    def solid_index(self) -> SegmentIndex:
        return SegmentIndex(self.segments[: self.first_line])

    @cached_property
    def rooms(self) -> level.Rooms:
        return level.rooms(self.joined.segments)

    @cached_property
    def _solid_faces(self) -> tuple[level.Rooms, Array]:
        """The faces of the solids' outline, and which are solid: those on the left of a wall."""
        faces = level.rooms(self.segments[: self.first_line])
        is_solid = np.zeros(len(faces) + 1, bool)  # the last is for -1, the outside
        is_solid[faces.left] = True
        return faces, is_solid

    def in_solid(self, points: Array) -> Array:
        faces, is_solid = self._solid_faces
        return np.asarray(is_solid[faces.locate_many(points)])

    def open_rooms(self) -> list[level.Room]:
        """The rooms that are not the inside of a solid."""
        wall = self.joined.source[self.rooms.source]
        solid = set(self.rooms.left[(wall >= 0) & (wall < self.first_line)].tolist())
        return [room for number, room in enumerate(self.rooms) if number not in solid]

    def loose_ends(self) -> Array:
        """The vertices at which only one wall ends."""
        ends = self.joined.segments.reshape(-1, 2)
        return ends.compress(np.bincount(lowest_equal(ends)) == 1, axis=0)

    def middles(self, report: level.Report) -> Array:
        """The point halfway across each gap."""
        far = self.segments[report.second]
        across = batch.closest_point(report.point, far[:, 0], far[:, 1]).point
        return np.asarray((report.point + across) / 2)

    def faults(self, gap: float) -> level.Report:
        """The findings of `level.check` that a designer would call faults."""
        report = level.check(self.segments, gap=gap)
        first, second = self.segments[report.first], self.segments[report.second]
        rounding = self.rounding_at(report)

        # A gap that a solid fills is no fault, whether it is between the solid's own sides or at a
        # line that runs into it. A line wholly inside is still checked: that solid may be a room.
        indoors = self.in_solid(self.segments[:, 0]) & self.in_solid(self.segments[:, 1])
        indoors[: self.first_line] = False
        filled = self.in_solid(self.middles(report))
        filled &= ~indoors[report.first] & ~indoors[report.second]
        is_gap = (report.kind == "gap") & ~self.are_hairlines(report) & ~filled

        # Anything may touch a solid or run into it, so only two lines can cross or overlap. They
        # must do so by more than the rounding: a line may end on another, or that far past it.
        of_lines = np.minimum(report.first, report.second) >= self.first_line
        to_ends = np.square(np.hstack([first, second]) - report.point[:, None]).sum(axis=2)
        crossed = (report.kind == "crossing") & (to_ends.min(axis=1) > np.square(rounding))
        low = np.maximum(first.min(axis=1), second.min(axis=1))
        high = np.minimum(first.max(axis=1), second.max(axis=1))
        doubled = (report.kind == "overlap") & ((high - low).max(axis=1) > rounding)

        chosen = is_gap | (of_lines & (crossed | doubled)) | (report.kind == "zero_length")
        return report[np.flatnonzero(chosen)]
