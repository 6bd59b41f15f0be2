"""segfast.batch on a million rows."""

import os
from collections.abc import Callable
from functools import partial

import numpy as np

from segfast import batch

from .. import data, memory
from ..checks import check_batch
from ..data import MILLION, Arrays
from ..harness import (
    Amount,
    Group,
    Missing,
    Result,
    Row,
    Run,
    Target,
    faster,
    race,
    require,
    same,
    within,
)

Family = Callable[[np.random.Generator, int], Arrays]
Layout = Callable[[Arrays], Arrays]


def arguments_for(name: str, pairs: Arrays) -> Arrays:
    a, b, c, d = pairs
    return {
        "orient": (a, b, c),
        "classify_point": (c, a, b),
        "on_segment": (c, a, b),
        "closest_point": (c, a, b),
        "raycast_box": (a, b, np.minimum(c, d), np.maximum(c, d)),
        "raycast_sphere": (a, b, c, np.abs(d[..., 0])),
    }.get(name, pairs)


def race_numba(name: str, arguments: Arrays, run: Run) -> Result:
    function = getattr(batch, name)
    ours = function(*arguments)
    work = partial(function, *arguments, out=ours)
    if run.alone:
        check_batch(run, name, arguments, ours)
        return race(run, work, per=len(ours))

    from .. import numba_loops

    theirs = np.zeros_like(ours)
    if all(array.flags.c_contiguous for array in arguments):
        loop, given = getattr(numba_loops, name), [array.ravel() for array in (*arguments, theirs)]
    else:
        loop, given = getattr(numba_loops, f"strided_{name}"), [*arguments, theirs]
    loop(*given)
    check_batch(run, name, arguments, ours, theirs)
    return race(run, work, lambda: loop(*given), per=len(ours))


def beside_numba(name: str, family: Family, run: Run) -> Result:
    return race_numba(name, arguments_for(name, family(run.rng(), run.size(MILLION))), run)


def one_ray_many_boxes(run: Run) -> Result:
    rng = run.rng()
    lo = rng.uniform(-100, 100, (run.size(MILLION), 3))
    hi = lo + rng.uniform(1, 40, lo.shape)  # about 1% are hit
    origin, direction = np.array([-90.3, -70.1, -80.7]), np.array([0.61, 0.53, 0.59])
    return race_numba("raycast_box", (origin, direction, lo, hi), run)


def near_beside_shapely(run: Run) -> Result:
    pairs = data.near(run.rng(), run.size(MILLION))
    ours = partial(batch.intersects, *pairs)
    if run.alone:
        check_batch(run, "intersects", pairs, ours())
        return race(run, ours, per=len(pairs[0]))

    import shapely

    first, second = data.linestrings(*pairs[:2]), data.linestrings(*pairs[2:])
    theirs = partial(shapely.intersects, first, second)
    check_batch(run, "intersects", pairs, ours(), theirs())
    return race(run, ours, theirs, per=len(first))


def strided(pairs: Arrays) -> Arrays:
    first, second = np.stack(pairs[:2], axis=1), np.stack(pairs[2:], axis=1)
    return first[:, 0], first[:, 1], second[:, 0], second[:, 1]


def strided_beside_numba(name: str, run: Run) -> Result:
    return race_numba(name, strided(data.uniform(run.rng(), run.size(MILLION))), run)


def columns(pairs: Arrays) -> Arrays:
    """Those of one (n, 4, 2) array."""
    return tuple(np.stack(pairs, axis=1).transpose(1, 0, 2))


def broadcast(pairs: Arrays) -> Arrays:
    """One segment against all, long enough to meet about as many as in uniform."""
    return np.array([-52.3, -20.9]), np.array([31.7, 38.1]), *pairs[2:]


def float32(pairs: Arrays) -> Arrays:
    return tuple(points.astype(np.float32) for points in pairs)


def integers(pairs: Arrays) -> Arrays:
    return tuple(points.astype(np.int32) for points in pairs)


def beside_contiguous(name: str, layout: Layout, run: Run) -> Result:
    function = getattr(batch, name)
    awkward = arguments_for(name, layout(data.uniform(run.rng(), run.size(MILLION))))
    plain = [np.array(points, float, order="C") for points in np.broadcast_arrays(*awkward)]
    out = function(*plain)
    check_batch(run, name, plain, out)
    require(same(function(*awkward), out), "the layout changes no answer")
    return race(
        run, lambda: function(*awkward, out=out), lambda: function(*plain, out=out), per=len(out)
    )


