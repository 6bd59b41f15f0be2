"""Shortest paths at any angle, for a point or a round body, among any 2D walls."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._calls.arrays import ArrayHolder
from segfast._core.machine import guarded
from segfast._core.publishing import published
from segfast._core.words import counted
from segfast._input.arrays import Array, ArrayLike, as_masks, np
from segfast._input.points import as_length, as_point
from segfast._input.segments import as_segments
from segfast._paths import queries
from segfast._paths.planning import LARGEST, Plans
from segfast._query.collecting import as_limit
from segfast._query.walls.pairing import MAX_PAIRS
from segfast.index import SegmentIndex
from segfast.index import _storage as storage

if TYPE_CHECKING:
    from segfast import Step
    from segfast._input.hints import Pair, Point, Points, Walls

__all__ = ["Field", "Navigator", "Path"]


@published
class Path(ArrayHolder):
    """A way from a start to a goal, as `Navigator.path` gives it.

    Shapely reads it as a LineString, and `level.to_svg` draws it.

    Attributes:
        points: A (k, 2) array from the start to the goal, with at least two rows.
        length: The total length of the straight legs between those points.
    """

    __module__ = "segfast"
    __slots__ = __match_args__ = ("points", "length")
    points: Array
    length: float

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON LineString."""
        return {"type": "LineString", "coordinates": self.points.tolist()}


