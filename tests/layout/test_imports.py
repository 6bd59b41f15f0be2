"""Imports run one way, from the public modules down to the kernels."""

import graphlib

import pytest

from support.imports import imports, name_of, sources
from support.manual import ROOT

# Lowest first. The level tools are made from the public calls of CORE, which is `segfast` itself
# with these modules; the other public modules follow, and the Tiled tools are made from those.
CORE, PUBLIC = "core", "public"
CORE_MODULES = ["", "batch", "index"]
LAYERS = [
    "_core",
    "_exact",
    "_input",
    "_calls",
    "_grid",
    "_tree",
    "_query",
    "_move",
    "_light",
    "_volume",
    "_planar.locate",
    CORE,
    "_planar",
    "_paths",
    "_camera",
    "_svg",
    "_level",
    "_mesh",
    PUBLIC,
    "_tiled",
    "tiled",
    "_check",
    "__main__",
    "_frozen",
]


def layer(module):
    if module.startswith("segfast._planar.locate"):  # the noder calls `batch`, which calls this
        return "_planar.locate"
    top = [*module.split("."), ""][1]
    if top.startswith("_") or top in LAYERS:
        return top
    return CORE if top in CORE_MODULES else PUBLIC


def inner_imports(root):
    return [found for found in imports(root) if found.target.partition(".")[0] == "segfast"]


def unknown_packages(root):
    return sorted({layer(name_of(path, root)) for path in sources(root)} - {*LAYERS})


def upward_imports(root):
    """A package that has no place in the order is left to `unknown_packages`.

    `segfast` names all the public modules, to load them on first use.
    """
    height = {name: place for place, name in enumerate(LAYERS)}
    return sorted(
        {
            f"{found.source} -> {found.target}"
            for found in inner_imports(root)
            if height.get(layer(found.target), -1) > height.get(layer(found.source), len(LAYERS))
            and not (found.source == "segfast" and found.deferred)
        }
    )


def cycle(root):
    """Deferred imports are left out: through them `segfast` offers the modules that import it."""
    graph = graphlib.TopologicalSorter()
    for found in inner_imports(root):
        if not found.deferred and found.source != found.target:
            graph.add(found.target, found.source)
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return []


def star_cimports(root):
    return [f"{found.source} -> {found.target}" for found in imports(root) if found.cimports_all]


RULES = [unknown_packages, upward_imports, cycle, star_cimports]


@pytest.mark.parametrize("rule", RULES)
def test_the_source_has_no(rule):
    assert inner_imports(ROOT / "src")
    assert rule(ROOT / "src") == []


SOUND = {
    "__init__.py": "from segfast._calls import calls\nif TYPE_CHECKING:\n    from . import batch",
    "batch.py": "import numpy, segfast\nfrom segfast._exact import exact",
    "_calls/calls.pyx": 'include "calls.pxi"\n"""\nimport segfast\n"""  # ; import segfast',
    "_calls/calls.pxi": "from segfast._exact.exact cimport (\n    a,  # why (so)\n    b,\n)",
    "_exact/exact.pxd": "from segfast._exact cimport bound",
    "_exact/bound.pxd": "from libc.math cimport fabs",
}


@pytest.mark.parametrize(
    ("rule", "file", "line"),
    [
        (None, "batch.py", ""),
        (unknown_packages, "_other/module.py", ""),
        (unknown_packages, "_module.py", ""),
        (upward_imports, "_input/read.py", "import os, segfast as package"),
        (upward_imports, "_input/read.py", "from segfast import orient"),
        (upward_imports, "_input/read.py", "def late():\n    from .. import batch"),
        (upward_imports, "_input/read.py", "if TYPE_CHECKING:\n    from segfast.batch import Hit"),
        (upward_imports, "_input/read.py", 'import_module(f"segfast._calls.calls_{level}")'),
        (upward_imports, "_input/read.pxd", "cimport segfast._calls.calls"),
        (upward_imports, "_input/read.pxi", "from segfast cimport (\n    _calls,\n)"),
        (upward_imports, "_input/read.pyx", 'include "../_calls/calls.pxi"'),
        (upward_imports, "_input/read.pyx", 'include "segfast/_calls/calls.pxi"'),
        (upward_imports, "batch.py", "from segfast._level import mesh"),
        (cycle, "_exact/bound.pyx", "from .exact cimport a"),
        (cycle, "__init__.py", "else:\n    from segfast import batch"),
        (star_cimports, "_exact/bound.pxd", "from libc.math cimport *"),
    ],
)
def test_each_fault_breaks_its_own_rule(rule, file, line, tmp_path):
    for name, text in (SOUND | {file: f"{SOUND.get(file, '')}\n{line}\n"}).items():
        path = tmp_path / "segfast" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    assert [broken for broken in RULES if broken(tmp_path)] == ([rule] if rule else [])
