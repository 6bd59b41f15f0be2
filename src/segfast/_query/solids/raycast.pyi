from segfast._calls.batch.driver import Operation
from segfast._calls.results import BoxHit, Hit, MeshHit
from segfast._input.hints import Point, Triple
from segfast._query.running import Queries

MESH_RAYCAST: dict[tuple[bool, bool], Operation]  # by whether it has min_t, and `through`
EDGE_RAYCAST: dict[bool, Operation]  # by `through`
BOX_RAYCAST: dict[tuple[int, bool], Operation]  # by dimension and `through`

class MeshRaycasts(Queries):
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        min_t: float | None = None,
        max_t: float = ...,
        cull_back: bool = False,
        mask: int = ...,
        through: bool = False,
    ) -> MeshHit | None: ...

class EdgeRaycasts(Queries):
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        radius: float = 0.0,
        max_t: float = ...,
        mask: int = ...,
        through: bool = False,
    ) -> Hit[Triple] | None: ...

class BoxRaycasts(Queries):
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        max_t: float = ...,
        mask: int = ...,
        through: bool = False,
    ) -> BoxHit | None: ...
