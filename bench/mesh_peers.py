"""Embree, Blender and fcpw on a mesh, each given its input beforehand in the form that it likes."""

import importlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from .harness import Missing
from .meshes import Mesh


def single(array: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(array, np.float32)


def embree_builder(mesh: Mesh, robust: bool = False) -> Callable[[], Any]:
    from . import embree

    vertices, triangles, ray = single(mesh[0]), mesh[1].astype(np.int32), single(np.ones((1, 3)))

    def build() -> Any:
        scene = embree.scene_of(vertices, triangles, robust)
        scene.run(ray, ray)
        return scene

    return build


def embree_caster(
    mesh: Mesh, origins: np.ndarray, directions: np.ndarray, robust: bool = False
) -> Callable[[], dict]:
    return partial(
        embree_builder(mesh, robust)().run, single(origins), single(directions), output=1
    )


def triangles_hit(answer: dict) -> np.ndarray:
    return np.where(answer["geomID"] < 0, -1, answer["primID"])


def embree_sight(mesh: Mesh, a: np.ndarray, b: np.ndarray) -> Callable[[], np.ndarray]:
    """Embree's any-hit query, which gives -1 where the way is clear."""
    lengths = np.linalg.norm(b - a, axis=1)
    rays = single(a), single((b - a) / lengths[:, None])
    return partial(embree_builder(mesh)().run, *rays, dists=single(lengths), query="OCCLUDED")


def blender_caster(mesh: Mesh, origins: np.ndarray, directions: np.ndarray) -> Callable[[], list]:
    importlib.import_module("bpy")  # mathutils exists only once this is loaded
    vector = importlib.import_module("mathutils").Vector
    tree = importlib.import_module("mathutils.bvhtree").BVHTree
    cast = tree.FromPolygons(mesh[0].tolist(), mesh[1].tolist(), all_triangles=True).ray_cast
    rays = [(vector(p), vector(step)) for p, step in zip(origins, directions, strict=True)]
    return lambda: [cast(origin, direction) for origin, direction in rays]


def fcpw_nearest(mesh: Mesh, points: np.ndarray) -> Callable[[], Any]:
    import fcpw

    scene = fcpw.scene_3D()
    scene.set_object_count(1)
    scene.set_object_vertices(np.asfortranarray(mesh[0], np.float32), 0)
    scene.set_object_triangles(np.asfortranarray(mesh[1], np.int32), 0)
    scene.build(fcpw.aggregate_type.bvh_surface_area, True)
    points = np.asfortranarray(points, np.float32)
    limits = np.full(len(points), np.inf, np.float32)

    def ask() -> Any:
        found = fcpw.interaction_3D_list()
        scene.find_closest_points(points, limits, found)
        return found

    return ask


@contextmanager
def on_one_core() -> Iterator[None]:
    """fcpw starts a thread for each core in every call, and has no setting for that."""
    if not hasattr(os, "sched_setaffinity"):
        raise Missing("this system cannot keep fcpw's threads on one core")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)
