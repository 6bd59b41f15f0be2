from typing import final

from typing_extensions import Self

from segfast._input.arrays import Array
from segfast._query.pair_search import PairSearch
from segfast._tree.build import Tree

@final
class FaultSearch(PairSearch):
    def __new__(
        cls, tree: Tree, kind: str, tol: float, vertices: Array, edges: Array | None = None
    ) -> Self: ...

@final
class CrossingsWithin(PairSearch):
    def __new__(cls, tree: Tree, tol: float) -> Self: ...
