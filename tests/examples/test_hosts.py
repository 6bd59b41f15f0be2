"""The examples that need Blender or Dask, run for real where those are installed."""

import runpy
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

import segfast

from support.host import alone

EXAMPLES = Path(__file__).parents[2] / "examples"


def run_in_blender():
    import bpy
    from bpy_extras.object_utils import world_to_camera_view

    # A square with both diagonals, one of them raised, in an object that is moved and scaled.
    corners = [(0, 0, 0), (2, 0, 1), (2, 2, 0), (0, 2, 1)]
    mesh = bpy.data.meshes.new("Plan")
    mesh.from_pydata(corners, [(0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (1, 3)], [])
    plan = bpy.data.objects.new("Plan", mesh)
    plan.location, plan.scale = (10, 20, 0), (2, 3, 1)
    scene, layer = bpy.context.scene, bpy.context.view_layer
    scene.collection.objects.link(plan)
    layer.objects.active = plan
    scene.camera.data.shift_x = 0.2
    layer.update()

    runpy.run_path(str(EXAMPLES / "blender_edges.py"), run_name="__main__")

    layer.update()
    split = bpy.data.objects["Plan split"].data
    assert (len(split.vertices), len(split.edges), len(mesh.edges)) == (5, 8, 6)
    assert (12, 23, 0) in [tuple(vertex.co) for vertex in split.vertices]
    world = [plan.matrix_world @ vertex.co for vertex in mesh.vertices]
    picture = np.array([world_to_camera_view(scene, scene.camera, p) for p in world])
    assert abs(abs(picture[:, :2] - 0.5).max() - 0.45) < 1e-4, picture
    assert (picture[:, 2] > scene.camera.data.clip_start).all(), picture


@pytest.mark.skipif(not find_spec("bpy"), reason="needs Blender's bpy module")
def test_blender(run_python):
    output = run_python(*alone(run_in_blender))
    assert "1 crossings among 6 edges" in output
    assert "edge 5 crosses edge 4 at (12.0, 23.0), 50% of the way along" in output


@pytest.mark.skipif(not find_spec("distributed"), reason="needs dask[distributed]")
def test_dask_gives_what_one_process_gives(run_python):
    path = EXAMPLES / "dask_batch.py"
    # Dask's own warnings, such as that its usual port is taken, are no failure.
    lines = run_python("-W", "default", path).splitlines()
    example = runpy.run_path(str(path))
    walls = segfast.SegmentIndex(example["make_walls"]())
    counts = np.sum([example["survey"](chunk, walls) for chunk in range(example["CHUNKS"])], 0)
    assert [int(line.split()[0]) for line in lines] == counts.tolist()
    assert counts[0] > counts[1] > 0
