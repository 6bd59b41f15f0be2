"""The level tools: checking walls, splitting them at their crossings, and mending their gaps."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from segfast import batch

from .. import data, memory
from ..harness import Amount, Group, Result, Row, Run, Target, faster, race, require, within
from .index import growth_row

SEGMENTS = 100_000
AWKWARD = 20_000
NEAR_LINEAR = within(20)  # for ten times the walls
WIDE_GAP = 5  # which holds about 90 scattered walls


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


def mending(run: Run, walls: np.ndarray) -> Callable[[], Any]:
    from segfast import level

    mend = partial(level.mend, walls, gap=0.05)
    require(len(level.check(mend().segments, gap=0.05)) == 0, "no gap is left")
    return mend


def checking_widely(run: Run, walls: np.ndarray) -> Callable[[], Any]:
    from segfast import level

    report = level.check(walls, gap=WIDE_GAP)
    gaps = report[report.kind == "gap"]
    across = walls[gaps.second]
    distance = batch.closest_point(gaps.point, across[:, 0], across[:, 1]).distance
    require(len(gaps) > 0, "there are gaps")
    require((gaps.distance == distance) & (distance <= WIDE_GAP), "each is as wide as is said")
    return partial(level.check, walls, gap=WIDE_GAP)


def wide_gap_memory(run: Run) -> Result:
    check = checking_widely(run, data.scattered(run.rng(), run.size(SEGMENTS)))
    return [Amount(memory.growth(check).peak, "B")]


def near_linear(name: str, prepare: Callable[[Run, np.ndarray], Callable]) -> Row:
    return replace(growth_row(name, prepare, SEGMENTS), target=NEAR_LINEAR)


def hub(count: int) -> np.ndarray:
    angles = np.arange(count) * (2 * np.pi / count)
    return np.stack([0 * angles, 0 * angles, np.cos(angles), np.sin(angles)], axis=1) * 1000


def slanted(count: int) -> np.ndarray:
    x = np.arange(count, dtype=float)
    return np.stack([x, 0 * x, x + count, 0 * x + count], axis=1)


def awkward_row(name: str, scene: Callable[[int], np.ndarray], gap: float) -> Row:
    """The growth of `check` on a scene without faults, in which a grid parts nothing."""

    def measure(run: Run) -> Result:
        from segfast import level

        sizes = run.size(AWKWARD), run.size(AWKWARD // 10)
        checks = [partial(level.check, scene(count), gap=gap) for count in sizes]
        require(not any(check() for check in checks), "there are no findings")
        return race(run, *checks)

    label = f"growth of `level.check`, {AWKWARD:,} {name}, gap {gap:g}"
    return Row(label, measure, f"segfast, {AWKWARD // 10:,}", NEAR_LINEAR)


def stack_row(snap: float) -> Row:
    """The growth of `split` on walls along one line, every two of which overlap."""

    def measure(run: Run) -> Result:
        from segfast import level

        splits = []
        for count in run.size(AWKWARD), run.size(AWKWARD // 10):
            x = np.arange(count, dtype=float)
            splits.append(
                partial(level.split, np.stack([x, 0 * x, x + count, 0 * x], 1), snap=snap)
            )
            require(len(splits[-1]().source) == 2 * count - 1, "each stretch appears once")
        return race(run, *splits)

    label = f"growth of `level.split`, {AWKWARD:,} stacked, snap {snap:g}"
    return Row(label, measure, f"segfast, {AWKWARD // 10:,}", NEAR_LINEAR)


GROUP = Group(
    "Level tools",
    "The walls are unit segments, one to a unit of area, unless they are the spokes of one hub,"
    " long slanted lines side by side, or stacked along one line.",
    [
        Row(
            f"`level.split`, {SEGMENTS:,}",
            split,
            "`shapely.node`",
            faster(10),
            "Split 100,000 walls where they cross",
        ),
        growth_row("`level.split`", splitting, SEGMENTS),
        near_linear("`level.mend`, gap 0.05", mending),
        near_linear(f"`level.check`, gap {WIDE_GAP}", checking_widely),
        Row(
            f"peak memory of `level.check`, gap {WIDE_GAP}, {SEGMENTS:,}",
            wide_gap_memory,
            target=Target("500 MB", 500e6),
            timed=False,
        ),
        *(
            awkward_row(name, scene, gap)
            for name, scene in (("spokes", hub), ("slanted lines", slanted))
            for gap in (0, 1e-6)
        ),
        stack_row(0),
        stack_row(0.25),
    ],
)
