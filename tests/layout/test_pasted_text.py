"""Each file can be read by itself, and few modules compile the text of the formulas."""

import subprocess
import sys

import pytest

from support import project
from support.imports import imports, name_of, sources
from support.manual import ROOT

SOURCE = ROOT / "src"
INCLUDED = [
    path for path in sources(SOURCE) if path.suffix == ".pxi" and path.parent.name != "formulas"
]
FORMULAS = "segfast._exact.formulas.all.pxi"


def errors_alone(path, folder):
    """What Cython says of an included file in a module that holds nothing else."""
    module = folder / "alone.pyx"
    module.write_text(f'include "{path.as_posix()}"\n')
    command = [sys.executable, "-m", "cython", "-3", "-I", SOURCE, module]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


@project.can_build
@pytest.mark.parametrize("path", INCLUDED, ids=lambda path: name_of(path, SOURCE))
def test_an_included_file_imports_what_it_uses(path, tmp_path):
    assert errors_alone(path, tmp_path) == ""


@project.can_build
@pytest.mark.parametrize("use", ["cdef Point p", "x = NO_WALL", "x = same(2, 0, 0)"])
def test_a_name_that_is_not_imported_is_found(use, tmp_path):
    (tmp_path / "part.pxi").write_text(f"{use}\n")
    assert "part.pxi:1:" in errors_alone(tmp_path / "part.pxi", tmp_path)


def text_seen_by(module, found, files):
    """The files that Cython reads for a module: its own, and each .pxd or .pxi that they name."""
    seen, waiting = set(), [(module, ".pyx"), (module, ".pxd")]
    while waiting:
        file = waiting.pop()
        if file in files and file not in seen:
            seen.add(file)
            targets = [each.target for each in found if (each.source, each.suffix) == file]
            waiting += [(target, suffix) for target in targets for suffix in (".pxd", ".pxi")]
    return {name for name, _ in seen}


def test_only_predicates_single_calls_loops_and_rounding_compile_the_formulas():
    found = imports(SOURCE)
    files = {(name_of(path, SOURCE), path.suffix) for path in sources(SOURCE)}
    modules = [name for name, suffix in files if suffix == ".pyx"]
    compiling = {module for module in modules if FORMULAS in text_seen_by(module, found, files)}
    assert {module for module in compiling if ".predicates." not in module} == {
        "segfast._calls.single",
        "segfast._calls.batch.loops",
        "segfast._calls.batch.long_loops",
        "segfast._query.walls.rounding",
        "segfast._query.solids.rounding",
        "segfast._query.solids.feet",
    }
