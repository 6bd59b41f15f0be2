from typing import Any, Literal, final

from typing_extensions import Self

from segfast._calls.batch.driver import Operation
from segfast._calls.batch.job import Subject
from segfast._calls.codes import Containment
from segfast._input.hints import Point
from segfast._query.running import Queries
from segfast._query.solids.scene import Scene

CONTAINS: Operation

@final
class Volumes(Subject):
    def __new__(cls, scene: Scene, windings: tuple[Any, ...]) -> Self: ...
    @property
    def windings(self) -> tuple[Any, ...]: ...

class Containments(Queries):
    def contains(
        self, p: Point, *, rule: Literal["nonzero", "even_odd"] = "nonzero", mask: int | None = None
    ) -> Containment: ...
