"""A program that PyInstaller has frozen gives the answers that it gave before."""

import importlib.metadata
import importlib.util
import os
import subprocess
import sys

import pytest

import segfast

from support.manual import ROOT

HOOKS = importlib.metadata.entry_points(group="pyinstaller40", name="hook-dirs")
pytestmark = [
    pytest.mark.skipif(not importlib.util.find_spec("PyInstaller"), reason="needs PyInstaller"),
    pytest.mark.skipif(
        not any(hook.value.startswith("segfast.") for hook in HOOKS),
        reason="needs segfast to be installed, for its entry point",
    ),
]

# Only `segfast` is imported by name, so the rest must come from the hook.
GAME = """
import sys, segfast
print(segfast.build_info(), segfast.intersection((0, 0), (2, 2), (0, 2), (2, 0)))
print(segfast.point_in_polygon((1, 1), [(0, 0), (4, 0), (0, 4)]))
print(segfast.script.intersectLineLine2D("0 0", "2 2", "0 2", "2 0"))
print(segfast.camera.fit_orthographic([(0, 0), (2, 2)]).center)
if len(sys.argv) > 1:
    walls = segfast.level.from_grid([[1, 1, 0, 1]], cell=4)
    index = segfast.SegmentIndex(walls)
    print(index.slide((3, 3), (9, 0), 1), len(index.visibility((3, 3), 9)), len(index.pairs().kind))
    print(len(segfast.level.rooms(walls)), segfast.batch.orient((0, 0), (1, 0), [(0, 1)]))
    roof = [(0, 0, 3), (8, 0, 3), (8, 8, 5)], [(0, 1, 2)]
    solid = segfast.MeshIndex(*roof)
    print(solid.raycast((5, 4, 0), (0, 0, 1)), solid.contains((5, 4, 0)))
    print(segfast.mesh.check(roof[0], segfast.mesh.edges(roof[1])))
    print(segfast.tiled.load(sys.argv[1]).points)
"""


def output_of(command, folder, **variables):
    env = os.environ | variables
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("has_numpy", [True, False], ids=["with NumPy", "without"])
def test_a_frozen_game_runs_on_every_simd_level(has_numpy, tmp_path):
    (tmp_path / "game.py").write_text(GAME)
    options = [] if has_numpy else ["--exclude-module=numpy"]
    freeze = [sys.executable, "-m", "PyInstaller", *options, "game.py"]
    output_of(freeze, tmp_path, PYINSTALLER_CONFIG_DIR=str(tmp_path / "cache"))
    arguments = [ROOT / "examples" / "cellar.tmx"] if has_numpy else []
    for level in segfast.build_info()["simd_available"]:
        before, after = (
            output_of([*game, *arguments], tmp_path, SEGFAST_SIMD=level)
            for game in ([sys.executable, "game.py"], [tmp_path / "dist" / "game" / "game"])
        )
        assert after == before
        assert f"'simd': '{level}'" in after
