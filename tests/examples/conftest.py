import runpy
import sys

import pytest

from support.examples import EXAMPLES


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run an example as a script in an empty folder. Return its exit status and its lines."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        capsys.readouterr()
        status = 0
        try:
            runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr()).splitlines()

    return run
