from typing import final

from typing_extensions import Self

from segfast._calls.batch.job import Subject
from segfast._grid.build import Structure
from segfast._input.arrays import Array

@final
class Scene(Subject):
    def __new__(cls, structure: Structure, layers: Array | None) -> Self: ...
    def __len__(self) -> int: ...
