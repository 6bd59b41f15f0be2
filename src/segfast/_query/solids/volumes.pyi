from typing import Any, final

from typing_extensions import Self

from segfast._calls.batch.job import Subject
from segfast._tree.scene import Scene

@final
class Volumes(Subject):
    def __new__(cls, scene: Scene, windings: tuple[Any, ...]) -> Self: ...
    @property
    def windings(self) -> tuple[Any, ...]: ...
