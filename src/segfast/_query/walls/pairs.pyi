from typing import final

from typing_extensions import Self

from segfast._grid.scene import Scene
from segfast._input.arrays import Array
from segfast._query.pair_search import PairSearch

@final
class Meetings(PairSearch):
    def __new__(cls, scene: Scene, other: Scene | None, joints: bool) -> Self: ...

@final
class Neighbourhoods(PairSearch):
    def __new__(cls, scene: Scene, points: Array | None, radius: float) -> Self: ...

def describe_joints(
    first: Array, second: Array, mine: Array, others: Array, kind: Array, point: Array
) -> None: ...
