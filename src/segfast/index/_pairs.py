"""The pairs of triangles, or of boxes, that meet."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

from segfast._calls.batch.threads import spread
from segfast._core.machine import guarded
from segfast._input.arrays import np
from segfast._query.collecting import Budget, as_limit, collect
from segfast._query.solids.pairs import Meetings, describe
from segfast._query.walls.pairing import MAX_PAIRS, Pairs, too_many

if TYPE_CHECKING:
    from segfast._input.hints import Points, Rows
    from segfast.index._boxes import BoxIndex
    from segfast.index._meshes import MeshIndex


class MeshPairs:
    __slots__ = ()

    def pairs(
        self,
        other: MeshIndex | tuple[Points, Rows] | None = None,
        *,
        joints: bool = True,
        max_pairs: int = MAX_PAIRS,
        workers: int = 1,
    ) -> Pairs:
        """All pairs of triangles that meet, on any layer: with `other`'s, or first < second.

        `other` is an index, or the (vertices, triangles) of one. The `kind` is CROSS if their
        insides pass through each other, OVERLAP if they share an area, and otherwise TOUCH. The
        `point` is a corner of what they share, correctly rounded. `joints=False` leaves out pairs
        that share only a corner, or a whole side, of both. More than `max_pairs` is a ValueError.
        """
        return _pairs(self, other, "(vertices, triangles)", joints, max_pairs, workers)


class BoxPairs:
    __slots__ = ()

    def pairs(
        self,
        other: BoxIndex | tuple[Points, Points] | None = None,
        *,
        joints: bool = True,
        max_pairs: int = MAX_PAIRS,
        workers: int = 1,
    ) -> Pairs:
        """All pairs of boxes that meet, on any layer: with `other`'s, or first < second.

        `other` is an index, or the (lo, hi) of one. The `kind` is OVERLAP if their insides meet,
        CROSS if those of two flat boxes pass through each other, and otherwise TOUCH. The `point`
        is the low corner of what they share. `joints=False` leaves out pairs that touch in only a
        corner, a whole edge or a whole face of both. More than `max_pairs` is a ValueError.
        """
        return _pairs(self, other, "(lo, hi)", joints, max_pairs, workers)


def _as_index(other: Any, kind: type, arguments: str) -> Any:
    if isinstance(other, kind):
        return other
    if not isinstance(other, (tuple, list)) or len(other) != 2:
        raise TypeError(
            f"other must be a {kind.__name__} or its {arguments}, not {type(other).__name__}"
        )
    try:
        return kind(*other)
    except (TypeError, ValueError) as error:
        raise (TypeError if isinstance(error, TypeError) else ValueError)(
            f"other: {error}"
        ) from None


@guarded
def _pairs(index: Any, other: Any, arguments: str, joints: bool, limit: int, workers: int) -> Pairs:
    budget = Budget(as_limit(limit), partial(too_many, items=index._ITEM[1]))
    rival = index if other is None else _as_index(other, index._public_class(), arguments)
    dim, its_dim = index._scene.dim, rival._scene.dim  # 0 for an empty list of boxes
    if dim and its_dim and dim != its_dim:
        raise ValueError(f"other has {its_dim}D boxes, but this index has {dim}D ones")

    second_tree = None if other is None else rival._search_structure
    first, second = collect(Meetings(index._search_structure, second_tree, joints), budget, workers)
    kind, point = np.empty(len(first), np.int8), np.empty((len(first), dim or its_dim))
    arrays = first, second, index._input_arrays, rival._input_arrays, kind, point
    spread(partial(describe, *arrays), len(first), workers)
    return Pairs(first, second, kind, point)
