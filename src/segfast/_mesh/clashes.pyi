from typing import final

from segfast._input.arrays import Array
from segfast._query.pair_search import PairSearch
from segfast._tree.build import Tree

@final
class ClashSearch(PairSearch):
    def __new__(cls, tree: Tree, twins: Array, tol: float) -> ClashSearch: ...
    @property
    def is_copy(self) -> Array: ...
    @property
    def is_backed(self) -> Array: ...
    def spots(self, first: Array, second: Array) -> Array: ...
