"""The tables of docs/migrating.md, so that a check runs the very calls that a row prints."""

import re

import numpy as np
import pytest

import segfast
from segfast import batch, camera, level, script

from support.manual import ROOT, recipe

PAGE = "migrating.md"
_TABLE = re.compile(r"^\| (.*?) \|.*\n\| ---.*\n((?:\|.*\n)+)", re.MULTILINE)
# For each table's first heading, the first two cells of its rows.
TABLES = {
    heading.strip("`"): [line[2:].split(" | ")[:2] for line in body.splitlines()]
    for heading, body in _TABLE.findall((ROOT / "docs" / PAGE).read_text(encoding="utf-8"))
}
OURS = {name: getattr(segfast, name) for name in segfast.__all__}
OURS |= {"batch": batch, "camera": camera, "level": level, "script": script, "np": np}
OURS["along"] = recipe(PAGE, "along")


class Cell:
    """A call evaluates its code with these names: a value, or a list if it has several spans."""

    def __init__(self, text, names):
        self.spans, self.names, self.ran = re.findall("`(.*?)`", text), names, False

    def __call__(self, **names):
        values = [eval(span, self.names | names) for span in self.spans]
        self.ran = True
        return values[0] if len(values) == 1 else values


class Table:
    """`peer()` gives the other library's names, or skips. Without it, only our cells are run."""

    def __init__(self, heading, peer=None):
        self.rows, self.peer, self.checks = TABLES[heading], peer, {}

    def check(self, text):
        """Mark `function(theirs, ours, rng)` as the check of the row with this in its first cell.

        If several have it, it is the first of them that has no check yet.
        """

        def register(function):
            rows = [row for row in self.rows if text in row[0]]
            rows = [row for row in rows if row not in self.covered()]
            self.checks[function.__name__] = function, rows[0] if rows else None
            return function

        return register

    def covered(self):
        return [row for _, row in self.checks.values()]

    def assert_complete(self):
        assert [row for row in self.rows if row not in self.covered()] == []
        assert [name for name, (_, row) in self.checks.items() if row is None] == []

    def run(self, name):
        function, row = self.checks[name]
        theirs, ours = Cell(row[0], self.peer() if self.peer else {}), Cell(row[1], OURS)
        function(theirs, ours, np.random.default_rng(17))
        assert ours.ran and (theirs.ran or not self.peer or not theirs.spans)


def near(expected, tolerance=1e-9):
    return pytest.approx(np.array(expected, float), abs=tolerance)


def samples(rng, names, dim=2, *, count=60, make=tuple, grid=0):
    """Dicts of a random point for each name. On a small `grid` of integers they often line up."""
    names = names.split()
    shape = count, len(names), dim
    rows = rng.integers(0, grid, shape) if grid else rng.uniform(-1, 1, shape)
    return [dict(zip(names, map(make, row), strict=True)) for row in rows.tolist()]


def both_outcomes(outcomes):
    """A comparison in which everything misses would show nothing."""
    assert set(map(bool, outcomes)) == {False, True}


def crystal(rng):
    """A closed, uneven octahedron about the origin, wound outward."""
    vertices = np.concatenate([np.eye(3), -np.eye(3)]) + rng.uniform(-0.1, 0.1, (6, 3))
    top = [(0, 1, 2), (1, 3, 2), (3, 4, 2), (4, 0, 2)]
    return vertices, np.array(top + [(b, a, 5) for a, b, _ in top])


def rays(rng, count=100):
    """Origins round the crystal, and unit directions of which some lead into it."""
    origins = rng.uniform(-2, 2, (count, 3))
    directions = rng.uniform(-1, 1, (count, 3)) - origins
    return origins, directions / np.linalg.norm(directions, axis=1, keepdims=True)
