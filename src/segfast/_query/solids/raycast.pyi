from segfast._calls.batch.driver import Operation
from segfast._calls.results import BoxHit, Hit, MeshHit
from segfast._input.hints import Point
from segfast._query.running import Queries

MESH_RAYCAST: dict[tuple[bool, bool], Operation]  # by whether it has min_t, and `through`
EDGE_RAYCAST: dict[tuple[int, bool, bool], Operation]  # by dimension, and then the same
BOX_RAYCAST: dict[tuple[int, bool, bool], Operation]
ITEM_SIGHT: dict[int, Operation]  # by dimension

class MeshRaycasts(Queries):
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        min_t: float | None = None,
        max_t: float = ...,
        cull_back: bool = False,
        mask: int | None = None,
        through: bool = False,
    ) -> MeshHit | None: ...

class ItemSightLines(Queries):
    def line_of_sight(self, a: Point, b: Point, *, mask: int | None = None) -> bool: ...

class EdgeRaycasts(ItemSightLines):
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        radius: float = 0.0,
        min_t: float | None = None,
        max_t: float = ...,
        mask: int | None = None,
        through: bool = False,
    ) -> Hit | None: ...

class BoxRaycasts(ItemSightLines):
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        min_t: float | None = None,
        max_t: float = ...,
        mask: int | None = None,
        through: bool = False,
    ) -> BoxHit | None: ...
