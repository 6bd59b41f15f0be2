"""MeshIndex: one query against all the triangles of a scene."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any, Literal

from segfast import batch
from segfast._input.arrays import (
    ALL_BITS,
    Array,
    ArrayLike,
    as_bits,
    as_flag,
    as_indices,
    frozen,
    np,
)
from segfast._input.instances import as_instances
from segfast._input.meshes import as_corners, as_vertices
from segfast._input.segments import as_layers
from segfast._query.solids import contains, nearest, raycast
from segfast._query.solids.contains import Volumes
from segfast._query.solids.gather import items_along, items_near
from segfast._tree.build import Tree
from segfast._volume.winding import winding_of
from segfast.index._base import SLOTS, near_columns
from segfast.index._bodies import MovingBodies
from segfast.index._pairs import MeshPairs
from segfast.index._tree import TreeIndex

if TYPE_CHECKING:
    from typing_extensions import Self

    from segfast._input.hints import Meshes, Point, Points, Rows

_MOST_VOLUMES = 64  # that an index remembers: enough for each layer alone, under either rule


class MeshIndex(
    raycast.MeshRaycasts,
    nearest.NearestTriangles,
    contains.Containments,
    MovingBodies,
    MeshPairs,
    TreeIndex,
):
    """An immutable set of triangles, safe to share between threads.

    `vertices` is (n, 3) numbers and `triangles` (m, 3) vertex numbers, and both are copied.
    `layers` and `mask` are as in SegmentIndex. A triangle is closed and two-sided, every
    decision is exact, and ties go to the lowest index. NaN or infinity is a ValueError, except in a
    row of a `_many` query, which is as in `batch`.
    """

    __module__ = "segfast"
    __slots__ = (*SLOTS, "_cached_normals")
    # `_input_arrays` holds the vertices, the triangles, and then their source if they have one.
    _ITEM, _STORED = ("triangle", "triangles"), ("<f8", "<i4", "<i8")
    _cached_normals: Array  # unset until they are asked for

    def __init__(
        self, vertices: Points, triangles: Rows, *, layers: ArrayLike | None = None
    ) -> None:
        self._build((vertices, triangles), layers)

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        vertices = as_vertices(arrays[0])
        triangles = as_corners(arrays[1], "triangles", 3, len(vertices))
        source = (array.astype(np.int64).reshape(len(triangles)) for array in arrays[2:])
        tree = Tree.of_triangles(vertices, triangles)
        self._add_layers((vertices, triangles, *source), layers, tree)

    @classmethod
    def from_meshes(cls, meshes: Meshes, *, layers: ArrayLike | None = None) -> Self:
        """One index of `(vertices, triangles)` or `(vertices, triangles, matrix)` items.

        A matrix is 4 x 4, with its translation in the last column. If it mirrors, the last two
        corners of each triangle are swapped, so that the faces still look outward. `layers` may
        differ for each item, and `.source` gives each triangle's item.

        >>> from segfast import MeshIndex
        >>> tile = [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]
        >>> raised = [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 3), (0, 0, 0, 1)]
        >>> scene = MeshIndex.from_meshes([tile, (*tile, raised)])
        >>> scene.source.tolist(), scene.bounds
        ([0, 1], ((0.0, 0.0, 0.0), (1.0, 1.0, 3.0)))
        """
        vertices, triangles, source, count = as_instances(meshes)
        bits = as_layers(layers, count, "mesh")[source]
        tree = Tree.of_triangles(vertices, triangles)
        return cls.__new__(cls)._assemble((vertices, triangles, source), bits, tree)

    def with_layers(self, layers: ArrayLike | None) -> Self:
        """The same triangles with new layers, one for each, sharing the search structure."""
        copy = super().with_layers(layers)
        if hasattr(self, "_cached_normals"):
            object.__setattr__(copy, "_cached_normals", self._cached_normals)
        return copy

    @property
    def vertices(self) -> Array:
        """The read-only (n, 3) float64 array."""
        return self._input_arrays[0].view()

    @property
    def triangles(self) -> Array:
        """The read-only (m, 3) int32 array."""
        return self._input_arrays[1].view()

    @property
    def source(self) -> Array | Any:  # Any for None: the caller knows how the index was made
        """Each triangle's item of `from_meshes`, or None if the index was not made by that."""
        return self._input_arrays[2].view() if len(self._input_arrays) > 2 else None

    @property
    def normals(self) -> Array:
        """The read-only (m, 3) unit normals, on the side where the corners run counter-clockwise.

        A hit's normal is its triangle's, or that negated. A triangle without area has (0, 0, 0).
        """
        if not hasattr(self, "_cached_normals"):
            normals = np.empty((len(self), 3))
            self._scene.write_normals(normals)
            object.__setattr__(self, "_cached_normals", frozen(normals))
        return self._cached_normals.view()

    def raycast_many(
        self,
        origin: Points,
        direction: Points,
        *,
        min_t: ArrayLike | None = None,
        max_t: ArrayLike = inf,
        cull_back: bool = False,
        mask: ArrayLike = ALL_BITS,
        through: bool = False,
        workers: int = 1,
    ) -> batch.MeshHit:
        """`raycast` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        after = () if min_t is None else (min_t,)
        rays = origin, direction, max_t, mask, float(as_flag(cull_back, "cull_back")), *after
        cast = raycast.MESH_RAYCAST[min_t is not None, as_flag(through, "through")]
        return batch.MeshHit(*cast.run(rays, workers, None, self._scene))

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.MeshNearest:
        """`nearest` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        found = nearest.MESH_NEAREST.run((p, max_distance, mask), workers, None, self._scene)
        return batch.MeshNearest(*found)

    def contains_many(
        self,
        p: Points,
        *,
        rule: Literal["nonzero", "even_odd"] = "nonzero",
        mask: ArrayLike = ALL_BITS,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """`contains` for each row, as in `batch`: Containment codes, positive unless outside."""
        if type(mask) is int and 0 <= mask <= ALL_BITS:
            return contains.CONTAINS.run((p, 0), workers, out, self._volumes(mask, rule))[0]
        bits = as_bits(mask, "mask", complements=True) & np.bitwise_or.reduce(self._layers)
        masks, which = np.unique(bits, return_inverse=True)
        windings = tuple(self._volumes(one, rule).windings[0] for one in masks.tolist() or [0])
        rows = p, which.reshape(bits.shape)
        return contains.CONTAINS.run(rows, workers, out, Volumes(self._scene, windings))[0]

    def _volumes(self, mask: int, rule: str) -> Volumes:
        """What the triangles that one mask sees enclose, worked out on first use.

        The compiled `contains` looks in the same cache, by the bare mask for the default rule.
        """
        if not isinstance(rule, str) or rule not in ("nonzero", "even_odd"):
            error = ValueError if isinstance(rule, str) else TypeError
            raise error(f'rule must be "nonzero" or "even_odd", not {rule!r}')
        known, key = self._scene.volumes, mask if rule == "nonzero" else (mask, rule)
        volumes: Volumes | None = known.get(key)
        if volumes is None:
            if len(known) >= _MOST_VOLUMES:
                known.clear()
            winding = winding_of(self.vertices, self.triangles, self._layers, mask, rule)
            volumes = known[key] = Volumes(self._scene, (winding,))
        return volumes

    def query(self, a: Point, b: Point, *, mask: int = ALL_BITS) -> Array:
        """The indices of all triangles that the segment ab meets, in exact order from a."""
        return as_indices(items_along(self._scene, a, b, 0.0, mask))

    def within(self, p: Point, distance: float, *, mask: int = ALL_BITS) -> batch.MeshNearest:
        """All triangles at most `distance` from p, nearest first, each as `nearest` gives it."""
        return batch.MeshNearest(*near_columns(*items_near(self._scene, p, distance, mask), 2))