@published
class Navigator:
    """A finder of shortest paths among 2D walls, for a round body of one size or for a point.

    It is immutable, so make a new one when a wall moves. It pickles, and threads may share it.

    Args:
        walls: A `SegmentIndex`, with its layers, or anything that makes one. The walls may cross,
            overlap, dangle or be points, and need enclose nothing.
        radius: The body's radius, or 0 for a point.
        max_pairs: More contacts between the walls than this is a `ValueError`.

    Raises:
        ValueError: The radius is negative, or it or a wall is beyond 1e300. In a query, a start or
            a goal may be as large as 1e304.

    Example:
        >>> from segfast import Navigator
        >>> Navigator([(4, -9, 4, 3)], radius=0.5)
        <Navigator of 1 segment, radius 0.5>

    Notes:
        Opening a door with `mask` builds nothing. But to be quick, a navigator assumes that the
        common layers are always there. A layer is common if an eighth of the walls have it. (A 64th
        is enough in a level that would otherwise be too open for a quick search.) The first query
        that leaves a common layer out takes about as long as a new navigator. The last 32 such
        choices are kept.

        A wall has no solid side, even if it came from a `Region`. A start inside a solid can reach
        only the goals in that solid.

        In an open field of about a thousand obstacles or more, too many corners see each other to
        keep a map of them. Memory then stays in proportion to the walls, but each path is slower,
        and each `Field.step` is a search of its own. That is slowest where thousands of obstacles
        stand in perfect rows, since many ways then tie.
    """

    __module__ = "segfast"
    __slots__ = ("__weakref__", "_max_pairs", "_path_plans", "_radius", "_walls")

    @guarded
    def __init__(self, walls: Walls, radius: float = 0.0, *, max_pairs: int = MAX_PAIRS) -> None:
        if hasattr(self, "_walls"):
            raise AttributeError("Navigator is immutable")
        radius, limit = as_length(radius, "radius") + 0.0, as_limit(max_pairs)
        if radius > LARGEST:
            raise ValueError(f"radius must be at most {LARGEST}, not {radius}")
        if not isinstance(walls, SegmentIndex):
            walls = SegmentIndex(as_segments(walls, "walls"))
        with np.errstate(under="ignore"):
            self._path_plans = Plans(walls, radius, limit)
        self._walls, self._radius, self._max_pairs = walls, radius, limit

    @property
    def walls(self) -> SegmentIndex:
        """The index of the walls, with which to `slide` a body along its path."""
        return self._walls

    @property
    def radius(self) -> float:
        """The radius of the body, or 0.0 for a point."""
        return self._radius

    def path(self, start: Point, goal: Point, *, mask: int | None = None) -> Path | None:
        """Find the shortest path from a start to a goal.

        Args:
            start, goal: The two ends of the path.
            mask: The layers that are in the way. None, the default, is all of them.

        Returns:
            A `Path`, or None if there is no way.

        Example:
            >>> from segfast import Navigator
            >>> navigator = Navigator([(4, -9, 4, 3)])
            >>> navigator.path((0, 0), (8, 0)).points.tolist()
            [[0.0, 0.0], [4.0, 3.0], [8.0, 0.0]]

        Notes:
            Results have the same bits on every platform. Below, m is the largest coordinate of the
            walls. For a body:

            - Each leg passes `SegmentIndex.line_of_sight` with the body's radius, exactly, so
              `SegmentIndex.slide` follows it unhindered.
            - A path is found whenever a body wider by m * 2**-30 has one. A corridor along an axis
              that is exactly as wide as the body, in round numbers, is open too.
            - The path is at most 1.014 times as long as the shortest, because it goes round each
              corner on a polygon just outside the true arc.
            - A start or goal that overlaps a wall is first moved clear, as `SegmentIndex.slide`
              would push it, and the path begins or ends there. If there is no room, there is no
              path. A centre exactly on a wall takes whichever side gives the shorter path.

            For a point:

            - The path may touch walls and run along them. It never crosses one, or slips between
              two that touch.
            - A path is found whenever there is one. But gaps as small as a rounding error are
              closed, as in `level.rooms`, so that a turned level does not leak.
            - The path is the shortest, to within m * 2**-32.
            - A start or goal exactly on a wall may use either side. Any other stays on its own
              side, however near it is.
        """
        points, length = self._search(start, goal, mask)
        if length == np.inf:
            return None
        return Path(np.frombuffer(points).reshape(-1, 3)[:, :2].copy(), length)

    def distance(self, start: Point, goal: Point, *, mask: int | None = None) -> float:
        """Measure the shortest path from a start to a goal.

        Args:
            start, goal, mask: As for `path`.

        Returns:
            The length of the path, or infinity if there is no way.

        Example:
            >>> from segfast import Navigator
            >>> navigator = Navigator([(4, -9, 4, 3)])
            >>> navigator.distance((0, 0), (8, 0))
            10.0
        """
        return self._search(start, goal, mask)[1]

    def _search(self, start: Point, goal: Point, mask: int | None) -> tuple[bytearray, float]:
        plans, mask = self._path_plans, queries.checked_mask(mask)
        return queries.path_between(plans.planner(plans.fixed_for(mask)), start, goal, mask)

    def distance_many(
        self,
        start: Points,
        goal: Points,
        *,
        mask: ArrayLike | None = None,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """Measure many shortest paths in one call.

        Args:
            start, goal, mask: As for `path`, for each row. They broadcast.
            out: A float64 array to fill.
            workers: The number of threads, or -1 for all cores.

        Returns:
            An array of lengths, with infinity where there is no way and NaN for an invalid row.

        Example:
            >>> from segfast import Navigator
            >>> navigator = Navigator([(4, -9, 4, 3)])
            >>> navigator.distance_many((0, 0), [(8, 0), (3, 0)]).tolist()
            [10.0, 3.0]
        """
        plans, masks = self._path_plans, as_masks(mask)
        distinct = np.unique(masks).tolist()
        fixed = [plans.fixed_for(each) for each in distinct]
        made = {each: plans.planner(each) for each in set(fixed)}
        planners = queries.Planners(distinct, tuple(map(made.__getitem__, fixed)))
        return queries.DISTANCE.run((start, goal, masks), workers, out, planners)[0]

    def toward(self, goal: Point, *, mask: int | None = None) -> Field:
        """Find the way to one goal from everywhere, to lead any number of bodies there.

        Args:
            goal, mask: As for `path`.

        Returns:
            A `Field`.

        Example:
            >>> from segfast import Navigator
            >>> navigator = Navigator([(4, -9, 4, 3)])
            >>> navigator.toward((8, 0))
            <Field toward (8.0, 0.0)>
        """
        return Field(self, goal, mask=mask)

    def __repr__(self) -> str:
        return f"<Navigator of {counted(len(self._walls), 'segment')}, radius {self._radius}>"

    def __sizeof__(self) -> int:
        return sys.getsizeof(self._path_plans)

    def __reduce__(self) -> tuple[Any, ...]:
        return storage.reduced(self, Navigator, self._walls, self._radius, self._max_pairs)

    def __setstate__(self, state: Any) -> None:
        with storage.restoring(self, "Navigator", state, 3) as (walls, radius, limit):
            Navigator.__init__(self, walls, radius, max_pairs=limit)


@published
class Field:
    """The way to one goal from everywhere, as `Navigator.toward` gives it.

    It is immutable, so make a new one when the goal moves or a door opens.

    Args:
        navigator: The `Navigator`, which has the walls and the body's radius.
        goal, mask: As for `Navigator.path`.

    Example:
        >>> from segfast import Field, Navigator
        >>> Field(Navigator([(4, -9, 4, 3)]), (8, 0)).goal
        (8.0, 0.0)
    """

    __module__ = "segfast"
    __slots__ = ("__weakref__", "_goal", "_goal_tree", "_mask", "_navigator")

    def __init__(self, navigator: Navigator, goal: Point, *, mask: int | None = None) -> None:
        if hasattr(self, "_goal"):
            raise AttributeError("Field is immutable")
        if not isinstance(navigator, Navigator):
            raise TypeError(f"navigator must be a Navigator, not {type(navigator).__name__}")
        plans, mask = navigator._path_plans, queries.checked_mask(mask)
        x, y = as_point(goal, "goal", 2)
        self._goal_tree = queries.tree_toward(plans.planner(plans.fixed_for(mask)), (x, y), mask)
        self._navigator, self._goal, self._mask = navigator, (x, y), mask

    @property
    def goal(self) -> Pair:
        """The goal as it was given, even if it overlaps a wall."""
        return self._goal

    def step(self, p: Point) -> Step | None:
        """Find the next point that a body should head for.

        Args:
            p: Where the body is now.

        Returns:
            A `Step`, with that point and the whole distance left, or None if there is no way. At
            the goal, the point is the goal.

        Example:
            >>> from segfast import Navigator
            >>> field = Navigator([(4, -9, 4, 3)]).toward((8, 0))
            >>> field.step((8, 5))
            Step(point=(8.0, 0.0), distance=5.0)

        Notes:
            For a body, the distance measures true arcs round the corners, so it can be up to 1.4%
            less than the length of `Navigator.path`.

            With a radius of 0, the next point lies just outside its corner, by about 2**-36 of the
            walls' largest coordinate. From the corner itself, a body could leave by the wrong side.
        """
        return queries.step_from(self._goal_tree, p)

    def step_many(self, p: Points, *, workers: int = 1) -> batch.Step:
        """Find the next point for each of many bodies.

        Args:
            p: As for `step`, for each row.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Step` of arrays. A row with no way has `hit` false, a NaN point and an infinite
            distance.

        Example:
            >>> from segfast import Navigator
            >>> field = Navigator([(4, -9, 4, 3)]).toward((8, 0))
            >>> field.step_many([(8, 5), (6, 0)]).distance.tolist()
            [5.0, 2.0]
        """
        return batch.Step(*queries.STEP.run((p,), workers, None, self._goal_tree))

    def __repr__(self) -> str:
        return f"<Field toward {self._goal}>"

    def __sizeof__(self) -> int:
        return sys.getsizeof(self._goal_tree)

    def __reduce__(self) -> tuple[Any, ...]:
        return storage.reduced(self, Field, self._navigator, self._goal, self._mask)

    def __setstate__(self, state: Any) -> None:
        with storage.restoring(self, "Field", state, 3) as (navigator, goal, mask):
            Field.__init__(self, navigator, goal, mask=mask)
