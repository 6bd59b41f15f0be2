from typing import final

from typing_extensions import Self

from segfast._batch.driver import Operation
from segfast._batch.job import Subject

@final
class Polygon(Subject):
    def __new__(cls, edges: bytearray, plan: object) -> Self: ...

LOCATE: Operation
