from segfast._calls.batch.driver import Operation
from segfast._calls.results import Nearest
from segfast._input.hints import Pair, Point
from segfast._query.running import Queries

NEAREST: Operation

class NearestWalls(Queries):
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int | None = None
    ) -> Nearest[Pair] | None: ...
