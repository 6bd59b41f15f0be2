"""Each platform gets the SIMD levels and the flags that suit it, a universal macOS too."""

import _osx_support
import shutil
import sys
from types import SimpleNamespace

import pytest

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


@pytest.mark.parametrize(
    ("level", "cpus"), [(None, BOTH), ("baseline", BOTH), ("avx2", {"x86_64"})]
)
def test_a_universal_build_compiles_avx_for_intel_alone(level, cpus, monkeypatch):
    archflags = "-arch arm64 -arch x86_64"
    monkeypatch.setenv("ARCHFLAGS", archflags)
    monkeypatch.setattr(_osx_support, "_supports_universal_builds", lambda: True)
    flags = toolchain.compile_flags("clang", level, "macosx-10.13-universal2")
    # This is how setuptools merges Python's own flags with a module's, on macOS.
    command = _osx_support.compiler_fixup(["clang", *archflags.split()], flags) + flags
    assert set(command) & BOTH == cpus
    assert ("-mavx2" in command) == (level == "avx2")


@pytest.mark.parametrize("family", ["gcc", "clang"])
def test_a_unix_compiler_is_known_by_what_it_is(family, tmp_path):
    if sys.platform != "linux" or not shutil.which(family):
        pytest.skip(f"needs Linux with {family}")
    renamed = tmp_path / "cc"
    renamed.symlink_to(shutil.which(family))
    compiler = SimpleNamespace(compiler_type="unix", compiler_so=[str(renamed), "-O2"])
    assert toolchain.choose(compiler) == family
