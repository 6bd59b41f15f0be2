from typing import Any, final

from segfast._calls.batch.job import Subject
from segfast._input.arrays import Array

@final
class Operation:
    def run(
        self,
        arguments: tuple[Any, ...],
        workers: int,
        out: Array | None = None,
        subject: Subject | None = None,
    ) -> list[Array]: ...
    def tally(self, arguments: tuple[Any, ...], subject: Subject | None = None) -> Any: ...

OPERATIONS: dict[str, Operation]
