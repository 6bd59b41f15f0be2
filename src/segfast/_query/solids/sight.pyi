from segfast._calls.batch.driver import Operation
from segfast._input.hints import Point
from segfast._query.running import Queries

SIGHT: Operation
PASSAGE: tuple[Operation, Operation]

class SightLines(Queries):
    def line_of_sight(
        self,
        a: Point,
        b: Point,
        *,
        radius: float = 0.0,
        axis: Point | None = None,
        mask: int | None = None,
    ) -> bool: ...
