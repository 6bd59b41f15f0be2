"""Moving balls and capsules through a real 3D level."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import segfast

from .. import mesh_peers, meshes
from ..arena import arena
from ..harness import Group, Result, Row, Run, Target, race, require, within
from ..mesh_soak import RADIUS, overlapping

STEPS = 20_000
UPRIGHT = 0.0, 0.0, 0.375


class Steps(NamedTuple):
    index: segfast.MeshIndex
    centers: np.ndarray
    motions: np.ndarray
    axis: tuple[float, float, float] | None


def clear_steps(index: segfast.MeshIndex, centers: np.ndarray, motions: Any, axis: Any) -> Steps:
    fits = index.line_of_sight_many(centers, centers, radius=RADIUS, axis=axis)
    return Steps(index, centers[fits], motions[fits], axis)


def flying(run: Run, axis: Any) -> Steps:
    mesh, rng, n = arena(run), run.rng(1), 2 * run.size(STEPS)
    centers, motions = meshes.points_near(rng, mesh, n), meshes.directions(rng, n)
    return clear_steps(segfast.MeshIndex(*mesh), centers, motions, axis)


def walking(run: Run, axis: Any) -> Steps:
    """Each has fallen onto something, and now walks 0.1 while gravity pulls it down as far."""
    index, centers, motions, _ = flying(run, axis)
    landed = index.slide_many(centers, (0, 0, -8), RADIUS, axis=axis)
    level = motions * (1, 1, 0)
    motions = 0.1 * (level / np.linalg.norm(level, axis=1, keepdims=True) - (0, 0, 1))
    return Steps(index, landed.position[landed.hit], motions[landed.hit], axis)


def in_round_numbers(run: Run, axis: Any) -> Steps:
    index, centers, motions, _ = flying(run, axis)
    return clear_steps(index, np.round(2 * centers) / 2, np.round(1.5 * motions), axis)


def sweeps(steps: Steps) -> Callable[[], Any]:
    index, centers, motions, axis = steps
    ours = partial(index.sweep_many, centers, motions, RADIUS, axis=axis)
    hits = ours()
    ends = centers + np.fmin(hits.t, 1)[:, None] * motions
    near = ~index.line_of_sight_many(ends, ends, radius=RADIUS + 1e-9, axis=axis)
    require(near[hits.hit], "a body touches the mesh where it is blocked")
    clear = index.line_of_sight_many(centers, ends, radius=RADIUS - 1e-9, axis=axis)
    require(clear, "nothing is in the way before that")
    return ours


def slides(steps: Steps) -> Callable[[], Any]:
    index, centers, motions, axis = steps
    ours = partial(index.slide_many, centers, motions, RADIUS, axis=axis)
    edges = segfast.EdgeIndex(index.vertices, meshes.edges_of(index.triangles))
    require(~overlapping(index, edges, ours().position, axis), "each body ends clear")
    require(index.line_of_sight_many(centers, ours().position), "none passes a triangle")
    return ours


def passages(steps: Steps) -> Callable[[], Any]:
    index, centers, motions, axis = steps
    ours = partial(index.line_of_sight_many, centers, centers + motions, radius=RADIUS, axis=axis)
    require(ours() != sweeps(steps)().hit, "the way is clear where a sweep meets nothing")
    return ours


def singly(query: str, steps: Steps) -> Callable[[], Any]:
    index, centers, motions, axis = steps
    call = getattr(index, query)
    rows = [*zip(map(tuple, centers.tolist()), map(tuple, motions.tolist()), strict=True)]

    def ours() -> list:
        return [call(center, motion, RADIUS, axis=axis) for center, motion in rows]

    many = {"sweep": sweeps, "slide": slides}[query](steps)()
    require([-1 if x is None else x.index for x in ours()] == many.index, "single calls agree")
    return ours


def race_fcpw(work: Callable, scene: Callable, axis: Any, run: Run) -> Result:
    steps = scene(run, axis)
    ours, count = work(steps), len(steps.centers)
    if run.alone:
        return race(run, ours, per=count)
    theirs = mesh_peers.fcpw_nearest(arena(run), steps.centers)
    with mesh_peers.on_one_core():
        return race(run, ours, theirs, per=count)


def row(
    name: str,
    work: Callable,
    scene: Callable = flying,
    axis: Any = None,
    target: Target | None = None,
) -> Row:
    return Row(name, partial(race_fcpw, work, scene, axis), "fcpw", target)


GROUP = Group(
    "Bodies in 3D",
    "In arena, balls of radius 0.5 start clear, at a triangle's centre plus normal noise of 1 m,"
    " and move 1 in any direction. A capsule is upright and 1.75 high. One that is *walking* rests"
    " on the level, and moves 0.1 along and 0.1 down. In *round numbers*, centres are multiples of"
    " 0.5 and motions are whole. Times are for one step. fcpw's is always its nearest point to the"
    " start, in a batch and on one core: it has no sweep.",
    [
        row("`MeshIndex.sweep_many`, balls", sweeps, target=within(0.7)),
        row("`MeshIndex.slide_many`, balls", slides, target=within(2)),
        row("`MeshIndex.sweep_many`, capsules", sweeps, axis=UPRIGHT),
        row("`MeshIndex.slide_many`, capsules", slides, axis=UPRIGHT),
        *(
            row(f"`MeshIndex.{query}`, {bodies}{how}", work, scene, axis)
            for query, work, scene, how in [
                ("slide_many", slides, walking, " walking"),
                ("sweep_many", sweeps, in_round_numbers, " in round numbers"),
                ("slide_many", slides, in_round_numbers, " in round numbers"),
                ("line_of_sight_many", passages, flying, ""),
            ]
            for bodies, axis in [("balls", None), ("capsules", UPRIGHT)]
        ),
        row("`MeshIndex.sweep`, one ball", partial(singly, "sweep")),
        row("`MeshIndex.slide`, one ball", partial(singly, "slide")),
    ],
)
