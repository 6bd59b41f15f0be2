"""No compiled module fuses a * b + c, which would void the error bounds."""

import importlib
import platform
import shutil
import sys
from pathlib import Path

import pytest

import segfast

from support import project
from support.host import alone

AVAILABLE = segfast.build_info()["simd_available"]
X86 = platform.machine().lower() in ("x86_64", "amd64")


def fuses(module):
    """The product is 1 - 2^-60, which rounds to 1. Only a fused sum keeps the difference."""
    result = module._multiply_add(1 + 2.0**-30, 1 - 2.0**-30, -1.0)
    assert result in (0.0, -(2.0**-60))
    return result != 0.0


def print_whether_ours_fuse():
    from segfast._calls import single
    from segfast._calls.batch import loops

    print(Path(loops.__file__).parent.name, fuses(single), fuses(loops))


@pytest.mark.parametrize("level", project.toolchain.LEVELS)
def test_no_level_fuses(level, run_python):
    if level not in AVAILABLE:
        pytest.skip(f"this CPU cannot run {level}")
    printed = run_python(*alone(print_whether_ours_fuse), SEGFAST_SIMD=level)
    assert printed.split() == ["batch" if level == "baseline" else level, "False", "False"]


def print_whether_each_fuses(folder):
    sys.path.insert(0, folder)
    names = ["tiny.probe", *(f"tiny.{level}.probe" for level in AVAILABLE[1:])]
    print(*(fuses(importlib.import_module(name)) for name in names))


@project.can_build
@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.skipif(X86 and "avx2" not in AVAILABLE, reason="this CPU has no fused instruction")
@pytest.mark.parametrize("guarded", [True, False], ids=["overruled", "noticed"])
def test_a_users_flags_that_ask_for_contraction(guarded, tmp_path, run_python):
    """The build overrules them. Were its flag lost, the probe would tell, on every level."""
    project.make(tmp_path, probe=" ".join(AVAILABLE[1:]))
    if not guarded:
        script = tmp_path / "toolchain.py"
        script.write_text(script.read_text().replace('"-ffp-contract=off",', ""))
    project.build(tmp_path, CFLAGS="-ffp-contract=fast" + " -mfma" * X86)
    fused = run_python(*alone(print_whether_each_fuses, str(tmp_path / "lib"))).split()
    assert fused == [str(not guarded)] * len(AVAILABLE)
