"""The extension is built, installed and used as docs/hosts.md says, with segfast in its wheel."""

import shutil
import zipfile
from importlib.util import find_spec
from pathlib import Path

import segfast

from support.blender import needs_bpy
from support.examples import EXAMPLES

# This runs apart from the tests' own modules, which would import segfast from elsewhere.
USER = """
import sys, bpy

def done(result):
    assert result == {"FINISHED"}

done(bpy.ops.extensions.package_install_files(filepath=sys.argv[1], repo="user_default"))
assert "bl_ext.user_default.segfast_tools" in bpy.context.preferences.addons
print(sys.modules["segfast"].__file__)

bpy.ops.mesh.primitive_plane_add(size=9, location=(0, 0, -3))
bpy.context.object.select_set(False)
cube = bpy.context.view_layer.objects.active = bpy.data.objects["Cube"]
cube.select_set(True)
bpy.ops.ed.undo_push()
done(bpy.ops.object.segfast_drop_to_ground("EXEC_DEFAULT", True))
assert abs(cube.location.z + 2) < 1e-5
bpy.ops.ed.undo()
assert bpy.data.objects["Cube"].location.z == 0

bpy.context.scene.camera.parent = bpy.data.objects["Cube"]
done(bpy.ops.object.segfast_frame_best_view())
done(bpy.ops.object.segfast_clear_boom())
done(bpy.ops.mesh.segfast_select_faults())
done(bpy.ops.mesh.segfast_select_overlapping_uvs())
assert not bpy.ops.object.segfast_drop_to_ground.poll()

done(bpy.ops.preferences.addon_disable(module="bl_ext.user_default.segfast_tools"))
assert not hasattr(bpy.types, "VIEW3D_PT_segfast")
"""


def zip_wheel(path):
    """A wheel of the segfast that is being tested, which spares building another."""
    package, info = Path(segfast.__file__).parent, f"segfast_geometry-{segfast.__version__}"
    assert path.name.startswith(f"{info}-")
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as wheel:
        for file in package.rglob("*"):
            if file.suffix in (".py", ".so", ".pyd"):
                wheel.write(file, file.relative_to(package.parent))
        wheel.writestr(f"{info}.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: false\n")
        wheel.writestr(f"{info}.dist-info/RECORD", "".join(f"{x},,\n" for x in wheel.namelist()))


@needs_bpy
def test_it_installs_runs_undoes_and_is_disabled(run_python, tmp_path):
    import tomllib

    source, package = tmp_path / "source", tmp_path / "segfast_tools.zip"
    shutil.copytree(EXAMPLES / "segfast_tools", source)
    (wheel,) = tomllib.loads((source / "blender_manifest.toml").read_text())["wheels"]
    zip_wheel(source / wheel)
    # What `blender --command extension` runs
    (command,) = Path(find_spec("bpy").origin).parent.glob("*/scripts/**/blender_ext.py")
    run_python(command, "build", "--source-dir", source, "--output-filepath", package)

    home = tmp_path / "home"
    home.mkdir()
    options = {"PYTHONPATH": "", "BLENDER_USER_RESOURCES": str(home)}
    assert str(home) in run_python("-W", "default", "-c", USER, package, **options)
