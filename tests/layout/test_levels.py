"""A module that is built for SIMD levels is imported from the best of them."""

import importlib
from pathlib import Path

import segfast

from support.imports import name_of
from support.manual import ROOT
from support.project import toolchain


def test_each_module_comes_from_the_best_level_that_it_has():
    usable = toolchain.LEVELS[: toolchain.LEVELS.index(segfast.build_info()["simd"]) + 1]
    sources = sorted((ROOT / "src").rglob("*.pyx"))
    assert sources
    for source in sources:
        levels = [level for level in usable if level in toolchain.settings_in(source, "levels")]
        module = importlib.import_module(name_of(source, ROOT / "src"))
        assert Path(module.__file__).parent.name == [source.parent.name, *levels][-1], source
