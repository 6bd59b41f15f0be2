from segfast._calls.batch.driver import Operation
from segfast._calls.results import MeshNearest, Nearest
from segfast._input.hints import Point, Triple
from segfast._query.running import Queries

MESH_NEAREST: Operation
EDGE_NEAREST: Operation

class NearestTriangles(Queries):
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int = ...
    ) -> MeshNearest | None: ...

class NearestEdges(Queries):
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int = ...
    ) -> Nearest[Triple] | None: ...
