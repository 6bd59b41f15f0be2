from segfast._calls.batch.driver import Operation
from segfast._calls.results import Move
from segfast._input.hints import Pair, Point
from segfast._query.running import Queries

SLIDE: Operation
BOUNCE: Operation

def checked_bounces(max_bounces: object) -> int: ...

class Moves(Queries):
    def slide(
        self, center: Point, motion: Point, radius: float, *, mask: int | None = None
    ) -> Move[Pair]: ...
    def bounce(
        self,
        center: Point,
        motion: Point,
        radius: float = 0.0,
        *,
        max_bounces: int = 8,
        mask: int | None = None,
    ) -> Move[Pair]: ...
