"""Running the examples as scripts."""

import runpy
import sys
import warnings

import pytest

from support.manual import ROOT

EXAMPLES = ROOT / "examples"


def run_example(tmp_path, monkeypatch, capsys):
    """A fixture that runs an example in an empty folder, and returns its exit status and lines."""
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


def offscreen_pygame(monkeypatch):
    """A fixture that gives pygame, with a display that needs no screen."""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    module = needs("pygame")
    module.display.init()
    yield module
    module.quit()


def needs(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pygame uses the deprecated pkg_resources
        return pytest.importorskip(name)
