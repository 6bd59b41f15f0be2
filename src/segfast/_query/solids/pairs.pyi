from typing import final

from segfast._input.arrays import Array
from segfast._query.tree_pairs import TreePairs
from segfast._tree.build import Tree

@final
class Meetings(TreePairs):
    def __new__(cls, first: Tree, second: Tree | None, joints: bool) -> Meetings: ...

def describe(
    first: Array,
    second: Array,
    mine: tuple[Array, ...],
    others: tuple[Array, ...],
    kind: Array,
    point: Array,
    start: int,
    stop: int,
    halted: bytearray,
) -> None: ...
