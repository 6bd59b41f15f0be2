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
        """List every pair of triangles that meet, exactly and whatever their layers.

        Args:
            other: A second `MeshIndex`, or its `(vertices, triangles)`. Then `second` is an index
                into it. Without it, this mesh's own pairs come once each, with `first < second`.
            joints: False leaves out pairs that share only a corner, or a whole side, of both.
                Corners are compared by position. A T-junction is not a joint.
            max_pairs: The most pairs to allow.
            workers: The number of threads, or -1 for all cores.

        Returns:
            `Pairs`, sorted by index. The `kind` is `CROSS` if the insides pass through each
            other, `OVERLAP` if they share an area, and otherwise `TOUCH`. The `point` is a corner
            of their intersection, correctly rounded: the first in (x, y, z) order.

        Raises:
            ValueError: As soon as more than `max_pairs` are found.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> blade = [(2, 1, -1), (2, 1, 1), (3, 1, 1)], [(0, 1, 2)]
            >>> floor.pairs(blade).point.tolist()
            [[2.0, 1.0, 0.0]]

        Notes:
            A triangle without area counts as the segment or point that it is. A segment is
            `CROSS` where its inside passes through that of a triangle or another segment. One in
            a triangle's plane can only `TOUCH` it.

            The time follows the number of triangles and of pairs that nearly meet. That holds for
            slanted slivers side by side, as in a finely cut cylinder, and with `joints=False` for
            fans, even stacked ones or cones tip to tip. It is closer to quadratic for thousands of:

            - long slivers in random directions, triangles on one edge, or closely nested shells;
            - triangles whose tips crowd round a point without being equal, so weld them first
              (`mesh.inspect` is slow there only if the tips are about `tol` or more apart);
            - triangles of two fans that overlap in one plane round different centres.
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
        """List every pair of boxes that meet, exactly and whatever their layers.

        Args:
            other: A second `BoxIndex`, or its `(lo, hi)`. Then `second` is an index into it.
                Without it, this index's own pairs come once each, with `first < second`.
            joints: False leaves out pairs that touch in only a corner, a whole edge or a whole
                face of both, as tiles in a grid do.
            max_pairs, workers: As for `MeshIndex.pairs`.

        Returns:
            `Pairs`, sorted by index. The `kind` is `OVERLAP` if the insides meet, and `TOUCH` if
            the boxes meet only on the boundary of one. The `point` is the low corner of the box
            that they share.

        Example:
            >>> from segfast import BoxIndex
            >>> BoxIndex([(0, 0), (2, 1)], [(3, 3), (5, 2)]).pairs().point.tolist()
            [[2.0, 1.0]]

        Notes:
            A flat box's inside is taken within its own plane, line or point. Two flat boxes that
            pass through each other, like the arms of a plus sign, are `CROSS`.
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
