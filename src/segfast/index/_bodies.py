"""What MeshIndex answers of bodies: sight with room to pass, sweeps and slides."""

from __future__ import annotations

from typing import TYPE_CHECKING

from segfast import batch
from segfast._input.arrays import Array, ArrayLike
from segfast._input.points import is_zero
from segfast._move.capsule import SLIDE, Slides
from segfast._query.solids.sight import PASSAGE, SIGHT, SightLines
from segfast._query.solids.sweep import SWEEP, Sweeps

if TYPE_CHECKING:
    from segfast._input.hints import Points


def _axis_of(axis: Points | None) -> Points:
    return (0.0, 0.0, 0.0) if axis is None else axis


class MovingBodies(SightLines, Sweeps, Slides):
    __slots__ = ()

    def line_of_sight_many(
        self,
        a: Points,
        b: Points,
        *,
        radius: ArrayLike = 0.0,
        axis: Points | None = None,
        mask: ArrayLike | None = None,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """Test whether each of many ways is clear.

        Args:
            a, b, radius, axis, mask: As for `line_of_sight`, once or for each row.
            out: An array to fill with the result.
            workers: The number of threads, or -1 for all cores.

        Returns:
            An array of bools.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.line_of_sight_many((1, 1, 5), [(1, 1, 0), (1, 1, -1)]).tolist()
            [True, False]
        """
        if axis is None and is_zero(radius):
            return SIGHT.run((a, b, mask), workers, out, self._scene)[0]
        ways = a, b, radius, _axis_of(axis), mask
        return PASSAGE[axis is not None].run(ways, workers, out, self._scene)[0]

    def sweep_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike,
        *,
        axis: Points | None = None,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.MeshHit:
        """Find the first triangle that blocks each of many bodies.

        Args:
            center, motion, radius, axis, mask: As for `sweep`, once or for each row.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.MeshHit` of arrays. A miss has index -1 and NaN elsewhere.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.sweep_many((1, 1, 3), (0, 0, -4), radius=[1, 2]).t.tolist()
            [0.5, 0.25]
        """
        steps = center, motion, radius, _axis_of(axis), mask
        return batch.MeshHit(*SWEEP.run(steps, workers, None, self._scene))

    def slide_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike,
        *,
        axis: Points | None = None,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.Move:
        """Move many bodies, each as `slide` would. They do not collide with each other.

        Args:
            center, motion, radius, axis, mask: As for `slide`, once or for each row.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.Move` of arrays.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.slide_many([(1, 1, 3), (1, 1, 9)], (0, 0, -4), radius=1).position.tolist()
            [[1.0, 1.0, 1.0], [1.0, 1.0, 5.0]]
        """
        steps = center, motion, radius, _axis_of(axis), mask
        return batch.Move(*SLIDE.run(steps, workers, None, self._scene))
