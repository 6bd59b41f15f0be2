from typing import final

from typing_extensions import Self

from segfast._grid.scene import Scene
from segfast._input.arrays import Array

@final
class Meetings:
    def __new__(cls, scene: Scene, other: Scene | None, joints: bool) -> Self: ...
    def find(self, start: int, stop: int) -> tuple[int, bytearray]: ...

@final
class Neighbourhoods:
    def __new__(cls, scene: Scene, points: Array | None, radius: float) -> Self: ...
    def find(self, start: int, stop: int) -> tuple[int, bytearray]: ...

def describe_joints(
    first: Array, second: Array, mine: Array, others: Array, kind: Array, point: Array
) -> None: ...
