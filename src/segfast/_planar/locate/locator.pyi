from typing import final

from segfast._calls.batch.driver import Operation
from segfast._calls.batch.job import Subject
from segfast._input.arrays import Array

LOCATE_FACE: Operation
LOCATE_IN_POLYGON: Operation
LOCATE_IN_REGION: Operation

@final
class Locator(Subject):
    def locate(self, point: object) -> int: ...

def face_locator(segments: Array, faces: Array) -> Locator: ...
def boundary_locator(segments: Array) -> Locator: ...
def polygon_locator(polygon: object, points: int) -> Locator: ...
