"""`contains` on meshes as artists make them: open, overlapping, doubled and wound any way."""

import itertools
import math
import pickle

import numpy as np
import pytest

from segfast import Containment, MeshIndex

from support import solids

OUTSIDE, BOUNDARY, INSIDE = Containment.OUTSIDE, Containment.BOUNDARY, Containment.INSIDE
each_seed = pytest.mark.parametrize("seed", range(8))


def quads(lo=(0, 0, 0), hi=(1, 1, 1)):
    """The (6, 4, 3) faces of a box, wound outward: low x, high x, low y, and so on."""
    vertices, triangles = solids.blocks(np.ones((1, 1, 1), bool))
    faces = vertices[triangles].reshape(6, 6, 3)[:, [0, 1, 2, 5]]
    return np.where(faces > 0, hi, lo).astype(float)


def split(faces):
    return faces[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3)


def box(lo=(0, 0, 0), hi=(1, 1, 1)):
    return split(quads(lo, hi))


def flipped(corners, rng):
    return np.where(rng.random((len(corners), 1, 1)) < 0.5, corners, corners[:, ::-1])


def codes(seed, corners, points, **keywords):
    """Seed 0 leaves the scene as it is. The others turn, shuffle and perhaps weld it."""
    rng, corners, points = np.random.default_rng(seed), np.concatenate(corners), np.array(points)
    vertices, triangles = solids.soup(corners)
    if seed:
        turn, shift = np.linalg.qr(rng.normal(size=(3, 3)))[0], rng.uniform(-9, 9, 3)
        vertices, points = (
            sum(x[:, k, None] * turn[k] for k in range(3)) + shift for x in (vertices, points)
        )
        triangles = np.roll(rng.permutation(triangles), seed, axis=1)
    if seed % 2:
        vertices, numbers = np.unique(vertices, axis=0, return_inverse=True)
        triangles = numbers.ravel()[triangles]
    index = MeshIndex(vertices, triangles)
    found = index.contains_many(points, **keywords).tolist()
    assert [index.contains(p, **keywords) for p in points] == found
    return found


