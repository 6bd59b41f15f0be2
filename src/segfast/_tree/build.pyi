from typing import final

from segfast._input.arrays import Array

@final
class Tree:
    @staticmethod
    def of_triangles(vertices: Array, triangles: Array) -> Tree: ...
    @staticmethod
    def of_edges(
        vertices: Array, edges: Array, radii: Array | None, hasty: bool = False
    ) -> Tree: ...
    @staticmethod
    def of_boxes(lo: Array, hi: Array, hasty: bool = False) -> Tree: ...
    def __len__(self) -> int: ...
