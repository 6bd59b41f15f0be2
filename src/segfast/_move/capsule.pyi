from segfast._calls.batch.driver import Operation
from segfast._calls.results import Move
from segfast._input.hints import Point, Triple
from segfast._query.running import Queries

SLIDE: Operation

class Slides(Queries):
    def slide(
        self,
        center: Point,
        motion: Point,
        radius: float,
        *,
        axis: Point | None = None,
        mask: int | None = None,
    ) -> Move[Triple]: ...
