"""Each edit of Cython's C finds its text, and leaves a module that raises and loads as before."""

import importlib
import re
import runpy
import shutil
import subprocess
import sys
import traceback
from pathlib import Path

import pytest

from support import project
from support.host import alone
from support.manual import ROOT

pytestmark = [project.can_build, pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")]

FORMULA = "cdef inline int formula(int x) noexcept nogil:\n    return x\n"
MODULE = """
from tiny.arithmetic.exact cimport formula

cdef int refuse(int x) except -1:
    raise ValueError(f"{x} is refused")

cdef int halve(int x) except -1 nogil:
    if x % 2:
        with gil:
            refuse(x)
    return formula(x // 2)

cdef int quarter(int x) except -1 nogil:
    return halve(halve(x))

def plainly(int x):
    with nogil:
        x = quarter(x)
    return x

def within(manager, x):
    with manager:
        refuse(x)

def finally_noting(notes, x):
    try:
        refuse(x)
    finally:
        notes.append(x)
"""


def make(folder):
    project.make(folder)
    package = folder / "src" / "tiny"
    (package / "arithmetic").mkdir()
    for each in package, package / "arithmetic":
        (each / "__init__.py").touch()
    (package / "arithmetic" / "exact.pxd").write_text(FORMULA)
    (package / "errors.pyx").write_text(MODULE)


def test_each_edit_finds_its_text_in_this_cythons_c(tmp_path):
    """A failure here means a larger wheel, and nothing worse."""
    make(tmp_path)
    source = Path("src/tiny/errors.pyx")
    command = [sys.executable, "-m", "cython", "-3", "-I", "src", source]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    c_code = (tmp_path / source).with_suffix(".c").read_text("utf-8")
    edits = runpy.run_path(ROOT / "trimming.py")["edits_for"](source, tracebacks=False)
    for pattern, replacement in edits:
        c_code, count = re.subn(pattern, replacement, c_code, flags=re.MULTILINE)
        assert count, pattern
    for pattern, _ in edits:  # or each build would edit the file, and so compile it again
        assert not re.search(pattern, c_code, flags=re.MULTILINE)


def print_the_compiled_lines_of_a_traceback(folder):
    sys.path.insert(0, folder)
    errors = importlib.import_module("tiny.errors")
    assert errors.__file__ == errors.__spec__.origin and errors.__package__ == "tiny"
    assert errors.__loader__ is errors.__spec__.loader

    # Cython hands an exception's traceback to `__exit__`, and would crash were there none.
    errors.within(pytest.raises(ValueError, match="3 is refused"), 3)
    notes, number = [], 10**6 + 1
    references = sys.getrefcount(number)
    with pytest.raises(ValueError, match="1000001 is refused"):
        errors.finally_noting(notes, number)
    assert notes.pop() is number and sys.getrefcount(number) == references

    assert errors.plainly(x=8) == 2
    with pytest.raises(ValueError, match="3 is refused") as caught:
        errors.plainly(6)
    print(*(entry.name for entry in traceback.extract_tb(caught.tb)[1:]))


def test_errors_arrive_and_only_a_build_with_symbols_shows_their_compiled_lines(
    tmp_path, run_python
):
    make(tmp_path)
    look = alone(print_the_compiled_lines_of_a_traceback, str(tmp_path / "lib"))
    assert "warning:" not in project.build(tmp_path)
    assert run_python(*look).split() == []
    project.build(tmp_path, SEGFAST_SYMBOLS="1")
    names = ["plainly", "quarter", "halve", "refuse"]
    assert run_python(*look).split() == [f"tiny.errors.{name}" for name in names]
