"""The real build scripts, and a copy of them whose only modules are quick to compile."""

import importlib.util
import os
import shutil
import subprocess
import sys

import pytest

from support.manual import ROOT

CORE = ROOT / "src" / "segfast" / "_core"

_spec = importlib.util.spec_from_file_location("toolchain", ROOT / "toolchain.py")
toolchain = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(toolchain)

can_build = pytest.mark.skipif(
    os.name != "posix" or not all(map(importlib.util.find_spec, ["Cython", "setuptools"])),
    reason="needs a Unix shell, Cython and setuptools",
)


def make(folder, **modules):
    """A project whose package, `tiny`, has modules with these SIMD levels and the probe alone."""
    package = folder / "src" / "tiny"
    package.mkdir(parents=True)
    shutil.copy(CORE / "contraction.pxi", package)
    for module, levels in modules.items():
        (package / f"{module}.pyx").write_text(f'# levels: {levels}\ninclude "contraction.pxi"\n')
    for script in "setup.py", "toolchain.py", "trimming.py":
        shutil.copy(ROOT / script, folder)


def build(folder, *options, command=("build",), **variables):
    """Build into `folder`/lib, untouched by the settings of the build under test. Give the log."""
    settings = ("SEGFAST_", "CFLAGS", "ARCHFLAGS")
    env = {name: value for name, value in os.environ.items() if not name.startswith(settings)}
    words = [sys.executable, "setup.py", *command, "--build-lib=lib", *options]
    done = subprocess.run(words, cwd=folder, env=env | variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr
