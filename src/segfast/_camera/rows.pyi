from collections.abc import Sequence
from typing import Any, Final, final

from typing_extensions import Self

@final
class Rows:
    numbers: Final[Any]
    dim: Final[int]
    finite: Final[bool]
    lo: Final[tuple[float, ...]]
    hi: Final[tuple[float, ...]]
    def __new__(cls, numbers: Any, dim: int) -> Self: ...
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> tuple[float, ...]: ...
    def outermost(
        self, origin: Sequence[float], scale: float, weights: Sequence[float]
    ) -> tuple[float, ...]: ...
    def maybe_outside(
        self,
        shrink: float,
        grow: float,
        origin: Sequence[float],
        rest: Sequence[tuple[float, float]],
        square: tuple[float, float],
    ) -> dict[tuple[float, ...], float]: ...
