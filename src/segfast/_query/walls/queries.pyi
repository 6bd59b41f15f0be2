from segfast._calls.batch.driver import Operation
from segfast._calls.results import Hit, Move, Nearest
from segfast._grid.scene import Scene
from segfast._input.hints import Pair, Point

RAYCAST: dict[tuple[bool, bool], Operation]  # by whether it has min_t, and `through`
SIGHT: Operation
NEAREST: Operation
PASSAGE: Operation
SWEEP: Operation
SLIDE: Operation
BOUNCE: Operation

def checked_bounces(max_bounces: object) -> int: ...

class Queries:
    _scene: Scene
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        min_t: float | None = None,
        max_t: float = ...,
        mask: int = ...,
        through: bool = False,
    ) -> Hit[Pair] | None: ...
    def line_of_sight(
        self, a: Point, b: Point, *, radius: float = 0.0, mask: int = ...
    ) -> bool: ...
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int = ...
    ) -> Nearest[Pair] | None: ...
    def sweep(
        self, center: Point, motion: Point, radius: float, *, mask: int = ...
    ) -> Hit[Pair] | None: ...
    def slide(self, center: Point, motion: Point, radius: float, *, mask: int = ...) -> Move: ...
    def bounce(
        self,
        center: Point,
        motion: Point,
        radius: float = 0.0,
        *,
        max_bounces: int = 8,
        mask: int = ...,
    ) -> Move: ...