@each_seed
@pytest.mark.parametrize("missing", range(6))
def test_a_box_without_one_face(seed, missing):
    rng, corners = np.random.default_rng(seed), split(np.delete(quads(), missing, axis=0))
    out = np.eye(3)[missing // 2] * (1 if missing % 2 else -1)
    points = [0.5 + reach * out for reach in (0, 0.49, 0.51, 99, -99)]
    for wound in corners, corners[:, ::-1], flipped(corners, rng):
        assert codes(seed, [wound], points) == [INSIDE, INSIDE, OUTSIDE, OUTSIDE, OUTSIDE]


@each_seed
def test_overlapping_boxes_wound_any_way(seed):
    rng, first, second = np.random.default_rng(seed), box(hi=(2, 2, 2)), box((1, 1, 1), (3, 3, 3))
    points = [(0.5, 0.5, 0.5), (1.5, 1.4, 1.3), (2.5, 2.5, 2.5), (2.5, 0.5, 0.5)]
    for wound in (
        [first, second],
        [first, second[:, ::-1]],
        [flipped(first, rng), flipped(second, rng)],
    ):
        assert codes(seed, wound, points) == [INSIDE, INSIDE, INSIDE, OUTSIDE]


@each_seed
@pytest.mark.parametrize("faces", [6, 5], ids=["closed", "open"])
@pytest.mark.parametrize("doubled", [6, 1], ids=["all", "one"])
@pytest.mark.parametrize("copy", ["the same", "reversed triangles", "reversed quads"])
def test_faces_that_are_there_twice(seed, faces, doubled, copy):
    sides = quads()[:faces]
    again = {
        "the same": split(sides[:doubled]),
        "reversed triangles": split(sides[:doubled])[:, ::-1],
        "reversed quads": split(sides[:doubled, ::-1]),
    }[copy]
    points = [
        (0.5, 0.4, 0.5),
        (0.01, 0.4, 0.5),
        (-0.01, 0.4, 0.5),
        (0.5, 0.4, 1.05),
        (0.5, 0.4, -9),
    ]
    assert codes(seed, [split(sides), again], points) == [INSIDE, INSIDE, OUTSIDE, OUTSIDE, OUTSIDE]


@each_seed
def test_a_two_sided_card_encloses_nothing(seed):
    card = quads()[:1]
    points = [(x, 0.5, 0.4) for x in (-1e-9, 1e-9, 0.2)]
    for back in split(card), split(card)[:, ::-1], split(card[:, ::-1]):
        assert codes(seed, [split(card), back], points) == [OUTSIDE] * 3


@each_seed
@pytest.mark.parametrize("form", ["as built", "flipped", "doubled"])
def test_blocks_that_keep_their_inner_faces(seed, form):
    rng, cells = np.random.default_rng(seed), np.array([*itertools.product(range(3), repeat=3)])
    is_solid = rng.random(len(cells)) < 0.6
    corners = np.concatenate([box(cell, cell + 1) for cell in cells[is_solid]])
    wound = {
        "as built": [corners],
        "flipped": [flipped(corners, rng)],
        "doubled": [corners, corners[:, ::-1]],
    }[form]
    assert codes(seed, wound, cells + rng.uniform(0.01, 0.99, cells.shape)) == [*2 * is_solid]


@each_seed
def test_a_cavity_is_outside_if_its_faces_look_into_it(seed):
    outer, cavity, core = (box([k] * 3, [20 - k] * 3) for k in (0, 7, 9))
    mirrored = box((60, 0, 0), (90, 30, 30))[:, ::-1]
    points = [(k, k + 0.1, k + 0.2) for k in (-1, 3, 8, 10)]
    hollow, solid = [OUTSIDE, INSIDE, OUTSIDE, INSIDE], [OUTSIDE, INSIDE, INSIDE, INSIDE]
    assert codes(seed, [outer, cavity[:, ::-1], core], points) == hollow
    assert codes(seed, [outer, cavity[:, ::-1], core, mirrored], points) == hollow
    assert codes(seed, [outer, cavity, core], points) == solid
    any_way = flipped(np.concatenate([outer, cavity, core]), np.random.default_rng(seed))
    assert codes(seed, [any_way], points, rule="even_odd") == hollow


@each_seed
@pytest.mark.parametrize("case", ["open", "within a ring's bounds", "on one edge"])
def test_a_mirrored_solid_cancels_no_neighbour(seed, case):
    ring = np.ones((3, 3, 1), bool)
    ring[1, 1] = False
    vertices, triangles = solids.blocks(ring)
    first, second, both = {
        "open": (box(hi=(4, 4, 4)), split(quads((2, 1, 1), (6, 3, 3))[:5]), (3, 2, 2)),
        "within a ring's bounds": (
            vertices[triangles],
            box((0.5, 1.2, 0.2), (1.5, 1.8, 0.8)),
            (0.7, 1.5, 0.4),
        ),
        "on one edge": (box(hi=(4, 2, 2)), box(hi=(2, 4, 2)), (1, 1.1, 0.9)),
    }[case]
    points = [both, (1.4, 1.5, 0.5), (-1, 1, 1)]
    assert codes(seed, [first, second[:, ::-1]], points) == [INSIDE, INSIDE, OUTSIDE]


def valley(depth):
    x, y = np.meshgrid(*[np.linspace(-100, 100, 21)] * 2, indexing="ij")
    grid = np.stack([x, y, -depth / (1 + (x * x + y * y) / 2000)], axis=-1)
    cells = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=2)
    return split(cells.reshape(-1, 4, 3))


@each_seed
@pytest.mark.parametrize("ground", ["flat", "valley", "valley under water"])
@pytest.mark.parametrize("prop", ["closed", "bottomless", "loose panels"])
def test_the_ground_changes_nothing_that_stands_on_it(seed, ground, prop):
    floor = 0 if ground == "flat" else -10
    sheets = [valley(-floor), *[valley(0) - (0, 0, 9.9)] * (ground == "valley under water")]
    faces = quads((0, 0, floor + 0.01), (1, 1, floor + 1))
    if prop != "closed":
        faces = np.delete(faces, 4, axis=0)
    if prop == "loose panels":
        faces = faces + np.random.default_rng(seed).normal(0, 1e-4, (5, 1, 3))
    places = [(0.5, 0.4, 0.2), (0.5, 0.4, 0.9), (1.1, 0.5, 0.2), (9, 5, 5), (0.5, 0.4, 50)]
    points, scene = np.add(places, (0, 0, floor)), np.concatenate([*sheets, split(faces)])
    for wound in [scene] if prop == "loose panels" else [scene, scene[:, ::-1]]:
        assert codes(seed, [wound], points) == [INSIDE, INSIDE, OUTSIDE, OUTSIDE, OUTSIDE]


@each_seed
def test_a_roof_that_overhangs_still_covers_its_walls(seed):
    walls, roof = quads(hi=(4, 4, 2))[:4], quads((-2, -2, 0), (6, 6, 2))[5:]
    scene, points = split(np.concatenate([walls, roof])), [(2, 2, 1), (2, 2, 3), (9, 2, 1)]
    for wound in scene, scene[:, ::-1]:
        assert codes(seed, [wound], points) == [INSIDE, OUTSIDE, OUTSIDE]