def two_workers(run: Run) -> Result:
    if (os.cpu_count() or 1) < 2:
        raise Missing("needs two cores")
    pairs = data.near(run.rng(), run.size(MILLION))
    out = batch.intersection_point(*pairs)
    check_batch(run, "intersection_point", pairs, out)
    require(same(batch.intersection_point(*pairs, workers=2), out), "workers change no answer")
    work = partial(batch.intersection_point, *pairs, out=out)
    return race(run, partial(work, workers=2), partial(work, workers=1), per=len(out))


def scratch_memory(layout: Layout, workers: int, run: Run) -> Result:
    pairs = layout(data.uniform(run.rng(), run.size(MILLION)))
    out = batch.intersection_point(*pairs)
    check_batch(run, "intersection_point", pairs, out)
    used = memory.growth(lambda: batch.intersection_point(*pairs, out=out, workers=workers))
    return [Amount(used.peak / workers, "B")]


def alone(name: str, dimensions: int, keywords: dict[str, float], run: Run) -> Result:
    n = run.size(MILLION)
    arguments = arguments_for(name, data.uniform(run.rng(), n, dimensions))
    work = partial(getattr(batch, name), *arguments, **keywords)
    check_batch(run, name, arguments, work(), **keywords)
    return race(run, work, per=n)


GROUP = Group(
    "Batches",
    "Times are for one row of a million. *uniform*: coordinates anywhere in a square. *grid*:"
    " integers from 0 to 15. *near*: one end within 3 ulps of the other segment. Numba runs the"
    " inexact formula as a branch-free loop, vectorised for this CPU whatever our SIMD level. Both"
    " sides write into a ready output, except beside Shapely; rows without a peer allocate theirs.",
    [
        *(
            Row(
                f"`batch.{name}`, {family.__name__}",
                partial(beside_numba, name, family),
                "inexact Numba loop",
                within(factor),
                headline,
            )
            for name, family, factor, headline in [
                ("intersects", data.uniform, 0.75, "Whether two segments meet, in a batch"),
                ("intersects", data.grid, 1, ""),
                ("classify_point", data.uniform, 1, ""),
                ("classify_point", data.grid, 1.5, ""),
                ("intersection_point", data.uniform, 1.15, "Where they meet, in a batch"),
                ("intersection_point", data.grid, 1, ""),
            ]
        ),
        *(
            Row(
                f"`batch.{name}`, uniform, both sides strided",
                partial(strided_beside_numba, name),
                "inexact Numba loop",
                within(factor),
            )
            for name, factor in [("intersects", 0.9), ("intersection_point", 1.25)]
        ),
        Row(
            "`batch.intersects`, near",
            near_beside_shapely,
            "Shapely",
            faster(5),
            "Whether they meet, when nearly touching",
        ),
        *(
            Row(
                f"`batch.{name}`, {layout.__name__}",
                partial(beside_contiguous, name, layout),
                "contiguous float64",
                within(1.5),
            )
            for name in ("intersects", "classify_point", "intersection_point")
            for layout in (strided, broadcast, float32)
        ),
        Row(
            "`batch.intersects`, columns of one (n, 4, 2) array",
            partial(beside_contiguous, "intersects", columns),
            "contiguous float64",
            within(1.5),
        ),
        Row("`batch.raycast_box`, one 3D ray", one_ray_many_boxes, "inexact Numba loop", within(2)),
        Row(
            "`batch.intersection_point`, near, `workers=2`",
            two_workers,
            "`workers=1`",
            faster(1.6),
            threads=2,
        ),
        *(
            Row(
                f"peak memory beyond the output, {layout.__name__}, `workers={workers}`",
                partial(scratch_memory, layout, workers),
                target=Target("2 MB a worker", 2e6),
                timed=False,
            )
            for layout, workers in [(strided, 1), (float32, 2), (integers, 1)]
        ),
        *(
            Row(
                f"`batch.{name}`, {dimensions}D" + "".join(f", `{key}`" for key in keywords),
                partial(alone, name, dimensions, keywords),
            )
            for name, all_dimensions, keywords in [
                ("orient", [2], {}),
                ("on_segment", [2, 3], {}),
                ("on_segment", [2, 3], {"tol": 1.0}),
                ("factors", [2], {}),
                ("intersection", [2], {}),
                ("closest_point", [2, 3], {}),
                ("closest_approach", [2, 3], {}),
                ("raycast_box", [2, 3], {}),
                ("raycast_sphere", [2, 3], {}),
                ("raycast_plane", [3], {}),
            ]
            for dimensions in all_dimensions
        ),
    ],
)
