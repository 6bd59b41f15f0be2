"""The indexes: one query against all the walls of a level, or all the parts of a 3D scene."""

from segfast._query.walls.pairing import Pairs
from segfast.index._segments import SegmentIndex
from segfast.index._solids import BoxIndex, EdgeIndex, MeshIndex

__all__ = ["BoxIndex", "EdgeIndex", "MeshIndex", "Pairs", "SegmentIndex"]
