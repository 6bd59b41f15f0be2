from typing import final

from segfast._input.arrays import Array

@final
class Structure:
    def __init__(self, segments: Array) -> None: ...
