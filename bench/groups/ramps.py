"""Rays on slanted walls in round numbers, where a hit point is often exactly a double."""

from functools import partial

import numpy as np

import segfast
from segfast import batch

from .. import meshes
from ..harness import Group, Result, Row, Run, race, require, same

ITEMS, RAYS, CHECKED = 10_000, 200_000, 20
SIDE = 8  # of the square or cube that each item has to itself


def scene(run: Run, dim: int, unit: float) -> tuple[np.ndarray, float]:
    """The corners of walls or ramps at 45 degrees, of which none touch, and the scene's width."""
    rng, count = run.rng(), int(run.size(ITEMS) ** (1 / dim)) + 1
    cells = np.indices((count,) * dim).reshape(dim, -1).T
    shape = np.array([(-3, -3), (3, 3)] if dim == 2 else [(-3, -3, -3), (3, -3, 3), (-3, 3, -3)])
    mirrors = rng.choice([-1, 1], (len(cells), 1, dim))
    return (SIDE * cells[:, None] + shape * mirrors) * unit, SIDE * count * unit


def rays(run: Run, kind: str, dim: int, width: float) -> tuple[np.ndarray, np.ndarray]:
    rng, shape = run.rng(1), (run.size(RAYS), dim)
    origins = rng.uniform(0, width, shape)
    if kind == "round rays":  # a quarter off the grid, so that few meet an end or an edge
        return origins.round() + np.arange(dim) / 4, rng.choice([-3.0, -1, 1, 2], shape)
    if kind == "rays along an axis":
        return origins, np.eye(dim)[rng.choice([0, dim - 1], shape[0])]
    return origins, rng.normal(size=shape)


def cast(dim: int, unit: float, kind: str, run: Run) -> Result:
    corners, width = scene(run, dim, unit)
    origins, directions = rays(run, kind, dim, width)
    few = origins[:CHECKED, None], directions[:CHECKED, None]
    if dim == 2:
        ours = partial(segfast.SegmentIndex(corners).raycast_many, origins, directions)
        met = batch.intersection(few[0], few[0] + few[1], *corners.swapaxes(0, 1), first="ray")
        first = np.fmin.reduce(met.t, axis=1)
        require(np.allclose(ours().t[:CHECKED], first, equal_nan=True), "the first wall is found")
    else:
        ours = partial(segfast.MeshIndex(*meshes.soup(corners)).raycast_many, origins, directions)
        first = np.fmin.reduce(batch.raycast_triangle(*few, *corners.swapaxes(0, 1)).t, axis=1)
        require(same(ours().t[:CHECKED], first), "the first triangle is found")
    return race(run, ours, per=len(origins))


GROUP = Group(
    "Slanted walls in round numbers",
    "`raycast_many` on 10,000 walls or triangles at 45°, with corners in whole numbers or in"
    " tenths. Times are for one ray of 200,000. Round rays start on a grid and have whole"
    " directions; the others start anywhere.",
    [
        Row(f"{items} in {numbers}, {kind}", partial(cast, dim, unit, kind))
        for items, dim in (("diagonals", 2), ("ramps", 3))
        for numbers, unit, kind in (
            ("whole numbers", 1, "random rays"),
            ("whole numbers", 1, "round rays"),
            ("whole numbers", 1, "rays along an axis"),
            ("tenths", 0.1, "rays along an axis"),
        )
    ],
)
