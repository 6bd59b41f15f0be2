"""What MeshIndex answers of bodies: sight with room to pass, sweeps and slides."""

from __future__ import annotations

from typing import TYPE_CHECKING

from segfast import batch
from segfast._input.arrays import ALL_BITS, Array, ArrayLike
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
        mask: ArrayLike = ALL_BITS,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """`line_of_sight` for each row, as in `batch`."""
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
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.MeshHit:
        """`sweep` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        steps = center, motion, radius, _axis_of(axis), mask
        return batch.MeshHit(*SWEEP.run(steps, workers, None, self._scene))

    def slide_many(
        self,
        center: Points,
        motion: Points,
        radius: ArrayLike,
        *,
        axis: Points | None = None,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.Move:
        """`slide` for each row, as in `batch`. The bodies do not meet each other."""
        steps = center, motion, radius, _axis_of(axis), mask
        return batch.Move(*SLIDE.run(steps, workers, None, self._scene))
