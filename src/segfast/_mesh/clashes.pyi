from typing import final

from segfast._input.arrays import Array
from segfast._query.tree_pairs import TreePairs
from segfast._tree.build import Tree

@final
class ClashSearch(TreePairs):
    def __new__(
        cls, tree: Tree, tol: float, twins: Array, is_copy: Array, is_backed: Array
    ) -> ClashSearch: ...
    def find_spots(self, first: Array, second: Array, spots: Array) -> None: ...
