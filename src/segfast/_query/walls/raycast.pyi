from segfast._calls.batch.driver import Operation
from segfast._calls.results import Hit
from segfast._input.hints import Pair, Point
from segfast._query.running import Queries

RAYCAST: dict[tuple[bool, bool], Operation]  # by whether it has min_t, and `through`

class Raycasts(Queries):
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        min_t: float | None = None,
        max_t: float = ...,
        mask: int | None = None,
        through: bool = False,
    ) -> Hit[Pair] | None: ...
