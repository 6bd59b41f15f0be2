from segfast._input.arrays import Array
from segfast._tree.build import Tree

def find_doubles(tree: Tree, vertices: Array, tol: float, room: int) -> bytearray: ...
def find_junctions(
    tree: Tree, vertices: Array, edges: Array, shortening: bool, tol: float, room: int
) -> bytearray: ...
def find_crossings(
    tree: Tree, vertices: Array, held: Array, asking: Array, tol: float, room: int
) -> bytearray: ...
