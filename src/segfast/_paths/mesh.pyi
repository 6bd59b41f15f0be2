from typing import final

from segfast._input.arrays import Array

@final
class NavigationMesh:
    def __sizeof__(self) -> int: ...

def mesh_of(
    points: Array,
    point_layers: Array,
    origins: Array,
    twins: Array,
    edge_layers: Array,
    low: list[float],
    high: list[float],
) -> NavigationMesh: ...
