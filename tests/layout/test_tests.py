"""No test imports another: what two of them share is in support/."""

import re
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
FILES = sorted(TESTS.rglob("*.py"))

# Text is searched in place of a syntax tree, so that code meant for a subprocess counts too.
IMPORT = re.compile(
    r"""
    (?: ^ [ \t]* | ["'] | ;[ ] )  # a statement starts a line or a string, or follows another
    ( (?:from [ ] [\w.]+ [ ])? import [ ] (?: \( [^)]* \) | [\w., ]+ ) )
    | import_module\( f?["'] ([\w.]+)
    """,
    re.MULTILINE | re.VERBOSE,
)


def imported_tests(text):
    statements = " ".join("".join(found) for found in IMPORT.findall(text))
    return re.findall(r"\b(?:test_\w+|conftest)\b", statements)


@pytest.mark.parametrize(
    "form",
    [
        "import {}",
        "import os, grid.{}",
        "    from grid.{} import WALLS",
        "from . import {}",
        "from grid import (\n    other,\n    {},\n)",
        "run_python('-c', 'import os; from grid.{} import WALLS')",
        "importlib.import_module('grid.{}')",
    ],
)
def test_each_form_of_import_is_found(form):
    assert imported_tests(form.format("test_calls")) == ["test_calls"]


def test_no_file_imports_a_test():
    found = {str(path): imported_tests(path.read_text(encoding="utf-8")) for path in FILES}
    assert {path: names for path, names in found.items() if names} == {}


def test_tests_are_in_packages_and_helpers_in_support():
    for path in FILES:
        if path.parent == TESTS:
            assert path.name == "conftest.py"
        elif path.name != "__init__.py":
            assert path.name.startswith("test_") != path.is_relative_to(TESTS / "support"), path
            assert path.with_name("__init__.py").exists(), path
