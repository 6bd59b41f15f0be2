"""Shortest paths at any angle, for a point or a round body, among any 2D walls."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from segfast import batch
from segfast._calls.arrays import ArrayHolder
from segfast._core.machine import guarded
from segfast._input.arrays import ALL_BITS, Array, ArrayLike, as_bits, np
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


class Path(ArrayHolder):
    """The (k, 2) `points` of a path, from its start to its goal, and its `length`."""

    __module__ = "segfast"
    __slots__ = __match_args__ = ("points", "length")
    points: Array
    length: float

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A GeoJSON LineString."""
        return {"type": "LineString", "coordinates": self.points.tolist()}


class Navigator:
    """Shortest paths among `walls`, for a circle of `radius` or for a point.

    `walls` is a SegmentIndex, with its layers, or anything that makes one. They may cross, overlap,
    dangle or be points. Each query takes a `mask`, which is how doors open. A navigator is
    immutable, and safe to share between threads. More than `max_pairs` contacts between the walls
    is a ValueError.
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
        """That of the body, or 0.0 for a point."""
        return self._radius

    def path(self, start: Point, goal: Point, *, mask: int = ALL_BITS) -> Path | None:
        """The shortest path, or None if there is none. A body's is at most 1.4% too long.

        A start or goal that overlaps a wall is first moved clear, as `slide` would push it.
        """
        points, length = self._search(start, goal, mask)
        if length == np.inf:
            return None
        return Path(np.frombuffer(points).reshape(-1, 3)[:, :2].copy(), length)

    def distance(self, start: Point, goal: Point, *, mask: int = ALL_BITS) -> float:
        """The length of `path`, or infinity if there is none."""
        return self._search(start, goal, mask)[1]

    def _search(self, start: Point, goal: Point, mask: int) -> tuple[bytearray, float]:
        plans, mask = self._path_plans, queries.checked_mask(mask)
        return queries.path_between(plans.planner(plans.fixed_for(mask)), start, goal, mask)

    def distance_many(
        self,
        start: Points,
        goal: Points,
        *,
        mask: ArrayLike = ALL_BITS,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """`distance` for each row, as in `batch`."""
        plans, masks = self._path_plans, as_bits(mask, "mask", complements=True)
        distinct = np.unique(masks).tolist()
        fixed = [plans.fixed_for(each) for each in distinct]
        made = {each: plans.planner(each) for each in set(fixed)}
        planners = queries.Planners(distinct, tuple(map(made.__getitem__, fixed)))
        return queries.DISTANCE.run((start, goal, masks), workers, out, planners)[0]

    def toward(self, goal: Point, *, mask: int = ALL_BITS) -> Field:
        """A Field, which leads any number of bodies to one goal."""
        return Field(self, goal, mask=mask)

    def __repr__(self) -> str:
        return f"<Navigator of {len(self._walls)} segments, radius {self._radius}>"

    def __sizeof__(self) -> int:
        return sys.getsizeof(self._path_plans)

    def __reduce__(self) -> tuple[Any, ...]:
        return storage.reduced(self, Navigator, self._walls, self._radius, self._max_pairs)

    def __setstate__(self, state: Any) -> None:
        with storage.restoring(self, "Navigator", state, 3) as (walls, radius, limit):
            Navigator.__init__(self, walls, radius, max_pairs=limit)


class Field:
    """The way to one goal from everywhere, as `Navigator.toward` gives it. It is immutable."""

    __module__ = "segfast"
    __slots__ = ("__weakref__", "_goal", "_goal_tree", "_mask", "_navigator")

    def __init__(self, navigator: Navigator, goal: Point, *, mask: int = ALL_BITS) -> None:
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
        """As it was given."""
        return self._goal

    def step(self, p: Point) -> Step | None:
        """The next point to head for from `p` and the whole way left, or None with no path."""
        return queries.step_from(self._goal_tree, p)

    def step_many(self, p: Points, *, workers: int = 1) -> batch.Step:
        """`step` for each row, as in `batch`. With no path, the distance is infinite."""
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
