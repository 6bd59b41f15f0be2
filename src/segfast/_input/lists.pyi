from collections.abc import Callable
from typing import Any, final

from typing_extensions import Self

@final
class Numbers:
    def __new__(
        cls, value: object, name: str, of_points: bool, convert: Callable[[Any, str], Any]
    ) -> Self: ...
    @property
    def data(self) -> bytearray: ...
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def integers(self) -> bool: ...

def is_array(value: object) -> bool: ...
