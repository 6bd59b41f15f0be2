from typing import final

from segfast._grid.scene import Scene
from segfast._paths.mesh import NavigationMesh

@final
class Planner:
    @property
    def has_roadmap(self) -> bool: ...
    def set_guide(self, guide: Planner) -> None: ...
    def __sizeof__(self) -> int: ...

def planner_for(
    mesh: NavigationMesh, scene: Scene, radius: float, size: float, fixed: int, is_bent: bool
) -> Planner: ...
