"""Which C compiler builds segfast, and with which flags. Only setup.py imports this.

Whatever the compiler, it must not contract a * b + c into one fused instruction: that would void
the error bounds. Everything else here is for speed, and leaves the results' bits alone.
"""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

# Every module is built for the first of these. The others are for x86-64.
LEVELS = ("baseline", "avx2", "avx512")

# For GCC, Clang and clang-cl. Without errno and traps the compiler may turn branches into vector
# selects. The kernels view a row of doubles as a struct, which strict aliasing forbids.
ARITHMETIC = [
    "-O3",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fno-strict-aliasing",
]

# A formula only folds down to its few instructions once it sees its caller's constants, so every
# `inline` function must be inlined. GCC is told so by an attribute. Given that attribute, Clang
# pastes in the whole call tree before it folds any of it, and Clang 19 then needs many minutes for
# one module. With its limits lifted, Clang's ordinary inliner folds as it goes.
GCC_INLINING = ["-DCYTHON_INLINE=inline __attribute__((always_inline))"]
# What GCC needs to vectorise a formula. Single calls do better without, so only a module that says
# `tuning: loops` gets these. .ci/vectors.py checks the outcome.
GCC_LOOPS = [
    # These two passes turn selects into choices between truth values, which have no vector form.
    "-fno-thread-jumps",
    "-fno-tree-pre",
    # Once GCC 14 has hoisted the load of a pointer, it takes it to point anywhere, even at a local
    # array. It then adds a scalar copy of the loop, or past ten such doubts keeps only that.
    "-fno-code-hoisting",
    # Split structs of up to this many bytes into their fields. A loop cannot copy a whole one.
    "--param=sra-max-scalarization-size-Ospeed=1024",
]
# Jump threading copies stretches of a formula. That pays in single calls, but not in predicates.
GCC_PREDICATES = ["-fno-thread-jumps"]
NO_LIMIT = 1_000_000  # an instruction costs 5; the inliner's percentages must still fit an int
CLANG_INLINING = [
    "-DCYTHON_INLINE=inline",
    *("-mllvm", f"-inlinehint-threshold={NO_LIMIT}"),
    *("-mllvm", f"-inline-cold-callsite-threshold={NO_LIMIT}"),
    *("-mllvm", f"-locally-hot-callsite-threshold={NO_LIMIT}"),  # in a loop it replaces the first
]
# An x86 CPU orders instructions by itself, and code that GCC has not shuffled packs tighter. Python
# binds a module's symbols as it loads it, so the stubs for lazy binding only take room.
GCC_X86 = ["-fno-schedule-insns2", "-fno-plt"]
GCC_NO_DEBUGGING = ["-fno-asynchronous-unwind-tables", "-fno-ident"]
# No module has a C constructor or destructor, which is all that the start files are there to run.
GCC_LINUX_LINK = ["-nostartfiles", "-Wl,--build-id=none"]
# The kernels combine truth values with & and | on purpose, and Cython leaves spare variables.
CLANG_QUIET = ["-Wno-bitwise-instead-of-logical", "-Wno-unused-but-set-variable"]

NOINLINE = "-DSF_NOINLINE=__attribute__((noinline))"  # for the functions that trimming.py marks
GNU = [*ARITHMETIC, NOINLINE, "-g0", "-fvisibility=hidden", "-Wno-unused-function"]
GNU_AVX2 = ["-mavx2", "-mfma", "-mbmi", "-mbmi2", "-mtune=haswell"]
GNU_AVX512 = [
    *GNU_AVX2,
    *(f"-mavx512{x}" for x in ("f", "dq", "bw", "vl")),
    "-mpopcnt",  # most compilers infer it; Zig does not
    "-mprefer-vector-width=512",
    "-mtune=skylake-avx512",
]

