"""Compile every Cython module in src. One whose name ends in a SIMD level gets that level's flags.

toolchain.py chooses the compiler and the flags.

SEGFAST_CHECKED=1 builds with bounds checks, AddressSanitizer and UBSan. It needs GCC on Linux;
`bash .ci/portability sanitizers` makes such a build and tests it.
"""

import os
import sys
import sysconfig
from pathlib import Path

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
    def run(self) -> None:
        """Translate to C only now, so that making an sdist or metadata does not wait for it."""
        translated = cythonize(
            self.extensions,
            build_dir=f"{BUILD}/c",
            include_path=["src"],
            nthreads=min(CORES, len(self.extensions)),
            compiler_directives=DIRECTIVES,
        )
        for extension, in_c in zip(self.extensions, translated, strict=True):
            vars(extension).update(
                sources=in_c.sources, depends=in_c.depends, include_dirs=in_c.include_dirs
            )
        super().run()

    def build_extensions(self) -> None:
        family = toolchain.choose(self.compiler)
        if family == "msvc":
            self.warn(toolchain.SLOW_BUILD)
        for extension in self.extensions:
            level = toolchain.level_of(extension.name)
            flags = toolchain.compile_flags(family, level, PLATFORM, extension.name)
            extension.extra_compile_args = flags + toolchain.loop_flags(family, extension.name)
            extension.extra_link_args = toolchain.link_flags(family, level, PLATFORM)
            if CHECKED:
                extension.extra_compile_args += CHECKED_FLAGS
                extension.extra_link_args = SANITIZERS
            extension.depends = [*extension.depends, self.record_command(extension)]
        self.parallel = self.parallel or CORES
        super().build_extensions()

    def record_command(self, extension: Extension) -> str:
        """The path of a file that changes when the module's compiler or flags do.

        setuptools compares only dates, so it would keep an MSVC build after clang-cl is installed.
        """
        program = getattr(self.compiler, "compiler_so", None) or getattr(self.compiler, "cc", None)
        command = ascii([program, extension.define_macros, extension.extra_compile_args])
        record = Path(self.build_temp, f"{extension.name}.command")
        if not record.exists() or record.read_text("ascii") != command:
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_text(command, "ascii")
        return str(record)


def extensions() -> list[Extension]:
    """The modules for this platform. The slowest to compile come first, to keep all cores busy."""
    x86 = "x86_64" in toolchain.cpus_of(PLATFORM)
    levels = [*reversed(toolchain.LEVELS), None] if x86 else ["baseline", None]
    headers = sorted(Path("src").rglob("*.h"))
    return [
        Extension(
            ".".join(path.with_suffix("").parts[1:]),
            [path.as_posix()],
            include_dirs=sorted({header.parent.as_posix() for header in headers}),
            depends=[header.as_posix() for header in headers],
            define_macros=[("SF_BUILT_AVX", "1")] if x86 else [],
        )
        for level in levels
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
