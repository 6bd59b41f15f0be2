"""Compile every Cython module in src, and again for each SIMD level that its header names.

toolchain.py reads those headers, and chooses the compiler and the flags. trimming.py edits the C
that Cython writes, to keep the wheel small.

SEGFAST_CHECKED=1 builds with bounds checks, AddressSanitizer and UBSan. It needs GCC on Linux;
`bash .ci/portability sanitizers` makes such a build and tests it.
"""

import os
import re
import shutil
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
import trimming

CHECKED = os.environ.get("SEGFAST_CHECKED") == "1"
BUILD = "build/checked" if CHECKED else "build"
PLATFORM = sysconfig.get_platform()
CORES = os.cpu_count() or 1
LEVELS = toolchain.levels_for(PLATFORM)
HEADERS = sorted(Path("src").rglob("*.h"))

# Cython's bounds checks do not reach C arrays, and AddressSanitizer cannot see an overrun that
# stays inside a struct. UBSan covers both. Its bounds-strict would reject Python's own tuples.
SANITIZERS = [
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
]
# Forced inlining would make the instrumented code take many minutes to compile.
CHECKED_FLAGS = [
    *SANITIZERS,
    "-O1",
    "-g1",
    "-funwind-tables",
    "-fno-wrapv",
    "-UNDEBUG",
    "-UCYTHON_INLINE",
]

# Code that Cython would copy into every module, and that few of ours gain from: a decompressor for
# its strings, and quicker ways to handle exceptions and text. The readers in `_input` keep the
# quicker ways, because they enter a `try` for each item of a list.
UNWANTED = ["CYTHON_COMPRESS_STRINGS", "CYTHON_FAST_THREAD_STATE", "CYTHON_USE_UNICODE_INTERNALS"]
MACROS = [(name, "0") for name in UNWANTED]
READER_MACROS = [("CYTHON_COMPRESS_STRINGS", "0")]