FLAGS = {
    "gcc": {"all": [*GNU, *GCC_INLINING], "avx2": GNU_AVX2, "avx512": GNU_AVX512},
    "clang": {"all": [*GNU, *CLANG_INLINING, *CLANG_QUIET], "avx2": GNU_AVX2, "avx512": GNU_AVX512},
    # No /fp:precise here: to clang-cl it means that contraction is allowed.
    "clang-cl": {
        "all": [
            "/O2",
            *(f"/clang:{flag}" for flag in ARITHMETIC),
            NOINLINE,
            *CLANG_INLINING,
            *CLANG_QUIET,
            "-Wno-unused-function",
        ],
        "avx2": ["/arch:AVX2"],
        "avx512": ["/arch:AVX512", "/clang:-mprefer-vector-width=512"],
    },
    # With forced inlining MSVC never finishes, and without it no loop is vectorised.
    "msvc": {
        "all": ["/O2", "/fp:precise", "/DSF_NOINLINE=__declspec(noinline)"],
        "avx2": ["/arch:AVX2"],
        "avx512": ["/arch:AVX512"],
    },
}

# Left to itself, clang-cl compiles for the CPU that it was built for, which need not be Python's.
# A 32-bit target is named too, so that it reaches the clear error in machine.h.
CLANG_CL_TARGETS = {
    "win-amd64": "x86_64-pc-windows-msvc",
    "win-arm64": "aarch64-pc-windows-msvc",
    "win32": "i686-pc-windows-msvc",
}

SLOW_BUILD = (
    "segfast is being built with MSVC. Its results will be the same, but up to 40 times slower. "
    "For the quick build, add 'C++ Clang Compiler for Windows' in the Visual Studio Installer, or "
    "run 'winget install LLVM.LLVM'. Then install segfast again, with pip's --no-cache-dir and "
    "--force-reinstall."
)


def settings_in(source: Path, name: str) -> list[str]:
    """The words of a setting in a module's header. There are two settings:

    `# levels: avx2 avx512` builds it for these levels too, each in a folder of that name.
    `# tuning: loops` is for a module with vector loops, and `# tuning: predicates` for one of long
    predicates. `# tuning: size` is for one that runs only on close calls: left to inline as it
    likes, a compiler makes that a third of the size.
    """
    found = re.search(rf"^# {name}: (.*)", source.read_text("utf-8"), re.MULTILINE)
    return found[1].split() if found else []


def level_of(module: str) -> str:
    """The SIMD level that a module is for: segfast._calls.avx2.single is for AVX2."""
    folder = module.split(".")[-2]
    return folder if folder in LEVELS else LEVELS[0]


def cpus_of(platform: str) -> set[str]:
    """The CPU families that a build is for. Only on macOS can there be two."""
    if platform.startswith("macosx"):
        words = os.environ.get("ARCHFLAGS", "").split()
        if asked := {cpu for flag, cpu in pairwise(words) if flag == "-arch"}:
            return asked
    cpu = platform.rpartition("-")[2]
    return {"universal2": {"x86_64", "arm64"}, "amd64": {"x86_64"}}.get(cpu, {cpu})


def levels_for(platform: str) -> tuple[str, ...]:
    """The SIMD levels to build. machine.h never chooses AVX-512 on macOS, and says why."""
    if "x86_64" not in cpus_of(platform):
        return LEVELS[:1]
    return LEVELS[:2] if platform.startswith("macosx") else LEVELS


def arch_flags(level: str, platform: str) -> list[str]:
    """In a universal macOS build, keep the AVX modules to x86-64. The arm64 half never loads them.

    These go to both the compiler and the linker, where setuptools lets them replace Python's own.
    """
    return ["-arch", "x86_64"] if level in LEVELS[1:] and len(cpus_of(platform)) > 1 else []


