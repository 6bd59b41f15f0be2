from segfast._calls.batch.driver import Operation
from segfast._calls.results import Hit
from segfast._input.hints import Pair, Point
from segfast._query.running import Queries

SWEEP: Operation

class Sweeps(Queries):
    def sweep(
        self, center: Point, motion: Point, radius: float, *, mask: int | None = None
    ) -> Hit[Pair] | None: ...
