"""Which targets a round body can get to from each spawn.

A body has reached a target when it touches it, so one rule serves a point, an exit zone and a solid
chest. `Region` proposes places at which the body would touch, and `Navigator` says whether there is
a way to any of them.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from segfast import Navigator, Region, SegmentIndex, batch
from segfast._check.layout import Layout
from segfast._check.spawns import Place, Spawn
from segfast._input.arrays import Array, np
from segfast._tiled.collecting import Target
from segfast._tiled.outlines import CURVE_ERROR

_SLACK_OF_RADIUS = 0.001  # for a large body, whose arcs would otherwise need very many corners
_UNSEEN = 1 / 3000  # of a picture's width, which is a quarter of a pixel
_COARSE = 4  # in slacks: a `tol` that leaves an arc a quarter of its sides


class Reach(NamedTuple):
    target: Target
    paths: list[Array]  # from each spawn that has a way there
    cut_off: list[Spawn]  # the others
    is_doubtful: bool = False  # only objects that may be no walls cut those off

    @property
    def is_missed(self) -> bool:
        return bool(self.cut_off)


class Body:
    """A circle among the walls of a layout. It touches what is within its `slack`."""

    def __init__(self, layout: Layout, radius: float) -> None:
        self.layout, self.radius = layout, radius
        self.slack = max(CURVE_ERROR, _SLACK_OF_RADIUS * radius)
        self._thinner = max(radius - self.slack / 2, self.slack / 4)
        self._walls = SegmentIndex(layout.joined.segments)
        self._navigator = Navigator(self._walls, radius)

    def placed(self, spawn: Spawn) -> Spawn:
        """The spawn with the body pushed clear of the walls, or else marked as having no room."""
        if not spawn.is_free:
            return spawn
        path = self._navigator.path(spawn.tested, spawn.tested)
        return (
            spawn._replace(tested=path.points[0]) if path else spawn._replace(place=Place.NO_ROOM)
        )

    def reaches(self, targets: Sequence[Target], spawns: Sequence[Spawn]) -> list[Reach]:
        """A spawn that is itself a target is not asked to reach itself."""
        found = [Reach(target, [], []) for target in targets]
        places = [self._places_touching(target) for target in targets]
        for spawn in spawns:
            field = self._navigator.toward(spawn.tested)
            for reach, goals in zip(found, places, strict=True):
                if reach.target.spot is spawn.spot:
                    continue
                goals = goals[field.step_many(goals).hit]
                if len(goals) and (path := self._navigator.path(spawn.tested, goals[0])):
                    reach.paths.append(path.points)
                else:
                    reach.cut_off.append(spawn)
        return found

    def floor(self, spawns: Sequence[Spawn], view: Sequence[float] | None) -> Region:
        """Where its centre can go from those spawns, for the picture."""
        starts = np.reshape([spawn.tested for spawn in spawns if spawn.is_free], (-1, 2))
        points = np.vstack([self._walls.segments.reshape(-1, 2), starts])
        margin = 2 * (self.radius + self.slack)  # which leaves a way round the outside
        (left, top), (right, bottom) = points.min(axis=0) - margin, points.max(axis=0) + margin
        whole = Region([[(left, top), (right, top), (right, bottom), (left, bottom)]])
        parts = self._free_part(whole).polygons
        floor = Region([part for part in parts if batch.point_in_polygon(starts, part).any()])
        width = max(right - left, bottom - top)
        tol = _UNSEEN * (min(width, max(view[2] - view[0], view[3] - view[1])) if view else width)
        if not tol > _COARSE * self.slack:
            return floor
        # Coarse arcs could shut a passage, so they only trim the floor that the fine ones found.
        return floor - Region.around(self._walls, self._thinner + self.slack / 4, tol=tol)

    def _places_touching(self, target: Target) -> Array:
        """Places where it has room and touches the target, with one in each separate patch.

        Those nearest to the target's centre come first.
        """
        zone = self._zone(target)
        mesh = self._free_part(zone).triangulate()
        centre, places = target.spot.point, mesh.vertices[mesh.triangles].mean(axis=1)
        if self._walls.line_of_sight(centre, centre, radius=self.radius):
            places = np.vstack([centre, places])
        if self.radius:
            places = self._walls.slide_many(places, (0, 0), self.radius).position
            places = places[self._walls.line_of_sight_many(places, places, radius=self.radius)]
        places = places[zone.contains_many(places) > 0]
        return np.asarray(places[np.square(places - centre).sum(axis=1).argsort(kind="stable")])

    def _zone(self, target: Target) -> Region:
        """Where the centre is when it touches the target, whether or not it has room there."""
        area, distance, tol = area_of(target), self.radius + self.slack, self.slack / 4
        if not area:
            return Region.around(_sides_of(target), distance, tol=tol)
        # A shape that lies against a thin wall is not to be touched through it.
        beside_lines = Region.around(_near(self._thin_walls, area, distance), 2 * self.slack)
        return (area - beside_lines or area).offset(distance, tol=tol)

    def _free_part(self, region: Region) -> Region:
        """Where a slightly thinner body has room, so that a passage that just fits has an area."""
        walls = _near(self._walls, region, self.radius + self.slack)
        return region - Region.around(walls, self._thinner, tol=self.slack / 4)

    @cached_property
    def _thin_walls(self) -> SegmentIndex:
        layout = self.layout
        is_line = np.array([not shape.solid for shape in layout.shapes], bool)
        return SegmentIndex(layout.segments[is_line[layout.owners]])


def area_of(*targets: Target) -> Region:
    return Region([part.corners for target in targets for part in target.outlines if part.closed])


def reaches_from(spawns: list[Spawn], targets: list[Target], body: Body) -> list[Reach]:
    """A miss is doubtful if the walls that are confirmed, as `doubts` says, leave a way."""
    spawns, shapes = [spawn for spawn in spawns if spawn.is_free], body.layout.shapes
    reaches = body.reaches(targets, spawns)
    missed = [row for row, reach in enumerate(reaches) if reach.is_missed]
    if missed and len({shape.unconfirmed for shape in shapes}) > 1:
        freer = Body(Layout([shape for shape in shapes if not shape.unconfirmed]), body.radius)
        again = freer.reaches([targets[row] for row in missed], spawns)
        for row, reach in zip(missed, again, strict=True):
            reaches[row] = reaches[row]._replace(is_doubtful=not reach.is_missed)
    return reaches


def _sides_of(target: Target) -> Array:
    """Those of a target without area. A point is one side of no length."""
    lines = [outline.corners for outline in target.outlines] or [np.array([target.spot.point] * 2)]
    return SegmentIndex.from_polylines(lines).segments


def _near(index: SegmentIndex, region: Region, distance: float) -> Array:
    if region.bounds is None:
        return np.empty((0, 2, 2))
    low, high = np.add(region.bounds, [[-distance], [distance]])
    return np.asarray(index.segments[index.query_box(low, high)])
