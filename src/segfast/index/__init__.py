"""The indexes: one query against all the walls of a level, or all the parts of a 3D scene."""

from segfast._query.walls.pairing import Pairs
from segfast.index._boxes import BoxIndex
from segfast.index._edges import EdgeIndex
from segfast.index._meshes import MeshIndex
from segfast.index._segments import SegmentIndex

__all__ = ["BoxIndex", "EdgeIndex", "MeshIndex", "Pairs", "SegmentIndex"]
