from typing import final

from segfast._calls.batch.driver import Operation
from segfast._calls.batch.job import Subject
from segfast._calls.results import Step
from segfast._input.arrays import Array
from segfast._input.hints import Point
from segfast._paths.plan import Planner

DISTANCE: Operation
STEP: Operation

@final
class Planners(Subject):
    def __new__(cls, masks: list[int], planners: tuple[Planner, ...]) -> Planners: ...

@final
class GoalTree(Subject):
    def __sizeof__(self) -> int: ...

def is_found_soon(planner: Planner, start: Array, goal: Array, cones: int) -> bool | None: ...
def checked_mask(mask: object) -> int: ...
def path_between(
    planner: Planner, start: Point, goal: Point, mask: int | None
) -> tuple[bytearray, float]: ...
def tree_toward(planner: Planner, goal: Point, mask: int | None) -> GoalTree: ...
def step_from(field: GoalTree, p: Point) -> Step | None: ...
