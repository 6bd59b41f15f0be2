from typing import final

from typing_extensions import Self

from segfast._grid.scene import Scene
from segfast._input.arrays import Array
from segfast._query.walls.pairs import Neighbourhoods

def vertices_by_place(scene: Scene, ends: Array) -> Array: ...

@final
class Sides:
    def __new__(
        cls,
        walls: Array,
        first_ends: Array,
        ends: Array,
        starts: Array,
        links: Array,
        around: Neighbourhoods,
        limit: int,
    ) -> Self: ...
    @property
    def across(self) -> Array: ...
    def group(self, around: Neighbourhoods, vertices: Array, in_chains: bool) -> Array: ...
