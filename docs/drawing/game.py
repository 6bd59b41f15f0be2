"""The screenshot of examples/pygame_chase.py."""

import runpy
from pathlib import Path
from typing import Any

EXAMPLES = Path(__file__).parents[2] / "examples"


def game() -> Any:
    """A pygame surface: the chase soon after a blast, with the door shut."""
    import pygame

    chase = runpy.run_path(str(EXAMPLES / "pygame_chase.py"))
    played, screen = chase["Game"](), pygame.Surface(chase["SIZE"])
    played.blast(pygame.Vector2(360, 225))
    for _ in range(60):
        played.update(pygame.Vector2())
    chase["draw"](screen, played)
    return screen
