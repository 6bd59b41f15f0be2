"""MeshIndex, EdgeIndex and BoxIndex: one query against all the triangles, edges or boxes.

A pickle's fields in format 1 are the shapes of the input arrays and then of the layers, their
little-endian bytes, and the checksum of the shapes' repr and those bytes.
"""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from segfast import batch
from segfast._core.machine import guarded
from segfast._input.arrays import ALL_BITS, Array, ArrayLike, as_bits, as_flag, as_indices, np
from segfast._input.meshes import as_boxes, as_corners, as_radii, as_vertices
from segfast._input.segments import as_layers
from segfast._query.solids import contains, nearest, raycast, sight
from segfast._query.solids.contains import Volumes
from segfast._query.solids.gather import boxes_in_box, items_along
from segfast._query.solids.scene import Scene
from segfast._tree.build import Tree
from segfast._volume.winding import winding_of
from segfast.index import _storage as storage
from segfast.index._base import SLOTS, Index

if TYPE_CHECKING:
    from segfast._input.hints import Coordinates, Point, Points, Rows

_MOST_VOLUMES = 64  # that an index remembers: enough for each layer alone, under either rule


class TreeIndex(Index):
    """What the three indexes on the BVH share beyond what all indexes do."""

    __slots__ = ()
    _PICKLED_COUNT = 3
    _STORED: ClassVar[tuple[str, ...]]  # the type of each of its arrays in a pickle

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        """Check the arguments, make the tree, and call `_add_layers`."""
        raise NotImplementedError

    def _add_layers(self, arrays: tuple[Array, ...], layers: Any, tree: Tree) -> None:
        self._assemble(arrays, as_layers(layers, len(tree), self._ITEM[0]), tree)

    def _new_scene(self) -> Scene:
        return Scene(self._search_structure, self._layers, self._input_arrays[0].shape[1])

    def _corners(self) -> tuple[Array, Array]:
        """Arrays of points whose least and greatest coordinates are the bounds."""
        vertices, numbers = self._input_arrays[:2]
        used = np.zeros(len(vertices), bool)
        used[numbers] = True
        return (vertices[used],) * 2

    @property
    @guarded
    def bounds(self) -> tuple[Coordinates, Coordinates] | None:
        """The low and high corners of the items, without any radius, or None if there are none."""
        if not len(self):
            return None
        low, high = self._corners()
        low, high = low.min(axis=0) + 0.0, high.max(axis=0) + 0.0  # adding turns -0.0 into 0.0
        return tuple(low.tolist()), tuple(high.tolist())

    def _pickled_fields(self) -> tuple[Any, ...]:
        arrays = (*self._input_arrays, self._layers)
        shapes = tuple(array.shape for array in arrays)
        kinds = zip(arrays, (*self._STORED, "<u4"), strict=True)
        parts = tuple(array.astype(kind).tobytes() for array, kind in kinds)
        return shapes, parts, storage.checksum(repr(shapes).encode(), *parts)

    def _restore_pickled(self, fields: tuple[Any, ...]) -> None:
        shapes, parts, checksum = fields
        storage.verify(checksum, repr(shapes).encode(), *parts)
        stored = zip(parts, (*self._STORED, "<u4"), shapes, strict=True)
        *arrays, layers = (np.frombuffer(p, kind).reshape(shape) for p, kind, shape in stored)
        self._build(tuple(arrays), layers)


class MeshIndex(
    raycast.MeshRaycasts,
    sight.SightLines,
    nearest.NearestTriangles,
    contains.Containments,
    TreeIndex,
):
    """An immutable set of triangles, safe to share between threads.

    `vertices` is (n, 3) numbers and `triangles` (m, 3) vertex numbers, and both are copied.
    `layers` and `mask` are as in SegmentIndex. A triangle is closed and two-sided, every
    decision is exact, and ties go to the lowest index. NaN or infinity is a ValueError, except in a
    row of a `_many` query, which is as in `batch`.
    """

    __module__ = "segfast"
    __slots__ = SLOTS
    _ITEM, _STORED = ("triangle", "triangles"), ("<f8", "<i4")

    def __init__(
        self, vertices: Points, triangles: Rows, *, layers: ArrayLike | None = None
    ) -> None:
        self._build((vertices, triangles), layers)

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        vertices = as_vertices(arrays[0])
        triangles = as_corners(arrays[1], "triangles", 3, len(vertices))
        self._add_layers((vertices, triangles), layers, Tree.of_triangles(vertices, triangles))

    @property
    def vertices(self) -> Array:
        """The read-only (n, 3) float64 array."""
        return self._input_arrays[0].view()

    @property
    def triangles(self) -> Array:
        """The read-only (m, 3) int32 array."""
        return self._input_arrays[1].view()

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
        return as_indices(items_along(self._scene, a, b, mask))


