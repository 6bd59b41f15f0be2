"""The quickstart."""

from pathlib import Path

import pytest

from support.examples import run_example
from support.manual import ROOT

run = pytest.fixture(run_example, name="run")


def test_the_quickstart_draws_the_readmes_picture(run):
    status, lines = run("quickstart.py")
    assert status == 0
    assert "gap at (18.0, 4.5): vault and vault door" in lines
    assert "6 rooms; the gold is in one of area 54.0" in lines
    assert "The player slides to (17.5, 7.0)" in lines
    assert "A ray from the lamp hits the very corner of a pillar at (12.0, 8.0, 2.0)" in lines
    assert Path("level.svg").read_text() == (ROOT / "docs" / "pictures" / "level.svg").read_text()
