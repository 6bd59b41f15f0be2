from typing import final

from typing_extensions import Self

from segfast._input.arrays import Array
from segfast._query.walls.pairs import Neighbourhoods

@final
class Sides:
    def __new__(cls, walls: int, vertices: int) -> Self: ...
    def find(
        self,
        around: Neighbourhoods,
        owners: Array,
        ends: Array,
        starts: Array,
        links: Array,
        found: Array,
        limit: int,
    ) -> bool: ...
    def group(
        self, around: Neighbourhoods, vertices: Array, found: Array, in_chains: bool
    ) -> None: ...
