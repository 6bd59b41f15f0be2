"""On Windows the build takes clang-cl where it can, and otherwise MSVC, with a warning.

The compilers are stand-ins that write down their arguments. setup.py and setuptools are real.
"""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import segfast

from support import project
from support.manual import ROOT
from support.project import toolchain

MSVC = "VC/Tools/MSVC/14.44/bin/HostX64/x64/cl.exe"
RECORDER = """#!/bin/sh
echo "${0##*/} $*" >>commands
for word; do case $word in /Fo*) : >"${word#/Fo}";; esac; done
"""
LINKER = """#!/bin/sh
for word; do case $word in /OUT:*) : >"${word#/OUT:}";; esac; done
"""


def install(path, script=RECORDER):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script)
    path.chmod(0o755)
    return path


def compiler_commands(folder):
    """Build with the tools in `folder`/bin. Give the compilers' calls, and the log."""
    commands = folder / "commands"
    commands.write_text("")
    log = project.build(
        folder,
        "--compiler=msvc",
        PATH=str(folder / "bin"),
        DISTUTILS_USE_SDK="1",  # setuptools then takes its tools from PATH
        _PYTHON_HOST_PLATFORM="win-amd64",
    )
    return [line.split() for line in commands.read_text().splitlines()], log


@project.can_build
@pytest.mark.skipif(
    sys.platform != "linux", reason="only on Linux can setuptools act as on Windows"
)
def test_msvc_alone_and_then_with_clang_cl(tmp_path):
    project.make(tmp_path, probe="avx2")
    install(tmp_path / "bin" / "cl.exe")
    install(tmp_path / "bin" / "link.exe", LINKER)

    commands, log = compiler_commands(tmp_path)
    assert [command[0] for command in commands] == ["cl.exe"] * 2
    assert sorted("/arch:AVX2" in command for command in commands) == [False, True]
    inlining = {word for command in commands for word in command if "inline" in word.lower()}
    assert inlining == {"/DSF_NOINLINE=__declspec(noinline)"}
    assert log.count(toolchain.SLOW_BUILD) == 1
    assert compiler_commands(tmp_path)[0] == [], "nothing changed, so nothing should be compiled"

    # The user follows the warning's advice. No source has changed, yet all must be compiled again.
    install(tmp_path / "bin" / "clang-cl")
    commands, log = compiler_commands(tmp_path)
    assert [command[0] for command in commands] == ["clang-cl"] * 2
    assert toolchain.SLOW_BUILD not in log
    for command in commands:
        assert {"/clang:-ffp-contract=off", "/MD", *toolchain.CLANG_INLINING} <= set(command)
        assert "/GL" not in command


@pytest.fixture
def chosen(tmp_path, monkeypatch):
    """Make `tmp_path` a machine with only MSVC. The function gives the build's choice there."""
    monkeypatch.delenv("SEGFAST_CLANG_CL", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path / "Programs"))
    monkeypatch.setenv("PROCESSOR_ARCHITECTURE", "AMD64")

    def choose():
        compiler = SimpleNamespace(
            compiler_type="msvc", initialized=True, cc=str(tmp_path / MSVC), compile_options=[]
        )
        return toolchain.choose(compiler), Path(compiler.cc)

    return choose


@pytest.mark.parametrize(
    ("cpu", "place"),
    [
        ("AMD64", "bin/clang-cl.exe" if os.name == "nt" else "bin/clang-cl"),
        ("AMD64", "Programs/LLVM/bin/clang-cl.exe"),
        ("AMD64", "VC/Tools/Llvm/x64/bin/clang-cl.exe"),
        ("ARM64", "VC/Tools/Llvm/ARM64/bin/clang-cl.exe"),
    ],
)
def test_clang_cl_is_found_where_installers_put_it(cpu, place, chosen, tmp_path, monkeypatch):
    monkeypatch.setenv("PROCESSOR_ARCHITECTURE", cpu)
    assert chosen() == ("msvc", tmp_path / MSVC)
    clang_cl = install(tmp_path / place)
    assert chosen() == ("clang-cl", clang_cl)


def test_a_clang_cl_that_cannot_run_here_is_passed_over(chosen, tmp_path):
    install(tmp_path / "VC/Tools/Llvm/ARM64/bin/clang-cl.exe")
    assert chosen()[0] == "msvc"


def test_the_user_may_name_the_compiler(chosen, tmp_path, monkeypatch):
    install(tmp_path / "Programs/LLVM/bin/clang-cl.exe")
    own = install(tmp_path / "own" / "clang-cl.exe")
    monkeypatch.setenv("SEGFAST_CLANG_CL", str(own))
    assert chosen() == ("clang-cl", own)
    monkeypatch.setenv("SEGFAST_CLANG_CL", "none")
    assert chosen() == ("msvc", tmp_path / MSVC)
    monkeypatch.setenv("SEGFAST_CLANG_CL", str(tmp_path / "missing.exe"))
    with pytest.raises(SystemExit, match="no such program"):
        chosen()


@pytest.mark.skipif(not (ROOT / ".ci").is_dir(), reason="the sdist has no .ci")
@pytest.mark.parametrize("wanted", ["clang-cl", "MSVC", "Clang", "GCC"])
def test_the_wheel_check_passes_only_the_compiler_that_it_is_given(wanted):
    command = [sys.executable, str(ROOT / ".ci" / "built_by.py"), wanted]
    done = subprocess.run(command, capture_output=True, text=True)
    compiler = segfast.build_info()["compiler"]
    assert compiler in done.stdout + done.stderr
    assert (done.returncode == 0) == compiler.startswith(f"{wanted} ")


IMPORT_AS = """
import importlib, sys, warnings, segfast
segfast._machine.compiler = sys.argv[1]
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    importlib.reload(segfast)
print(sum("clang-cl" in str(warning.message) for warning in caught))
"""


@pytest.mark.parametrize(("compiler", "count"), [("MSVC 194435207", 1), ("clang-cl 20.1.0", 0)])
def test_importing_a_slow_build_says_how_to_get_the_quick_one(compiler, count, run_python):
    assert int(run_python("-c", IMPORT_AS, compiler)) == count
