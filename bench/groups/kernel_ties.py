"""Each function of segfast.batch where ties are routine, beside the same on random input."""

from collections.abc import Callable
from functools import partial

import numpy as np

from segfast import batch

from ..checks import check_batch
from ..data import Arrays
from ..harness import Group, Result, Row, Run, race, within

ROWS = 100_000
Points = Callable[[np.random.Generator, tuple[int, ...]], np.ndarray]


def generic(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return rng.uniform(-8, 8, shape)


def round_numbers(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return rng.integers(-8, 8, shape).astype(float)


def tenths(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    return round_numbers(rng, shape) / 10


def arguments_for(name: str, points: np.ndarray) -> Arrays:
    """From five arrays of points. The first is the point that is asked about, or a ray's origin."""
    p, a, b, c, d = points
    step = np.where(a.any(axis=1, keepdims=True), a, 1.0)
    return {
        "orient": (a, b, p),
        "classify_point": (p, a, b),
        "on_segment": (p, a, b),
        "closest_point": (p, a, b),
        "raycast_box": (p, step, np.minimum(b, c), np.maximum(b, c)),
        "raycast_sphere": (p, step, b, abs(c[:, 0])),
        "raycast_plane": (p, step, b, np.where(c.any(axis=1, keepdims=True), c, 1.0)),
        "raycast_triangle": (p, step, b, c, d),
        "raycast_capsule": (p, step, b, c, abs(d[:, 0])),
    }.get(name, (p, c, a, b))


def on_the_geometry(name: str, rng: np.random.Generator, points: np.ndarray) -> np.ndarray:
    """The same points, but the first is computed on the segment or the surface that it meets."""
    p, a, b, c, d = points
    t, u = rng.random((2, len(p), 1))
    if name == "raycast_box":
        p = b + rng.random(p.shape) * (c - b)
        p[:, 0] = b[:, 0]
    elif name == "raycast_sphere":
        p = b + c[:, :1] * p / np.linalg.norm(p, axis=1, keepdims=True)
    elif name == "raycast_plane":
        p = b + np.cross(c, p)
    elif name == "raycast_triangle":
        p = b + t * (c - b) + (1 - t) * u * (d - b)
    elif name == "raycast_capsule":
        aside = np.cross(c - b, p) if p.shape[1] == 3 else (c - b)[:, ::-1] * (1, -1)
        p = b + t * (c - b) + d[:, :1] * aside / np.linalg.norm(aside, axis=1, keepdims=True)
    else:
        p = a + t * (b - a)
    return np.stack([p, a, b, c, d])


def measure(name: str, dim: int, family: Points | None, keywords: dict, run: Run) -> Result:
    rng, shape = run.rng(), (5, run.size(ROWS), dim)
    usual = generic(rng, shape)
    tied = family(rng, shape) if family else on_the_geometry(name, rng, usual)
    ours, theirs = (arguments_for(name, points) for points in (tied, usual))
    function = partial(getattr(batch, name), **keywords)
    check_batch(run, name, ours, function(*ours), samples=200, **keywords)
    return race(run, partial(function, *ours), partial(function, *theirs), per=shape[1])


FUNCTIONS = [
    ("orient", [2], {}),
    ("classify_point", [2, 3], {}),
    ("on_segment", [2, 3], {"tol": 0.1}),
    ("factors", [2], {}),
    ("intersects", [2], {}),
    ("intersection_point", [2], {}),
    ("intersection", [2], {}),
    ("closest_point", [2, 3], {}),
    ("closest_approach", [2, 3], {}),
    ("raycast_box", [2, 3], {}),
    ("raycast_sphere", [2, 3], {}),
    ("raycast_plane", [3], {}),
    ("raycast_triangle", [3], {}),
    ("raycast_capsule", [2, 3], {}),
]
FAMILIES = {"round numbers": round_numbers, "tenths": tenths, "on the geometry": None}
# The manual lists those without a target as slow.
ON_THE_GEOMETRY = {"closest_point": within(10), "raycast_triangle": None, "raycast_capsule": None}

GROUP = Group(
    "Ties in batches",
    "Times are for one row of 100,000. *Round numbers* are the integers from -8 to 7, *tenths* are"
    " those divided by 10, and generic ones lie anywhere in that range. *On the geometry*, the"
    " point, a segment's end or the ray's origin is computed on the other shape.",
    [
        Row(
            f"`batch.{name}`, {dim}D, {''.join(f'`{key}`, ' for key in keywords)}{where}",
            partial(measure, name, dim, family, keywords),
            "segfast, generic",
            within(15) if family else ON_THE_GEOMETRY.get(name, within(15)),
        )
        for name, dimensions, keywords in FUNCTIONS
        for dim in dimensions
        for where, family in FAMILIES.items()
    ],
)
