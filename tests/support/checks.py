"""Compare segfast's answers, single or batched, with plain data, bit for bit."""

import contextlib
import enum
import functools
import math
import random

import numpy as np

import segfast
from segfast import batch

from support.workloads import family_rows

FIELDS = {
    "Intersection": ("kind", "point", "end", "t", "u"),
    "Closest": ("point", "t", "distance"),
    "Approach": ("point_a", "point_b", "t", "u", "distance"),
    "PlaneHit": ("t", "point"),
    "TriangleHit": ("t", "u", "v", "point"),
    "MeshHit": ("index", "t", "u", "v", "point", "normal"),
    "MeshNearest": ("index", "point", "u", "v", "distance"),
    "BoxHit": ("index", "t", "t_exit", "point", "normal"),
    "BoxNearest": ("index", "point", "distance"),
    "Hit": ("index", "t", "u", "point", "normal"),
    "Nearest": ("index", "point", "t", "distance"),
    "Move": ("position", "motion", "index", "normal"),
    "Pairs": ("first", "second", "kind", "point"),
}


def plain(answer):
    """A single call's answer in the oracle's form."""
    if fields := FIELDS.get(type(answer).__name__):
        return tuple(plain(getattr(answer, field)) for field in fields)
    return int(answer) if isinstance(answer, enum.IntEnum) else answer


def arrays(result):
    """The arrays of a batch result, in the order of the fields."""
    if isinstance(result, np.ndarray):
        return [result]
    return [getattr(result, field) for field in FIELDS[type(result).__name__]]


def _plain_cell(cell):
    if isinstance(cell, list):
        return None if all(map(math.isnan, cell)) else tuple(cell)
    return None if math.isnan(cell) else cell


def plain_rows(result):
    """A one-dimensional batch's answers in the oracle's form."""
    cells = [list(map(_plain_cell, array.tolist())) for array in arrays(result)]
    if len(cells) == 1:
        return cells[0]
    return [None if row.count(None) == len(row) else row for row in zip(*cells, strict=True)]


def columns(rows):
    """One float64 array for each argument."""
    return [np.array(column, dtype=float) for column in zip(*rows, strict=True)]


def assert_answers(label, rows, actual, expected):
    # A repr tells 0.0 from -0.0, a float from an int or a NumPy scalar, and any two doubles.
    wrong = [
        f"{label}{row}\n  gave {got}\n  not  {want}"
        for row, got, want in zip(rows, actual, expected, strict=True)
        if repr(got) != repr(want)
    ]
    assert not wrong, f"{len(wrong)} of {len(rows)} are wrong:\n" + "\n".join(wrong[:3])


def check(variant, rows, expected):
    """Both the single call and the batch give exactly the expected answers."""
    assert rows
    singles = [plain(variant.call(segfast, row)) for row in rows]
    assert_answers(variant, rows, singles, expected)
    result = variant.call(batch, columns(rows))
    assert_answers(f"batch.{variant}", rows, plain_rows(result), expected)
    if variant.name == "intersection":
        assert result.hit.tolist() == [answer[0] > 0 for answer in expected]
    if variant.name in ("raycast_plane", "raycast_triangle"):
        assert result.hit.tolist() == [answer is not None for answer in expected]


def assert_same(actual, expected):
    """Two lists of arrays have the same dtypes, shapes and bits, taking all NaNs as one."""
    for got, want in zip(actual, expected, strict=True):
        assert (got.dtype, got.shape) == (want.dtype, want.shape)
        same = (got == want) & (np.signbit(got) == np.signbit(want))
        same |= np.isnan(got) & np.isnan(want)
        assert same.all(), f"first difference at {np.argwhere(~same)[0]}"


@functools.cache
def pool(variant, families=("uniform", "grid", "near_collinear", "walls", "tiny", "point_ties")):
    """Read-only columns of 1,100 valid rows, easy and hard shuffled, and the batch's result.

    The result is checked against single calls, which spares the oracle.
    """
    rows, answers = [], []
    for row in (row for family in families for row in family_rows(variant, family, 30)):
        with contextlib.suppress(ValueError):
            answers.append(plain(variant.call(segfast, row)))
            rows.append(row)
    picks = random.Random(0).choices(range(len(rows)), k=1100)
    rows, answers = [rows[i] for i in picks], [answers[i] for i in picks]
    inputs = columns(rows)
    for column in inputs:
        column.flags.writeable = False
    result = variant.call(batch, inputs)
    assert_answers(f"batch.{variant}", rows, plain_rows(result), answers)
    return inputs, arrays(result)


def run(variant, inputs, **extra):
    return arrays(variant.call(batch, inputs, **extra))


def take(group, index):
    """The same rows of each array."""
    return [array[index] for array in group]
