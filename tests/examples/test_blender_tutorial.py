"""docs/tutorial-blender.md runs in real Blender, prints what it shows, and frames its crate."""

import contextlib
import io
from pathlib import Path

import numpy as np
import pytest

from support.blender import needs_bpy, world_points
from support.host import alone
from support.manual import FENCED, ROOT

PAGE = (ROOT / "docs" / "tutorial-blender.md").read_text(encoding="utf-8")


def follow(page):
    """Run the page's blocks in order, each against the text below it. Return the script's names."""
    names, blocks = {}, FENCED.findall(page)
    for (kind, code), (next_kind, shown) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        if kind == "python":
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(code, names)
            assert printed.getvalue() == (shown if next_kind == "text" else ""), printed.getvalue()
    return names


def check_tutorial(wall_x, pictured):
    import bpy
    from bpy_extras.object_utils import world_to_camera_view

    page = PAGE.replace("location=(-1, -3, 2)", f"location=({wall_x}, -3, 2)")
    names = follow(page.replace("samples = 16", "samples = 1"))
    scene, crate, label = bpy.context.scene, names["crate"], names["label"]
    assert [face.index for face in crate.data.polygons if face.select] == [5]
    assert crate.data.polygons[5].normal.z == 1
    assert tuple(scene.camera.location) == pytest.approx(pictured, abs=1e-4)

    points = world_points(crate) + world_points(label)
    seen = np.array([world_to_camera_view(scene, scene.camera, point) for point in points])
    assert seen[:, 2].min() > scene.camera.data.clip_start
    assert abs(seen[:, :2] - 0.5).max() == pytest.approx(0.35, abs=1e-4)  # the margin is 0.3

    render = bpy.data.images.load(str(Path.home() / "crate.png"))
    pixels = np.reshape(render.pixels[:], (480, 640, 4))
    x, y = (seen[-4:, :2].mean(axis=0) * (640, 480)).astype(int)
    red, green, *_ = pixels[y - 4 : y + 4, x - 4 : x + 4].mean(axis=(0, 1))
    assert red > 2 * green, "the label is hidden"


@needs_bpy
@pytest.mark.parametrize("wall_x", [-1, 1], ids=["as_printed", "with_the_wall_moved"])
def test_the_tutorial_runs_and_frames_its_crate(wall_x, run_python, tmp_path):
    from drawing.tutorial_blender import views  # the new interpreter cannot import it

    x, y, z = views()[1].shot.position  # the page's picture must show the same camera
    arguments = alone(check_tutorial, wall_x, (-wall_x * x, y, z))
    run_python(*arguments, HOME=str(tmp_path), USERPROFILE=str(tmp_path))
