from segfast._grid.scene import Scene
from segfast._input.arrays import Array

def weld(points: Scene, radii: Array | float, leashes: Array | float = ...) -> Array: ...
