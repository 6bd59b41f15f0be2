from segfast._batch.driver import Operation
from segfast._grid.scene import Scene
from segfast._scalar.calls_baseline import Point
from segfast._scalar.records import Hit, Nearest

RAYCAST: dict[tuple[bool, bool], Operation]  # by whether it has min_t, and `through`
SIGHT: Operation
NEAREST: Operation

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
    ) -> Hit | None: ...
    def line_of_sight(self, a: Point, b: Point, *, mask: int = ...) -> bool: ...
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int = ...
    ) -> Nearest | None: ...
