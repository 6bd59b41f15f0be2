"""MeshIndex: one query against all the triangles of a scene."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING, Any, Literal

from segfast import batch
from segfast._core.publishing import published
from segfast._input.arrays import (
    ALL_BITS,
    Array,
    ArrayLike,
    as_flag,
    as_indices,
    as_masks,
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


@published
class MeshIndex(
    raycast.MeshRaycasts,
    nearest.NearestTriangles,
    contains.Containments,
    MovingBodies,
    MeshPairs,
    TreeIndex,
):
    """A 3D scene of triangles, indexed for rays, nearest points, containment and moving bodies.

    The index copies its input and is immutable, so threads can share it. It may be empty. It has
    a `len()`, and pickles its input with a checksum.

    Args:
        vertices: An (n, 3) array of numbers, which may be float32, or flat as Blender's
            `foreach_get` fills it.
        triangles: An (m, 3) array of vertex numbers, of any integer type. It cannot be flat,
            since a flat array does not show whether it holds triangles or quads.
        layers: 32 bits, given once or for each triangle. The default is 1.

    Raises:
        ValueError: For NaN, infinity, a vertex number out of range or a quad. It names the row.

    Example:
        >>> from segfast import MeshIndex
        >>> corners = [(0, 0, 0), (4, 0, 0), (4, 4, 0), (0, 4, 0)]
        >>> MeshIndex(corners, [(0, 1, 2), (0, 2, 3)])
        <MeshIndex of 2 triangles>

    Notes:
        A triangle has two sides and includes its edges. Its front is the side from which its
        corners run counter-clockwise. Ties go to the lowest index unless a method says otherwise.

        The search tree skips distant triangles by float32 tests, measured from the middle of the
        scene. That never changes an answer, but a second cluster far from the middle is searched
        slowly: rays take about twice as long if it is 100,000 triangle widths away, and thirty
        times as long at five million. Give such a cluster its own index. A query that starts very
        far from the scene is slow too.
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
        """Join many meshes into one index, placing each by its matrix.

        Args:
            meshes: Items of `(vertices, triangles)` or `(vertices, triangles, matrix)`. A matrix
                is a 4 x 4 array, nested list or `mathutils.Matrix` with its translation in the
                last column, or None.
            layers: 32 bits, given once or for each item.

        Returns:
            A `MeshIndex` of all the triangles in order, whose `source` has each triangle's item.

        Raises:
            ValueError: If a matrix's last row is not (0, 0, 0, 1), as in a projection. The 1 may
                be off by 1e-5, as after an inversion in float32. Errors name the item and row.

        Example:
            >>> from segfast import MeshIndex
            >>> tile = [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]
            >>> raised = [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 3), (0, 0, 0, 1)]
            >>> scene = MeshIndex.from_meshes([tile, (*tile, raised)])
            >>> scene.source.tolist(), scene.bounds
            ([0, 1], ((0.0, 0.0, 0.0), (1.0, 1.0, 3.0)))

        Notes:
            - Transpose Maya's and Unreal's matrices, which multiply row vectors. Forgetting to
              is only detected if the matrix has a translation.
            - Each coordinate is `((a*x + b*y) + c*z) + d` in doubles, with the same bits on every
              platform. Queries are exact for these placed vertices, which `vertices` holds.
            - If a matrix mirrors (its exact determinant is negative), each triangle's last two
              corners are swapped so that it still faces outward. That swaps a hit's `u` and `v`.
            - `meshes` may be a generator that reuses its buffers, since each item is read before
              the next is requested. Items that hold the same two arrays are checked only once.
            - Instances are copied, so every placed triangle takes memory.
        """
        vertices, triangles, source, count = as_instances(meshes)
        bits = as_layers(layers, count, "mesh")[source]
        tree = Tree.of_triangles(vertices, triangles)
        return cls.__new__(cls)._assemble((vertices, triangles, source), bits, tree)

    def with_layers(self, layers: ArrayLike | None) -> Self:
        """Make an index of the same triangles with new layers, without rebuilding the tree.

        Args:
            layers: 32 bits, given once or for each triangle, even after `from_meshes`. Every query
                except `pairs` ignores a triangle whose layers are 0.

        Returns:
            A new `MeshIndex`, with the same `source`.

        Example:
            >>> from segfast import MeshIndex
            >>> hatch = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> hatch.with_layers(0).line_of_sight((1, 1, 5), (1, 1, -5))
            True
        """
        copy = TreeIndex.with_layers(self, layers)
        if hasattr(self, "_cached_normals"):
            object.__setattr__(copy, "_cached_normals", self._cached_normals)
        return copy

    @property
    def vertices(self) -> Array:
        """The vertices, as a read-only (n, 3) float64 array."""
        return self._input_arrays[0].view()

    @property
    def triangles(self) -> Array:
        """Each triangle's vertex numbers, as a read-only (m, 3) int32 array."""
        return self._input_arrays[1].view()

    @property
    def source(self) -> Array | Any:  # Any for None: the caller knows how the index was made
        """Each triangle's item in `from_meshes`, or None if the index was not made that way.

        Pickles keep it. Triangle `i` is row `i - np.searchsorted(source, source[i])` of its item.
        """
        return self._input_arrays[2].view() if len(self._input_arrays) > 2 else None

    @property
    def normals(self) -> Array:
        """The unit normal of each triangle's front, as a read-only (m, 3) array.

        A hit's normal has the same bits but for the sign, unless the hit is edge-on. Each
        coordinate is within 2**-50 of the true one, however thin, large or small the triangle.
        A triangle without area has (0, 0, 0). The array is computed on first use and then kept.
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
        mask: ArrayLike | None = None,
        through: bool = False,
        workers: int = 1,
    ) -> batch.MeshHit:
        """Find the first triangle that each of many rays hits.

        Args:
            origin, direction, min_t, max_t, mask: As for `raycast`, once or for each row.
            cull_back, through: As for `raycast`, once for all rows.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.MeshHit` of arrays. A miss has index -1 and NaN elsewhere.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.raycast_many([(1, 1, 5), (9, 9, 5)], (0, 0, -1)).t.tolist()
            [5.0, nan]
        """
        after = () if min_t is None else (min_t,)
        rays = origin, direction, max_t, mask, float(as_flag(cull_back, "cull_back")), *after
        cast = raycast.MESH_RAYCAST[min_t is not None, as_flag(through, "through")]
        return batch.MeshHit(*cast.run(rays, workers, None, self._scene))

    def nearest_many(
        self,
        p: Points,
        *,
        max_distance: ArrayLike = inf,
        mask: ArrayLike | None = None,
        workers: int = 1,
    ) -> batch.MeshNearest:
        """Find the nearest point of the mesh to each of many points.

        Args:
            p, max_distance, mask: As for `nearest`, once or for each row.
            workers: The number of threads, or -1 for all cores.

        Returns:
            A `batch.MeshNearest` of arrays. A miss has index -1 and NaN elsewhere.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.nearest_many([(1, 1, 2), (7, 0, 4)]).distance.tolist()
            [2.0, 5.0]
        """
        found = nearest.MESH_NEAREST.run((p, max_distance, mask), workers, None, self._scene)
        return batch.MeshNearest(*found)

    def contains_many(
        self,
        p: Points,
        *,
        rule: Literal["nonzero", "even_odd"] = "nonzero",
        mask: ArrayLike | None = None,
        out: Array | None = None,
        workers: int = 1,
    ) -> Array:
        """Test whether each of many points is inside the mesh.

        Args:
            p, mask: As for `contains`, once or for each row.
            rule: As for `contains`, once for all rows.
            out: An array to fill with the result.
            workers: The number of threads, or -1 for all cores.

        Returns:
            An int8 array of `Containment` codes: 0 outside, 1 on the boundary and 2 inside.

        Example:
            >>> from segfast import MeshIndex
            >>> corners = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 0, 4)]
            >>> tent = MeshIndex(corners, [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])
            >>> tent.contains_many([(1, 1, 1), (1, 1, 2), (1, 1, 3)]).tolist()
            [2, 1, 0]
        """
        mask = ALL_BITS if mask is None else mask
        if type(mask) is int and 0 <= mask <= ALL_BITS:
            return contains.CONTAINS.run((p, 0), workers, out, self._volumes(mask, rule))[0]
        bits = as_masks(mask) & np.bitwise_or.reduce(self._layers)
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

    def query(self, a: Point, b: Point, *, mask: int | None = None) -> Array:
        """List every triangle that a segment meets.

        Args:
            a, b: The ends of the segment.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            An array of the triangles' indices, in exact order from `a`.

        Example:
            >>> from segfast import MeshIndex
            >>> corners = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 0, 4)]
            >>> tent = MeshIndex(corners, [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])
            >>> tent.query((1, 1, 9), (1, 1, -9)).tolist()
            [2, 0]
        """
        return as_indices(items_along(self._scene, a, b, 0.0, mask))

    def within(self, p: Point, distance: float, *, mask: int | None = None) -> batch.MeshNearest:
        """List every triangle within a distance of a point.

        Args:
            p: The point to measure from.
            distance: The greatest distance that counts. It may be infinite.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `batch.MeshNearest` of arrays, ordered by exact distance, nearest first. Each row is
            what `nearest` would give for that triangle alone.

        Example:
            >>> from segfast import MeshIndex
            >>> corners = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 0, 4)]
            >>> tent = MeshIndex(corners, [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])
            >>> tent.within((1, 1, 0.5), 0.9).index.tolist()
            [0, 2]
        """
        return batch.MeshNearest(*near_columns(*items_near(self._scene, p, distance, mask), 2))
