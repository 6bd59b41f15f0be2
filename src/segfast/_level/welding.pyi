from segfast._grid.scene import Scene
from segfast._input.arrays import Array

def leaders(points: Scene, radii: Array, leashes: Array) -> Array: ...
