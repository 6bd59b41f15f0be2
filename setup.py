"""Compile every Cython module in src. One whose name ends in a SIMD level gets that level's flags.

toolchain.py chooses the compiler and the flags.

SEGFAST_CHECKED=1 builds with bounds checks, AddressSanitizer and UBSan. It needs GCC on Linux;
`bash .ci/portability sanitizers` makes such a build and tests it.
"""

import os
import re
import sys
import sysconfig
from pathlib import Path
from typing import ClassVar

import Cython
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

sys.path.insert(0, str(Path(__file__).resolve().parent))  # pip does not put this folder there
import toolchain

CHECKED = os.environ.get("SEGFAST_CHECKED") == "1"
BUILD = "build/checked" if CHECKED else "build"
PLATFORM = sysconfig.get_platform()
CORES = os.cpu_count() or 1

# Cython's bounds checks do not reach C arrays, and AddressSanitizer cannot see an overrun that
# stays inside a struct. UBSan covers both. Its bounds-strict would reject Python's own tuples.
SANITIZERS = [
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
]
# Forced inlining would make the instrumented code take many minutes to compile.
CHECKED_FLAGS = [*SANITIZERS, "-O1", "-g1", "-fno-wrapv", "-UNDEBUG", "-UCYTHON_INLINE"]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "binding": False,  # plain built-in functions are the quickest to call
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "auto_pickle": False,
    "freethreading_compatible": True,
}


class BuildExt(build_ext):
    user_options: ClassVar = [
        *build_ext.user_options,
        ("only=", None, "build only the modules whose names match this regular expression"),
    ]
    only = ""

    def run(self) -> None:
        """Translate to C only now, so that making an sdist or metadata does not wait for it."""
        self.extensions = [each for each in self.extensions if re.search(self.only, each.name)]
        if not self.extensions:
            sys.exit(f"No module's name matches --only {self.only}")
        translator = record(Path(BUILD, "c", "translator"), [Cython.__version__, DIRECTIVES])
        if outdated := [each for each in self.extensions if not is_translated(each, translator)]:
            cythonize(
                outdated,
                build_dir=f"{BUILD}/c",
                include_path=["src"],
                nthreads=min(CORES, len(outdated)),
                compiler_directives=DIRECTIVES,
                force=True,
                depfile=True,
            )
        for extension in self.extensions:
            extension.sources = [c_file(extension).as_posix()]
        super().run()

    def build_extensions(self) -> None:
        family = toolchain.choose(self.compiler)
        if family == "msvc":
            self.warn(toolchain.SLOW_BUILD)
        program = getattr(self.compiler, "compiler_so", None) or getattr(self.compiler, "cc", None)
        for extension in self.extensions:
            level = toolchain.level_of(extension.name)
            flags = toolchain.compile_flags(family, level, PLATFORM, extension.name)
            extension.extra_compile_args = flags + toolchain.loop_flags(family, extension.name)
            extension.extra_link_args = toolchain.link_flags(family, level, PLATFORM)
            if CHECKED:
                extension.extra_compile_args += CHECKED_FLAGS
                extension.extra_link_args = SANITIZERS
            # Or an MSVC build would be kept after clang-cl is installed.
            command = [program, extension.define_macros, extension.extra_compile_args]
            recorded = record(Path(self.build_temp, f"{extension.name}.command"), command)
            extension.depends = [*extension.depends, str(recorded)]
        self.parallel = self.parallel or CORES
        super().build_extensions()


def record(path: Path, settings: object) -> Path:
    """Keep a file whose date is when the settings last changed, since builds compare only dates."""
    if not path.exists() or path.read_text("ascii") != ascii(settings):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(ascii(settings), "ascii")
    return path


def c_file(extension: Extension) -> Path:
    return Path(BUILD, "c", extension.sources[0]).with_suffix(".c")


def is_translated(extension: Extension, translator: Path) -> bool:
    """Whether a module's C is as new as our own files that it was made from.

    Cython would also compare the dates of the declarations that it ships. pip installs those anew
    for each build, so every `pip install` would compile everything again.
    """
    target = c_file(extension)
    try:
        words = Path(f"{target}.dep").read_text(errors="replace").split()
        # Cython copies the headers to where it writes C, so they count too.
        sources = [translator, *extension.depends, *(w for w in words if w.startswith("src"))]
        return max(map(os.path.getmtime, sources)) <= target.stat().st_mtime
    except FileNotFoundError:
        return False


def extensions() -> list[Extension]:
    """The modules for this platform. The slowest to compile come first, to keep all cores busy."""
    levels = toolchain.levels_for(PLATFORM)
    headers = sorted(Path("src").rglob("*.h"))
    return [
        Extension(
            ".".join(path.with_suffix("").parts[1:]),
            [path.as_posix()],
            include_dirs=sorted({header.parent.as_posix() for header in headers}),
            depends=[header.as_posix() for header in headers],
            define_macros=[("SF_BUILT_AVX", "1")] if "avx2" in levels else [],
        )
        for level in [*reversed(levels), None]
        for path in sorted(Path("src").rglob("*.pyx"))
        if toolchain.level_of(path.stem) == level
    ]


# Where processes are spawned, as on Windows and macOS, each of Cython's workers imports this file.
if __name__ == "__main__":
    setup(
        cmdclass={"build_ext": BuildExt},
        options={"build": {"build_base": BUILD}},
        ext_modules=extensions(),
    )
