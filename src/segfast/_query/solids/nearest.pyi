from segfast._calls.batch.driver import Operation
from segfast._calls.results import BoxNearest, MeshNearest, Nearest
from segfast._input.hints import Point
from segfast._query.running import Queries

MESH_NEAREST: Operation
EDGE_NEAREST: dict[int, Operation]  # by dimension
BOX_NEAREST: dict[int, Operation]

class NearestTriangles(Queries):
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int | None = None
    ) -> MeshNearest | None: ...

class NearestEdges(Queries):
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int | None = None
    ) -> Nearest | None: ...

class NearestBoxes(Queries):
    def nearest(
        self, p: Point, *, max_distance: float = ..., mask: int | None = None
    ) -> BoxNearest | None: ...