def compile_flags(family: str, level: str, platform: str, tuning: Sequence[str] = ()) -> list[str]:
    """The flags of one module, for a family of compilers as `choose` names it."""
    flags = FLAGS[family]["all"] + FLAGS[family].get(level, [])
    if "size" in tuning:
        flags = [flag for flag in flags if flag not in GCC_INLINING + CLANG_INLINING]
    if family == "gcc" and "loops" in tuning:
        flags += GCC_LOOPS
    if family == "gcc" and "predicates" in tuning:
        flags += GCC_PREDICATES
    if family == "gcc" and cpus_of(platform) == {"x86_64"}:
        flags += GCC_X86 + ([] if keeps_symbols() else GCC_NO_DEBUGGING)
    if family == "clang-cl":
        flags.append(f"--target={CLANG_CL_TARGETS[platform]}")
    return flags + arch_flags(level, platform)


def keeps_symbols() -> bool:
    """Symbols, unwind tables and compiled lines in tracebacks serve only to profile and debug."""
    return os.environ.get("SEGFAST_SYMBOLS") == "1"


def link_flags(family: str, level: str, platform: str) -> list[str]:
    flags = arch_flags(level, platform)
    if family in ("gcc", "clang") and not keeps_symbols():
        flags.append("-Wl,-x" if platform.startswith("macosx") else "-s")
        if family == "gcc" and platform.startswith("linux"):
            flags += GCC_LINUX_LINK
    return flags


def choose(compiler: Any) -> str:
    """Put clang-cl in MSVC's place in setuptools' compiler object, if it can. Return the family."""
    if compiler.compiler_type != "msvc":
        return "clang" if is_clang(compiler.compiler_so) else "gcc"
    if not compiler.initialized:
        compiler.initialize()  # finds cl.exe, and the headers and linker that clang-cl uses too
    clang_cl = find_clang_cl(Path(compiler.cc))
    if clang_cl is None:
        return "msvc"
    compiler.cc = clang_cl
    # /GL asks for MSVC's own link-time code generation.
    compiler.compile_options = [flag for flag in compiler.compile_options if flag != "/GL"]
    return "clang-cl"


def is_clang(command: list[str]) -> bool:
    """Ask the compiler, since its name does not tell: on macOS even `gcc` is Clang."""
    # A universal2 Python names two CPUs, and Clang will not preprocess for both at once.
    words = [word for last, word in pairwise(["", *command]) if "-arch" not in (last, word)]
    list_macros = [*words, "-dM", "-E", "-x", "c", os.devnull]
    try:
        answer = subprocess.run(list_macros, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise SystemExit(
            f"segfast needs a C compiler, but cannot run {words[0]}: {error}"
        ) from None
    if answer.returncode or not re.search(r"#define __(clang|GNUC)__ ", answer.stdout):
        raise SystemExit(
            "segfast needs GCC or Clang, and could not tell which this is:\n"
            f"{shlex.join(list_macros)}\n{answer.stderr}"
        )
    return "#define __clang__ " in answer.stdout


def find_clang_cl(msvc: Path) -> str | None:
    """The path of clang-cl, or None. SEGFAST_CLANG_CL overrides the search: a path, or "none"."""
    asked = os.environ.get("SEGFAST_CLANG_CL")
    if asked == "none":
        return None
    if asked:
        if found := shutil.which(asked):
            return found
        raise SystemExit(f"SEGFAST_CLANG_CL is {asked!r}, but there is no such program.")
    installed = (folder / "clang-cl.exe" for folder in llvm_folders(msvc))
    return shutil.which("clang-cl") or next((str(p) for p in installed if p.is_file()), None)


def llvm_folders(msvc: Path) -> Iterator[Path]:
    """Where the installers of Visual Studio and of LLVM put clang-cl. Neither adds it to PATH."""
    # cl.exe is in VC/Tools/MSVC/<version>/bin/Host<CPU>/<target>, and LLVM in VC/Tools/Llvm/<CPU>.
    # The folder for the other CPU may be there too, with programs that cannot run.
    host = "ARM64" if os.environ.get("PROCESSOR_ARCHITECTURE") == "ARM64" else "x64"
    for folder in msvc.parents:
        if folder.name.upper() == "MSVC":
            yield folder.parent / "Llvm" / host / "bin"
    if programs := os.environ.get("PROGRAMFILES"):
        yield Path(programs, "LLVM", "bin")
