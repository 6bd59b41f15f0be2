"""What MeshIndex answers of bodies: sight with room to pass, sweeps and slides."""

from __future__ import annotations

from typing import TYPE_CHECKING

from segfast._input.arrays import ALL_BITS, Array, ArrayLike
from segfast._query.solids import sight

if TYPE_CHECKING:
    from segfast._input.hints import Points


class MovingBodies(sight.SightLines):
    __slots__ = ()

    def line_of_sight_many(
        self,
        a: Points,
        b: Points,
        *,
        mask: ArrayLike = ALL_BITS,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """`line_of_sight` for each row, as in `batch`."""
        return sight.SIGHT.run((a, b, mask), workers, out, self._scene)[0]
