"""Fixtures for all the tests."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")


@pytest.fixture
def run_python():
    """Run a new interpreter with these arguments and variables. Return its output, or fail."""

    def run(*arguments, **variables):
        path = [str(Path(__file__).parent), os.environ.get("PYTHONPATH")]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, path))} | variables
        command = [
            sys.executable,
            "-W",
            "error",
            "-W",
            "ignore:segfast was built with MSVC",
            *map(str, arguments),
        ]
        done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run