DIRECTIVES = {
    "language_level": 3,
    "boundscheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "binding": False,  # plain built-in functions are the quickest to call
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "auto_pickle": False,
    "autotestdict": False,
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
        self.remove_dropped_levels()
        self.extensions = list(filter(self.is_chosen, self.extensions))
        if not self.extensions:
            sys.exit(f"No module's name matches --only {self.only}")
        tracebacks = toolchain.keeps_symbols()
        settings = [Cython.__version__, DIRECTIVES, trimming.edits_for(Path(), tracebacks)]
        translator = record(Path(BUILD, "c", "translator"), settings)
        sources = dict.fromkeys(map(source_of, self.extensions))
        if outdated := [each for each in sources if not is_translated(each, translator)]:
            cythonize(
                [extension_for(source, "baseline") for source in outdated],
                build_dir=f"{BUILD}/c",
                include_path=["src"],
                nthreads=min(CORES, len(outdated)),
                compiler_directives=DIRECTIVES,
                force=True,
            )
        for source in sources:  # an earlier build may have stopped before this step
            trimming.trim(c_file(source), trimming.edits_for(source, tracebacks))
        for extension in self.extensions:
            # Each level compiles a copy of the same C, so as to get an object file of its own.
            place = Path("src", *extension.name.split("."))
            if place.parent != source_of(extension).parent:
                c_file(place).parent.mkdir(exist_ok=True)
                shutil.copy2(c_file(source_of(extension)), c_file(place))
            if self.inplace:
                place.parent.mkdir(exist_ok=True)
            extension.sources = [c_file(place).as_posix()]
        super().run()

    def is_chosen(self, extension: Extension) -> bool:
        """A module's plain name chooses all its levels, or the build in use might be left stale."""
        plain = re.sub(r"\.avx\d+\.", ".", extension.name)
        return any(re.search(self.only, name) for name in (extension.name, plain))

    def remove_dropped_levels(self) -> None:
        """A build for a level that its module no longer names would hide every newer build."""
        wanted = {each.name for each in self.extensions}
        for root in [self.build_lib, "src"] if self.inplace else [self.build_lib]:
            for path in Path(root).glob("**/avx*/*.*"):
                *folders, file = path.relative_to(root).parts
                if ".".join([*folders, file.partition(".")[0]]) not in wanted:
                    path.unlink()

    def build_extensions(self) -> None:
        family = toolchain.choose(self.compiler)
        if family == "msvc":
            self.warn(toolchain.SLOW_BUILD)
        program = getattr(self.compiler, "compiler_so", None) or getattr(self.compiler, "cc", None)
        for extension in self.extensions:
            level = toolchain.level_of(extension.name)
            tuning = toolchain.settings_in(source_of(extension), "tuning")
            extension.extra_compile_args = toolchain.compile_flags(family, level, PLATFORM, tuning)
            extension.extra_link_args = toolchain.link_flags(family, level, PLATFORM)
            if CHECKED:
                extension.extra_compile_args += CHECKED_FLAGS
                extension.extra_link_args = SANITIZERS
            # Or an MSVC build would be kept after clang-cl is installed.
            flags = [*extension.extra_compile_args, *extension.extra_link_args]
            command = [program, extension.define_macros, flags]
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


def source_of(extension: Extension) -> Path:
    words = [word for word in extension.name.split(".") if word not in toolchain.LEVELS]
    return Path("src", *words).with_suffix(".pyx")


def c_file(source: Path) -> Path:
    return Path(BUILD, "c", source).with_suffix(".c")


def is_translated(source: Path, translator: Path) -> bool:
    """Whether a module's C is as new as our own files that it was made from.

    Cython would also compare the dates of the declarations that it ships. pip installs those anew
    for each build, so every `pip install` would compile everything again.
    """
    # Cython copies the headers to where it writes C, so they count too.
    sources = [translator, *HEADERS, *files_read_for(source)]
    target = c_file(source)
    return target.exists() and max(map(os.path.getmtime, sources)) <= target.stat().st_mtime


def files_read_for(source: Path) -> set[Path]:
    """A module's own files, and all of ours that they reach by `cimport` and `include`.

    Cython's list of them leaves out any module that is taken as `from package cimport module`.
    """
    found, waiting = set(), [source, source.with_suffix(".pxd")]
    while waiting:
        if (path := waiting.pop().resolve()) in found or not path.is_file():
            continue
        found.add(path)
        text = path.read_text("utf-8")
        for name in re.findall(r'(?m)^include "(.*)"', text):
            waiting += [path.parent / name, Path("src", name)]
        for package, names in re.findall(r"(?m)^(?:from (\S+) )?cimport (\([^)]*|.*)", text):
            for name in ["", *re.findall(r"[\w.]+", names)]:
                waiting.append(Path("src", *f"{package}.{name}".split(".")).with_suffix(".pxd"))
    return found


def extension_for(source: Path, level: str) -> Extension:
    folder = source.parent if level == "baseline" else source.parent / level
    macros = READER_MACROS if source.parent.name == "_input" else MACROS
    return Extension(
        ".".join([*folder.parts[1:], source.stem]),
        [source.as_posix()],
        include_dirs=sorted({header.parent.as_posix() for header in HEADERS}),
        depends=[header.as_posix() for header in HEADERS],
        define_macros=[*macros, *([("SF_BUILT_AVX", "1")] if "avx2" in LEVELS else [])],
    )


def extensions() -> list[Extension]:
    """The modules for this platform. The slowest to compile come first, to keep all cores busy."""
    asked = {path: toolchain.settings_in(path, "levels") for path in Path("src").rglob("*.pyx")}
    return [
        extension_for(source, level)
        for source in sorted(asked, key=lambda source: (not asked[source], source))
        for level in LEVELS
        if level in ["baseline", *asked[source]]
    ]


# Where processes are spawned, as on Windows and macOS, each of Cython's workers imports this file.
if __name__ == "__main__":
    setup(
        cmdclass={"build_ext": BuildExt},
        options={"build": {"build_base": BUILD}},
        ext_modules=extensions(),
    )