class EdgeIndex(raycast.EdgeRaycasts, nearest.NearestEdges, TreeIndex):
    """An immutable set of 3D edges, or with a `radius` capsules, safe to share between threads.

    `edges` is (m, 2) vertex numbers, and `radius` one number or one for each edge. The rest is as
    in MeshIndex.
    """

    __module__ = "segfast"
    __slots__ = SLOTS
    _ITEM, _STORED = ("edge", "edges"), ("<f8", "<i4", "<f8")

    def __init__(
        self,
        vertices: Points,
        edges: Rows,
        *,
        radius: ArrayLike = 0.0,
        layers: ArrayLike | None = None,
    ) -> None:
        self._build((vertices, edges, radius), layers)

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        vertices = as_vertices(arrays[0])
        edges = as_corners(arrays[1], "edges", 2, len(vertices))
        radii = as_radii(arrays[2], len(edges))
        self._add_layers((vertices, edges, radii), layers, Tree.of_edges(vertices, edges, radii))

    @property
    def vertices(self) -> Array:
        """The read-only (n, 3) float64 array."""
        return self._input_arrays[0].view()

    @property
    def edges(self) -> Array:
        """The read-only (m, 2) int32 array."""
        return self._input_arrays[1].view()

    @property
    def radius(self) -> Array:
        """The read-only array of each edge's radius."""
        return self._input_arrays[2].view()

    def raycast_many(
        self,
        origin: Points,
        direction: Points,
        *,
        radius: ArrayLike = 0.0,
        max_t: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        through: bool = False,
        workers: int = 1,
    ) -> batch.Hit:
        """`raycast` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        rays = origin, direction, max_t, mask, radius
        cast = raycast.EDGE_RAYCAST[as_flag(through, "through")]
        return batch.Hit(*cast.run(rays, workers, None, self._scene))

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        workers: int = 1,
    ) -> batch.Nearest:
        """`nearest` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        found = nearest.EDGE_NEAREST.run((p, max_distance, mask), workers, None, self._scene)
        return batch.Nearest(*found)


class BoxIndex(raycast.BoxRaycasts, TreeIndex):
    """An immutable set of closed boxes, 2D or 3D, safe to share between threads.

    `lo` and `hi` are (n, 2) or (n, 3) corners, and a box may be flat. The rest is as in MeshIndex.
    """

    __module__ = "segfast"
    __slots__ = SLOTS
    _ITEM, _STORED = ("box", "boxes"), ("<f8", "<f8")

    def __init__(self, lo: Points, hi: Points, *, layers: ArrayLike | None = None) -> None:
        self._build((lo, hi), layers)

    def _build(self, arrays: tuple[Any, ...], layers: Any) -> None:
        corners = as_boxes(*arrays)
        self._add_layers(corners, layers, Tree.of_boxes(*corners))

    def _corners(self) -> tuple[Array, Array]:
        return self._input_arrays[0], self._input_arrays[1]

    @property
    def lo(self) -> Array:
        """The read-only array of low corners."""
        return self._input_arrays[0].view()

    @property
    def hi(self) -> Array:
        """The read-only array of high corners."""
        return self._input_arrays[1].view()

    def raycast_many(
        self,
        origin: Points,
        direction: Points,
        *,
        max_t: ArrayLike = inf,
        mask: ArrayLike = ALL_BITS,
        through: bool = False,
        workers: int = 1,
    ) -> batch.BoxHit:
        """`raycast` for each row, as in `batch`. A miss has index -1 and NaN elsewhere."""
        cast = raycast.BOX_RAYCAST[self._scene.dim, as_flag(through, "through")]
        return batch.BoxHit(*cast.run((origin, direction, max_t, mask), workers, None, self._scene))

    def query(self, a: Point, b: Point, *, mask: int = ALL_BITS) -> Array:
        """The indices of all boxes that the segment ab meets, in exact order from a."""
        return as_indices(items_along(self._scene, a, b, mask))

    def query_box(self, lo: Point, hi: Point, *, mask: int = ALL_BITS) -> Array:
        """The sorted indices of all boxes that meet a closed box. Exact."""
        return np.sort(as_indices(boxes_in_box(self._scene, lo, hi, mask)))
