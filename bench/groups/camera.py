"""The cameras, on as many points as a large mesh has."""

import math
from functools import partial

import numpy as np

from ..harness import Group, Result, Row, Run, race, require, within

POINTS = 500_000
DIRECTION, FOV = (1, 2, -3), math.radians(50)


def fit_list(run: Run) -> Result:
    from segfast.camera import fit_points

    points = list(map(tuple, run.rng().normal(size=(run.size(POINTS), 3)).tolist()))
    ours = partial(fit_points, points, DIRECTION, FOV)

    def through_numpy() -> object:
        return fit_points(np.array(points), DIRECTION, FOV)

    require(ours() == through_numpy(), "a list and an array give one shot")
    return race(run, ours, through_numpy)


def sphere_growth(hollow: bool, run: Run) -> Result:
    from segfast.camera import bounding_sphere

    points = run.rng().normal(size=(run.size(POINTS), 3))
    if hollow:
        points /= np.linalg.norm(points, axis=1, keepdims=True)
    center, radius = bounding_sphere(points)
    reach = np.linalg.norm(points - center, axis=1).max()
    require(math.isclose(reach, radius, rel_tol=1e-14), "the sphere just holds the points")
    tenth = points[: len(points) // 10]
    return race(run, partial(bounding_sphere, points), partial(bounding_sphere, tenth))


GROUP = Group(
    "Cameras",
    "The points are normally distributed. A *shell* is those points moved onto a sphere, so that"
    " only rounding tells them apart.",
    [
        Row(
            f"`fit_points`, a list of {POINTS:,} tuples",
            fit_list,
            "`np.array`, then the same call",
            within(1),
        ),
        *(
            Row(
                f"growth of `bounding_sphere`, {shape} of {POINTS:,}",
                partial(sphere_growth, shape == "shell"),
                f"segfast, {POINTS // 10:,}",
                within(12),
            )
            for shape in ("cloud", "shell")
        ),
    ],
)
