from typing import final

from segfast._query.tree_pairs import TreePairs
from segfast._tree.build import Tree

@final
class FaultSearch(TreePairs):
    def __new__(cls, kind: str, first: Tree, second: Tree | None, tol: float) -> FaultSearch: ...
