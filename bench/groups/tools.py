"""The level tools: splitting walls at their crossings."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .. import data
from ..harness import Group, Result, Row, Run, faster, race, require
from .index import growth_row

SEGMENTS = 100_000


def splitting(run: Run, walls: np.ndarray) -> Callable[[], Any]:
    from segfast import level

    require(len(level.check(level.split(walls).segments)) == 0, "pieces meet only at their ends")
    return partial(level.split, walls)


def in_order(pieces: np.ndarray) -> np.ndarray:
    """Point every piece to the right, and sort them by the x of their middles."""
    pieces = np.where(pieces[:, :1, :1] > pieces[:, 1:, :1], pieces[:, ::-1], pieces)
    return pieces[np.argsort(pieces[:, :, 0].sum(axis=1))]


def split(run: Run) -> Result:
    walls = data.scattered(run.rng(), run.size(SEGMENTS))
    ours = splitting(run, walls)
    if run.alone:
        return race(run, ours)

    import shapely

    theirs = partial(shapely.node, shapely.multilinestrings(walls))
    pieces, expected = ours().segments, shapely.get_coordinates(theirs()).reshape(-1, 2, 2)
    require(len(pieces) == len(expected), "Shapely makes as many pieces")
    require(np.abs(in_order(pieces) - in_order(expected)) < 1e-8, "Shapely makes the same pieces")
    return race(run, ours, theirs)


GROUP = Group(
    "Level tools",
    "`split` gets unit segments, one to a unit of area.",
    [
        Row(
            f"`level.split`, {SEGMENTS:,}",
            split,
            "`shapely.node`",
            faster(10),
            "Split 100,000 walls where they cross",
        ),
        growth_row("`level.split`", splitting, SEGMENTS),
    ],
)
