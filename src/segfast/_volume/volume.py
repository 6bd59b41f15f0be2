"""What the compiled search for `contains` is given."""

from __future__ import annotations

from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._query.solids import queries as searches
from segfast._query.solids.volumes import Volumes
from segfast._tree.build import Tree
from segfast._tree.scene import Scene

GROUND = 2  # the size of a weight on the ground; elsewhere it is 1


class Winding(NamedTuple):
    """The fields of a `Volume`, in _tree/volumes.pxd."""

    mask: int
    weights: Array
    rim: Array = np.empty((0, 2, 3))
    ground_edges: int = 0
    is_even_odd: bool = False


def are_outside(points: Array, vertices: Array, triangles: Array, weights: Array) -> Array:
    """Of a closed surface."""
    tree = Tree.of_triangles(vertices, triangles.astype(np.int32))
    scene = Scene(tree, np.ones(len(triangles), np.uint32), 3)
    volumes = Volumes(scene, (Winding(1, weights.astype(np.int8)),))
    return np.asarray(searches.CONTAINS.run((points, 0), 1, None, volumes)[0] == 0)
