"""The bounds on a sum over many open edges never change what that sum itself would answer."""

import numpy as np
import pytest

from segfast import MeshIndex
from segfast._query.solids.contains import CONTAINS, Volumes
from segfast._volume.volume import Rim

from support import solids
from support.host import counted_work

SPREAD = slice(15 * 8, 16 * 8)  # among the doubles of a CapNode
NODE = 132


def holed(mesh, rng):
    return mesh[0][mesh[1]][rng.random(len(mesh[1])) < 0.7]


def tiles(rng, side):
    """A level floor from -2 to 2, without some of its triangles."""
    x, y = np.divmod(np.arange(side * side), side)
    square = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 0, 0), (1, 1, 0), (0, 1, 0)])
    corners = (np.stack([x, y, 0 * x], 1)[:, None] + square).reshape(-1, 3, 3)
    return corners[rng.random(len(corners)) < 0.97] * 4 / side - (2, 2, 0)


def props(rng, count, size):
    return rng.uniform(-1, 1, (count, 1, 3)) + rng.uniform(-size, size, (count, 3, 3))


SCENES = {
    "holed ball": lambda rng: holed(solids.ball(16), rng),
    "holed blocks": lambda rng: holed(solids.blocks(rng.random((8, 8, 8)) < 0.6), rng) / 4 - 1,
    "props": lambda rng: props(rng, 1000, 0.3),
    "props of every size": lambda rng: props(rng, 1000, 1) * 0.93 ** np.arange(1000)[:, None, None],
    "a stray corner": lambda rng: np.vstack([props(rng, 500, 0.3), [np.eye(3) * (1, 1, 1e30)]]),
    "a pile": lambda rng: props(rng, 1, 2) + props(rng, 200, 1) * 1e-7,
    "on the ground": lambda rng: np.vstack([tiles(rng, 32) * 2, holed(solids.ball(12), rng)]),
}


def searches(corners, spoil=lambda rim: rim):
    """`contains_many` with the caps, and with the sum over all the open edges."""
    index = MeshIndex(*solids.soup(corners))
    winding = index._volumes(1, "nonzero").windings[0]

    def search(change):
        changed = winding._replace(ground=change(winding.ground), rest=change(winding.rest))
        volumes = Volumes(index._scene, (changed,))
        return lambda points: CONTAINS.run((points, 0), 1, None, volumes)[0]

    return search(spoil), search(lambda rim: Rim(rim.ends))


def near_ties(summed, points):
    """Points ever nearer to where the answer changes, by bisection."""
    codes = summed(points)
    count = min(16, (codes == 0).sum(), (codes == 2).sum())
    assert count
    outside, inside, found = points[codes == 0][:count], points[codes == 2][:count], []
    for _ in range(45):
        found.append(outside / 2 + inside / 2)
        is_in = summed(found[-1])[:, None] > 0
        outside, inside = np.where(is_in, outside, found[-1]), np.where(is_in, found[-1], inside)
    return np.concatenate(found)


@pytest.mark.parametrize(
    ("scale", "shift"), [(1, 0), (0.1, 1e6), (2.0**-80, 0), (2.0**160, 0), (2.0**-600, 0)]
)
@pytest.mark.parametrize("scene", SCENES)
def test_the_bounds_agree_with_the_sum(scene, scale, shift):
    rng = np.random.default_rng(0)
    corners = SCENES[scene](rng) * scale + shift
    bounded, summed = searches(corners)
    anywhere = rng.uniform(-1.5, 1.5, (200, 3))
    a, b, c = rng.choice(corners, 50).swapaxes(0, 1)
    drop = rng.random((50, 1)) * (0, 0, scale)
    points = [
        near_ties(summed, anywhere * scale + shift),
        (4 * anywhere).round() / 4 * scale + shift,
        *(a - drop, a + drop, (a + b) / 2 - drop, a + 0.3 * (b - a), (a + b + c) / 3),
        anywhere[:9] * np.array([1e49, 1e200, 1e308]).repeat(3)[:, None],
    ]
    assert bounded(np.concatenate(points)).tolist() == summed(np.concatenate(points)).tolist()


def test_too_small_a_bound_would_be_noticed():
    def too_sure(rim):
        nodes = bytearray(rim.nodes)
        np.frombuffer(nodes).reshape(-1, NODE)[:, SPREAD] /= 1000
        return rim._replace(nodes=nodes)

    rng = np.random.default_rng(0)
    bounded, summed = searches(SCENES["holed ball"](rng), too_sure)
    points = near_ties(summed, rng.uniform(-1.5, 1.5, (200, 3)))
    assert (bounded(points) != summed(points)).any()


@pytest.mark.parametrize("scene", ["holed ball", "props", "a stray corner", "on the ground"])
def test_most_open_edges_are_not_visited(scene):
    rng = np.random.default_rng(0)
    bounded, summed = searches(SCENES[scene](rng))
    points = rng.uniform(-1.5, 1.5, (500, 3))
    assert 3 * counted_work(lambda: bounded(points)) < counted_work(lambda: summed(points))
