"""Draw the manual's pictures into docs/pictures: `python docs/draw.py [NAME...]`.

With no name it draws them all, which needs pygame. A test fails if one is stale.
"""

import sys
from pathlib import Path

from drawing import SVGS
from drawing.game import game

FOLDER = Path(__file__).parent / "pictures"

for name in sys.argv[1:] or [*SVGS, "game.png"]:
    if name == "game.png":
        import pygame

        pygame.image.save(game(), FOLDER / name)
    else:
        (FOLDER / name).write_text(SVGS[name](), encoding="utf-8", newline="\n")
