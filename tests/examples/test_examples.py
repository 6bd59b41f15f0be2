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
    assert "A ray from the lamp hits the turned pillar at (12.5, 7.5)" in lines
    assert Path("light.svg").read_text() == (ROOT / "docs" / "light.svg").read_text()
