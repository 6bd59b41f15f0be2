"""The picture that `segfast check` draws of a map."""

import tempfile
from pathlib import Path

from segfast.__main__ import main as segfast_command

EXAMPLES = Path(__file__).parents[2] / "examples"
KEEP_FLAGS = "--layer Walls --spawn start --radius 8 --reach exit --reach loot"


def reach() -> str:
    with tempfile.TemporaryDirectory() as folder:
        picture = Path(folder) / "keep.svg"
        flags = [*KEEP_FLAGS.split(), "--svg", str(picture)]
        segfast_command(["check", str(EXAMPLES / "keep.tmx"), *flags])
        return picture.read_text(encoding="utf-8")


PICTURES = {"keep.svg": reach}
