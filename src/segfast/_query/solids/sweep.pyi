from segfast._calls.batch.driver import Operation
from segfast._calls.results import MeshHit
from segfast._input.hints import Point
from segfast._query.running import Queries

SWEEP: Operation

class Sweeps(Queries):
    def sweep(
        self,
        center: Point,
        motion: Point,
        radius: float,
        *,
        axis: Point | None = None,
        mask: int | None = None,
    ) -> MeshHit | None: ...
