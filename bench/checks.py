"""Answers are checked one by one before a time is reported.

Exact fractions and brute force are too slow for a million answers. So every answer is compared
with the peer's, and the slow judges get the disagreements and a random sample.
"""

import importlib.util
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

import segfast
from segfast import batch

from .data import Arrays
from .harness import Run, require

FIELDS = {
    "intersection": ("kind", "point", "end", "t", "u"),
    "closest_point": ("point", "t", "distance"),
    "closest_approach": ("point_a", "point_b", "t", "u", "distance"),
    "raycast_plane": ("t", "point"),
    "raycast_triangle": ("t", "u", "v", "point"),
}


def _load_oracle() -> ModuleType:
    # By path, since `tests` is no package, and an installed one of that name would win.
    path = Path(__file__).parents[1] / "tests" / "support" / "oracle.py"
    spec = importlib.util.spec_from_file_location("oracle", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


oracle = _load_oracle()


def _parts(name: str, answer: Any) -> list[Any]:
    if answer is None or name not in FIELDS:
        return [answer]
    return [getattr(answer, field) for field in FIELDS[name]]


def _numbers(answer: Any) -> list[float]:
    """Flatten an answer, without the None or NaN that stand for a miss."""
    if answer is None:
        return []
    if isinstance(answer, list | tuple):
        return [number for part in answer for number in _numbers(part)]
    return [answer] if answer == answer else []


def check_call(name: str, arguments: tuple, **keywords: Any) -> Any:
    """Return the answer of a single call, which must be the oracle's."""
    answer = getattr(segfast, name)(*arguments, **keywords)
    truth = getattr(oracle, name)(*arguments, **keywords)
    require(_numbers(_parts(name, answer)) == _numbers(truth), f"{answer} is {truth}")
    return answer


def _sample(run: Run, n: int, size: int) -> np.ndarray:
    return run.rng(2).integers(n, size=size // 10 if run.quick or run.alone else size)


def check_batch(
    run: Run,
    name: str,
    arguments: Arrays,
    ours: Any,
    theirs: Any = None,
    samples: int = 2000,
    **keywords: Any,
) -> None:
    parts = _parts(name, ours)
    n = len(parts[0])
    rows = _sample(run, n, samples)
    if theirs is not None:
        close = np.isclose(ours, theirs, rtol=1e-9, atol=1e-9, equal_nan=True)
        disputed = np.flatnonzero(~close.reshape(n, -1).all(axis=1))
        require(len(disputed) < 0.02 * n, "the peer does the same job")
        rows = np.union1d(rows, disputed)
    for row in rows:
        values = [(each[row] if len(each) == n else each).tolist() for each in arguments]
        answer = _numbers([part[row].tolist() for part in parts])
        truth = _numbers(getattr(oracle, name)(*values, **keywords))
        require(answer == truth, f"{name}{tuple(values)} gives {truth}, not {answer}")


def _cast(origins: np.ndarray, directions: np.ndarray, walls: np.ndarray) -> np.ndarray:
    """Return t where each ray first meets its own wall, or infinity."""
    ends = walls[..., 0, :], walls[..., 1, :]
    t = batch.intersection(origins, origins + directions, *ends, first="ray").t
    return np.where(np.isnan(t), np.inf, t)


def check_rays(
    run: Run,
    walls: np.ndarray,
    origins: np.ndarray,
    directions: np.ndarray,
    index: np.ndarray,
    t: np.ndarray,
    rival: np.ndarray | None,
) -> None:
    """Check the walls that rays hit, and where. `rival` has the peer's walls; -1 is a miss."""

    def t_on(chosen: np.ndarray) -> np.ndarray:
        return np.where(chosen < 0, np.inf, _cast(origins, directions, walls[chosen]))

    exact = t_on(index)
    require(np.where(index < 0, np.isnan(t), t == exact), "a ray meets the wall named, at its t")
    if rival is not None:
        theirs = t_on(rival)
        require(exact <= theirs, "the peer's wall comes no sooner")
        require(np.mean(exact == theirs) > 0.5, "the peer does the same job")
    for ray in _sample(run, len(origins), 100):
        start, step = origins[ray], directions[ray]
        met = batch.intersects(start, start + step, walls[:, 0], walls[:, 1], first="ray")
        soonest = _cast(start, step, walls[met]).min(initial=np.inf)
        require(exact[ray] == soonest, f"brute force agrees on ray {ray}")


def check_pairs(walls: np.ndarray, pairs: Any) -> None:
    first, second = walls[pairs.first], walls[pairs.second]
    truth = batch.intersection(first[:, 0], first[:, 1], second[:, 0], second[:, 1])
    require(truth.hit & (pairs.kind == truth.kind), "each pair meets as `intersection` says")
    require(pairs.point == truth.point, "each pair has the point of `intersection`")


def inside(polygon: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Tell which points have a winding number other than 0."""
    a, b, p = polygon, np.roll(polygon, -1, axis=0), points[:, None]
    side = batch.orient(a, b, p)
    a_below, b_below = a[:, 1] <= p[..., 1], b[:, 1] <= p[..., 1]
    upward, downward = a_below & ~b_below & (side > 0), b_below & ~a_below & (side < 0)
    return upward.sum(axis=1) != downward.sum(axis=1)
