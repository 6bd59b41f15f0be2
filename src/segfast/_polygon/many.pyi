from typing import final

from typing_extensions import Self

from segfast._calls.batch.driver import Operation
from segfast._calls.batch.job import Subject

@final
class Polygon(Subject):
    def __new__(cls, edges: bytearray, plan: object) -> Self: ...

LOCATE: Operation
