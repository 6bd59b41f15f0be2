from typing import final

from segfast._input.arrays import Array

@final
class Structure: ...

def build_grids(segments: Array) -> Structure: ...