def winding_numbers(corners, points):
    """Each triangle's solid angle, by Van Oosterom and Strackee's formula."""
    a, b, c = np.moveaxis(corners - points[:, None, None], 2, 0)
    ra, rb, rc = (np.linalg.norm(v, axis=-1) for v in (a, b, c))
    below = ra * rb * rc + (a * b).sum(-1) * rc + (b * c).sum(-1) * ra + (c * a).sum(-1) * rb
    return np.arctan2((a * np.cross(b, c)).sum(-1), below).sum(axis=1) / math.tau


@each_seed
@pytest.mark.parametrize("scale", [1, 2.0**-1040, 2.0**1021])
@pytest.mark.parametrize("kind", ["holed ball", "soup", "holed blocks"])
def test_agrees_with_the_sum_of_solid_angles(seed, kind, scale):
    """The blocks are asked from points straight under their edges and corners."""
    rng = np.random.default_rng(seed)
    points = rng.uniform(-1.5, 1.5, (400, 3))
    if kind == "soup":
        corners = rng.uniform(-3, 3, (30, 3, 3))
    else:
        vertices, triangles = solids.ball(4)
        if kind == "holed blocks":
            vertices, triangles = solids.blocks(rng.random((3, 3, 3)) < 0.7)
            vertices, points = vertices - 1, (2 * points).round() / 2
        corners = vertices[triangles][rng.random(len(triangles)) < 0.7]
    found = MeshIndex(*solids.soup(corners * scale)).contains_many(points * scale)
    size = abs(winding_numbers(corners, points))
    clear = (found != BOUNDARY) & (abs(size - 0.5) > 1e-6)
    assert set(found[clear]) == {OUTSIDE, INSIDE}
    assert found[clear].tolist() == (2 * (size[clear] > 0.5)).tolist()


@pytest.mark.parametrize("missing", range(6))
def test_a_point_in_an_opening_is_inside(missing):
    p = np.array([0.5, 0.25, 0.3])
    p[missing // 2] = missing % 2
    assert codes(0, [split(np.delete(quads(), missing, axis=0))], [p]) == [INSIDE]


def test_a_hit_point_on_open_ground_is_not_inside():
    ground = MeshIndex([(0, 0, 0), (9, 0, 1), (0, 9, 2)], [(0, 1, 2)])
    above = np.random.default_rng(0).uniform((1, 1, 4), (4, 4, 7), (200, 3))
    hits = ground.raycast_many(above, (0, 0, -1))
    assert set(ground.contains_many(hits.point)) <= {OUTSIDE, BOUNDARY}


def test_each_mask_sees_its_own_mesh():
    """Two boxes share a face. With a lid on a layer of its own, either may be open or closed."""
    mesh = solids.soup(np.concatenate([box(), box((1, 0, 0), (2, 1, 1))]))
    index = MeshIndex(*mesh, layers=[1] * 10 + [4] * 2 + [2] * 12)
    points, masks = np.array([(0.5, 0.5, 0.5), (1.5, 0.5, 0.5), (0.5, 0.5, 1)]), [0, 1, 2, 4, 5, ~1]
    expected = [[0, 0, 0], [2, 0, 2], [0, 2, 0], [0, 0, 1], [2, 0, 1], [0, 2, 1]]
    for copy in index, index, pickle.loads(pickle.dumps(index)):
        assert [[copy.contains(p, mask=mask) for p in points] for mask in masks] == expected
        assert copy.contains_many(points, mask=np.array(masks)[:, None]).tolist() == expected
    assert index.contains(points[0], mask=5, rule="even_odd") is INSIDE
    assert index.with_layers(2).contains(points[0], mask=1) is OUTSIDE
    assert [index.contains(points[0], mask=8 * k + 1) for k in range(200)] == [INSIDE] * 200
    assert index.contains_many(np.empty((0, 3)), mask=[]).shape == (0,)


def test_even_odd_refuses_an_open_mesh_and_other_rules_are_refused():
    index = MeshIndex(*solids.soup(box()[:-2]))
    for ask in index.contains, index.contains_many:
        with pytest.raises(ValueError, match=r"closed mesh, but 4 edges are open, .* from \(0.0, "):
            ask((0.5, 0.5, 0.5), rule="even_odd")
        with pytest.raises(ValueError, match='rule must be "nonzero" or "even_odd", not \'odd\''):
            ask((0.5, 0.5, 0.5), rule="odd")
        with pytest.raises(TypeError, match="rule must be"):
            ask((0.5, 0.5, 0.5), rule=None)
