from typing import Any

class Queries:
    _scene: Any  # the Scene of the grid, or of the tree
