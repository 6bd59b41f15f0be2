"""architecture.md draws every package. It and their heads name only files that exist."""

import re

from support.manual import ROOT

PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
PACKAGE = ROOT / "src" / "segfast"


def test_each_file_that_it_names_exists():
    heads = "".join(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("__init__.py"))
    named = {*re.findall(r"`([\w/]+\.(?:py|pyx|pxd|pxi|pyi))`", PAGE + heads)}
    files = [*PACKAGE.rglob("*"), *(ROOT / "tests").rglob("*"), *ROOT.glob("*.py")]
    paths = [path.as_posix() for path in files]
    assert len(named) > 50
    assert [name for name in named if not any(path.endswith(f"/{name}") for path in paths)] == []


def test_each_package_has_its_place():
    packages = [path.parent.name for path in PACKAGE.glob("*/__init__.py")]
    diagram = PAGE.partition("## Kinds of file")[0]
    assert packages and {*packages} <= {*re.findall(r"\w+", diagram)}
