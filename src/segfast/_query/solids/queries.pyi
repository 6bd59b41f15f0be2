from typing import Literal

from segfast._calls.batch.driver import Operation
from segfast._calls.codes import Containment
from segfast._calls.results import BoxHit, Hit, MeshHit, MeshNearest, Nearest
from segfast._input.hints import Point, Triple
from segfast._tree.scene import Scene

MESH_RAYCAST: dict[tuple[bool, bool], Operation]  # by whether it has min_t, and `through`
EDGE_RAYCAST: dict[bool, Operation]  # by `through`
BOX_RAYCAST: dict[tuple[int, bool], Operation]  # by dimension and `through`
SIGHT: Operation
MESH_NEAREST: Operation
EDGE_NEAREST: Operation
CONTAINS: Operation

class Queries:
    _scene: Scene

class MeshQueries(Queries):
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
    def line_of_sight(self, a: Point, b: Point, *, mask: int = ...) -> bool: ...
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int = ...
    ) -> MeshNearest | None: ...
    def contains(
        self, p: Point, *, rule: Literal["nonzero", "even_odd"] = "nonzero", mask: int = ...
    ) -> Containment: ...

class EdgeQueries(Queries):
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
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int = ...
    ) -> Nearest[Triple] | None: ...

class BoxQueries(Queries):
    def raycast(
        self,
        origin: Point,
        direction: Point,
        *,
        max_t: float = ...,
        mask: int = ...,
        through: bool = False,
    ) -> BoxHit | None: ...
