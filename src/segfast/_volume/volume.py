"""What the compiled search for `contains` is given, and a way to run it without an index."""

from __future__ import annotations

from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._query.solids.contains import CONTAINS, Volumes
from segfast._query.solids.scene import Scene
from segfast._tree.build import Tree

GROUND = 2  # the size of a weight on the ground; elsewhere it is 1


class Rim(NamedTuple):
    """The (k, 2, 3) open edges, and their cap if they have one."""

    ends: Array = np.empty((0, 2, 3))
    nodes: bytearray = bytearray()
    leaves: bytearray = bytearray()


class Winding(NamedTuple):
    """The fields of a `Volume`, which _query/solids/contains.pyx describes."""

    mask: int
    weights: Array
    ground: Rim = Rim()
    rest: Rim = Rim()
    is_even_odd: bool = False


def are_outside(points: Array, vertices: Array, triangles: Array, weights: Array) -> Array:
    """Whether each point is outside a closed surface of weighted triangles."""
    tree = Tree.of_triangles(vertices, triangles.astype(np.int32))
    scene = Scene(tree, np.ones(len(triangles), np.uint32), 3)
    volumes = Volumes(scene, (Winding(1, weights.astype(np.int8)),))
    return np.asarray(CONTAINS.run((points, 0), 1, None, volumes)[0] == 0)
