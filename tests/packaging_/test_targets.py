"""Each platform gets the SIMD levels and the flags that suit it, a universal macOS too."""

import _osx_support
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from support import project
from support.project import toolchain

BOTH = {"x86_64", "arm64"}


@pytest.mark.parametrize(
    ("platform", "archflags", "cpus"),
    [
        ("linux-x86_64", "", {"x86_64"}),
        ("linux-aarch64", "-arch x86_64", {"aarch64"}),
        ("win-amd64", "", {"x86_64"}),
        ("win-arm64", "", {"arm64"}),
        ("macosx-11.0-arm64", "", {"arm64"}),
        ("macosx-11.0-arm64", "-arch arm64 -arch x86_64", BOTH),
        ("macosx-10.13-universal2", "", BOTH),
        ("macosx-10.13-universal2", "-arch arm64", {"arm64"}),
        ("macosx-10.13-universal2", "-arch x86_64", {"x86_64"}),
    ],
)
def test_the_cpus_of_a_build(platform, archflags, cpus, monkeypatch):
    monkeypatch.setenv("ARCHFLAGS", archflags)
    assert toolchain.cpus_of(platform) == cpus


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_a_unix_compiler_is_known_by_what_it_is(family, tmp_path):
    if sys.platform != "linux" or not shutil.which(family):
        pytest.skip(f"needs Linux with {family}")
    renamed = tmp_path / "cc"
    renamed.symlink_to(shutil.which(family))
    compiler = SimpleNamespace(compiler_type="unix", compiler_so=[str(renamed), "-O2"])
    assert toolchain.choose(compiler) == family


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["no-such-compiler"], "cannot run no-such-compiler"),
        ([sys.executable, "-c", "raise SystemExit('no licence')"], "no licence"),
        ([sys.executable, "-c", "print('#define __TINYC__ 1')"], "needs GCC or Clang"),
    ],
)
def test_a_compiler_that_does_not_say_what_it_is_stops_the_build(command, cause):
    with pytest.raises(SystemExit, match=cause):
        toolchain.choose(SimpleNamespace(compiler_type="unix", compiler_so=command))


# A real Clang answers the build's questions. With no SDK it cannot compile, so we note the rest.
APPLE_CLANG = ["clang", "--target=arm64-apple-macos11"]
STAND_IN = f"""#!/bin/sh
case "$*" in *-dM*) exec {" ".join(APPLE_CLANG)} "$@";; esac
echo "$*" >>commands
while [ $# -gt 1 ]; do if [ "$1" = -o ]; then : >"$2"; fi; shift; done
"""


@project.can_build
@pytest.mark.skipif(not shutil.which("clang"), reason="needs clang")
def test_the_build_gives_a_universal2_command_clangs_flags(tmp_path, monkeypatch):
    project.make(tmp_path, plain="", loops="avx2 avx512")
    loops = tmp_path / "src" / "tiny" / "loops.pyx"
    loops.write_text("# tuning: loops\n" + loops.read_text())
    compiler, both = tmp_path / "cc", ["-arch", "arm64", "-arch", "x86_64"]
    compiler.write_text(STAND_IN)
    compiler.chmod(0o755)
    probe = [compiler, *both, "-dM", "-E", "-x", "c", "/dev/null"]
    assert subprocess.run(probe, capture_output=True).returncode, "Clang should refuse two CPUs"

    project.build(
        tmp_path,
        CC=f"{compiler} {' '.join(both)}",
        CFLAGS="-O2",
        LDSHARED=f"{compiler} -bundle",
        _PYTHON_HOST_PLATFORM="macosx-10.13-universal2",
    )
    monkeypatch.delenv("ARCHFLAGS", raising=False)
    monkeypatch.setattr(_osx_support, "_supports_universal_builds", lambda: True)
    monkeypatch.setattr(_osx_support, "_supports_arm64_builds", lambda: True)
    cpus = {}
    for words in map(str.split, (tmp_path / "commands").read_text().splitlines()):
        if "-c" in words:
            assert {*toolchain.CLANG_INLINING} <= {*words} and not {*toolchain.GCC_LOOPS} & {*words}
            # On macOS setuptools lets a module's own -arch replace Python's.
            python, module = words[: words.index("-c")], words[words.index("-c") :]
            command = [*APPLE_CLANG, *_osx_support.compiler_fixup(python, module), *module]
            plan = subprocess.run([*command, "-###"], cwd=tmp_path, capture_output=True, text=True)
            assert "error:" not in plan.stderr
            name = module[1].partition("/tiny/")[2]
            cpus[name] = {*re.findall(r'"-triple" "(\w+)-apple', plan.stderr)}
    assert cpus == {"plain.c": BOTH, "loops.c": BOTH, "avx2/loops.c": {"x86_64"}}
