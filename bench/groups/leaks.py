"""How many rays each caster lets out of a closed mesh, beside its time."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import segfast

from .. import mesh_peers, meshes, report
from ..harness import Group, Result, Row, Run, Tally, race
from ..meshes import Mesh

RINGS, QUICK_RINGS = 114, 11
Caster = tuple[Callable[[], Any], Callable[[Any], Any]]  # the cast, and which of its rays hit


def by_segfast(mesh: Mesh, origins: np.ndarray, directions: np.ndarray) -> Caster:
    return partial(segfast.MeshIndex(*mesh).raycast_many, origins, directions), lambda r: r.hit


def by_embree(robust: bool, mesh: Mesh, origins: np.ndarray, directions: np.ndarray) -> Caster:
    cast = mesh_peers.embree_caster(mesh, origins, directions, robust)
    return cast, lambda answer: mesh_peers.triangles_hit(answer) >= 0


def by_blender(mesh: Mesh, origins: np.ndarray, directions: np.ndarray) -> Caster:
    cast = mesh_peers.blender_caster(mesh, origins, directions)
    return cast, lambda answers: [point is not None for point, *_ in answers]


def count_leaks(caster: Callable[..., Caster], run: Run) -> Result:
    mesh = meshes.globe(run.rng(), QUICK_RINGS if run.quick else RINGS)
    directions = mesh[0]
    cast, hits = caster(mesh, np.zeros_like(directions), directions)
    leaks = len(directions) - np.count_nonzero(hits(cast()))
    (time,) = race(run, cast, per=len(directions))
    cells = f"{len(directions):,}", f"{leaks:,}", report.amount(time)
    return Tally(cells, correct=bool(leaks == 0) if caster is by_segfast else None)


GROUP = Group(
    "Leaks",
    "A ray goes from the middle of a closed, bumpy ball exactly through each of its vertices, in"
    " numbers that float32 holds. One that hits nothing has leaked. Only segfast has a target: 0.",
    [
        Row(name, partial(count_leaks, caster), timed=False)
        for name, caster in [
            ("leaks of `MeshIndex.raycast_many`", by_segfast),
            ("leaks of Embree", partial(by_embree, False)),
            ("leaks of Embree, robust", partial(by_embree, True)),
            ("leaks of `BVHTree.ray_cast`", by_blender),
        ]
    ],
    columns=("Rays", "Leaks", "A ray"),
)
