from typing import final

from typing_extensions import Self

from segfast._calls.batch.job import Subject
from segfast._input.arrays import Array
from segfast._query.solids.contains import Volumes
from segfast._tree.build import Tree

@final
class Scene(Subject):
    def __new__(cls, tree: Tree, layers: Array, dim: int) -> Self: ...
    @property
    def tree(self) -> Tree: ...
    @property
    def dim(self) -> int: ...
    @property
    def volumes(self) -> dict[object, Volumes]: ...
    def write_normals(self, out: Array) -> None: ...
