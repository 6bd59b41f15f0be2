"""Meshes as (vertices, triangles), and the three indexes made of one."""

import itertools

import numpy as np

import segfast

from support.families import FAMILIES, quads

INPUTS = {
    "MeshIndex": ("vertices", "triangles"),
    "EdgeIndex": ("vertices", "edges", "radius"),
    "BoxIndex": ("lo", "hi"),
}
POINTS = {"raycast": 2, "line_of_sight": 2, "nearest": 1, "contains": 1, "query": 2, "query_box": 2}
MANY = [("MeshIndex", query) for query in ("raycast", "line_of_sight", "nearest", "contains")]
MANY += itertools.product(("EdgeIndex", "BoxIndex"), ("raycast", "line_of_sight", "nearest"))
FACES = np.array([(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])


def inputs_of(index):
    kind = next(kind for kind in INPUTS if isinstance(index, getattr(segfast, kind)))
    return [getattr(index, name) for name in INPUTS[kind]]


def arguments(kind, vertices, triangles, radius=0.0):
    """The keywords for an index of the triangles, of one side of each, or of their boxes."""
    if kind == "MeshIndex":
        return {"vertices": vertices, "triangles": triangles}
    if kind == "EdgeIndex":
        return {"vertices": vertices, "edges": triangles[:, :2], "radius": radius}
    return {"lo": vertices[triangles].min(axis=1), "hi": vertices[triangles].max(axis=1)}


def build(kind, vertices, triangles, radius=0.0, **extra):
    return getattr(segfast, kind)(**arguments(kind, vertices, triangles, radius), **extra)


def soup(corners):
    vertices = np.array(corners, float).reshape(-1, 3)
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def tetrahedra(corners):
    """A closed mesh from any groups of four points, however flat."""
    vertices = np.array(corners, float).reshape(-1, 3)
    return vertices, (np.arange(0, len(vertices), 4)[:, None, None] + FACES).reshape(-1, 3)


def nested(exponents):
    return tetrahedra([(np.eye(4, 3) + 1) * 2.0**exponent for exponent in exponents])


def blocks(solid):
    """The closed surface of a 3D array of unit cubes, wound counter-clockwise from outside."""
    padded, corners = np.pad(solid, 1), []
    for axis, side in itertools.product(range(3), (0, 1)):
        out, u, v = np.roll(np.eye(3), -axis, axis=0)
        square = np.array([0 * u, u, u + v, v])[:: 1 if side else -1] + side * out
        bare = padded & ~np.roll(padded, 1 - 2 * side, axis)
        corners += [(cell - 1 + square)[[0, 1, 2, 0, 2, 3]] for cell in np.argwhere(bare)]
    vertices, numbers = np.unique(np.concatenate(corners), axis=0, return_inverse=True)
    return vertices, numbers.reshape(-1, 3)


def ball(side):
    """A closed and bumpy mesh about the origin, with radii from 0.9 to 1.1."""
    vertices, triangles = blocks(np.ones((side,) * 3, bool))
    vertices = vertices - side / 2
    radii = np.random.default_rng(0).uniform(0.9, 1.1, (len(vertices), 1))
    return vertices * radii / np.linalg.norm(vertices, axis=1, keepdims=True), triangles


def props(count, seed=0):
    """Tetrahedra about 1 wide, with `count` triangles in all, in a cube that they half fill."""
    rng = np.random.default_rng(seed)
    middles = rng.uniform(0, (count / 8) ** (1 / 3), (count // 4, 1, 3))
    return middles + rng.uniform(-0.5, 0.5, (count // 4, 4, 3))


def huge_floor(count):
    corners = props(count)
    corners[0] = (-1e7, -1e7, 0), (1e7, -1e7, 0), (0, 1e7, 0), (0, 0, -1)
    return corners


def slivers(count):
    corners = props(count)
    corners[::4, 0] += 300, 200, 100
    return corners


def equal(count):
    corners = props(count)
    corners[::2] = corners[0]
    return corners


def stray(count):
    corners = props(count)
    corners[len(corners) // 2, 0] = 1e30
    return corners


def two_towns(count):
    corners = props(count)
    corners[::2] += 1e12
    return corners


AWKWARD = {draw.__name__: draw for draw in (props, huge_floor, slivers, equal, stray, two_towns)}
AWKWARD["at_1e9"] = lambda count: props(count) + 1e9
SCENES = [*FAMILIES, *AWKWARD]


def scene(name):
    """Groups of four points: some for a mesh of `tetrahedra`, and more to ask about."""
    if name in AWKWARD:
        corners = AWKWARD[name](600)
        return corners, corners[1:50:3] + np.random.default_rng(1).uniform(-1, 1, (17, 4, 3))
    corners = np.array(quads(name, 22, 3))
    return corners[:10], corners[10:]
