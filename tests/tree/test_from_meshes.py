"""One index of many placed meshes: where they land, which way they face, and bad input."""

import itertools
import pickle
import random
from math import inf, nan

import numpy as np
import pytest

from segfast import MeshIndex
from segfast._input import instances

from support import solids
from support.checks import assert_same
from support.oracle import cross3, dot, exact
from support.refusals import refuses

CUBE = solids.blocks(np.ones((1, 1, 1), bool))
TILE = [(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)]
MOVE = np.array([(0, -2, 0, 5), (2, 0, 0, 6), (0, 0, 2, 7), (0, 0, 0, 1)], float)


def affine(linear, translation=0.0):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = linear, translation
    return matrix


def contents(index):
    return index.vertices, index.triangles, index.source, index.layers


def test_items_are_joined_in_order_with_their_layers():
    nothing = [], []
    index = MeshIndex.from_meshes(
        [TILE, nothing, (*TILE, MOVE), (*CUBE, None)], layers=[1, 2, 4, 8]
    )
    assert index.source.tolist() == [0, 2, *[3] * 12] and index.source.dtype == np.int64
    assert index.layers.tolist() == [1, 4, *[8] * 12]
    corners = index.vertices[index.triangles]
    assert corners[1].tolist() == [[5, 6, 7], [5, 8, 7], [3, 6, 7]]
    assert_same([corners[2:]], [CUBE[0][CUBE[1]]])
    assert index.source[index.raycast((4.5, 6.5, 9), (0, 0, -1)).index] == 2
    assert not index.source.flags.writeable
    assert MeshIndex(*TILE).source is None


@pytest.mark.parametrize("meshes", [[], [([], [])], [([], [], MOVE)]])
def test_no_triangles(meshes):
    for index in (made := MeshIndex.from_meshes(meshes)), pickle.loads(pickle.dumps(made)):
        assert (len(index), index.source.shape, index.normals.shape) == (0, (0,), (0, 3))
        assert index.raycast((0, 0, 1), (0, 0, -1)) is None


def test_the_source_survives_layers_and_pickles():
    index = MeshIndex.from_meshes([CUBE, (*CUBE, MOVE)], layers=[1, 2])
    assert_same(contents(pickle.loads(pickle.dumps(index))), contents(index))
    assert_same([index.with_layers(index.source).source], [index.source])
    version, shapes, parts, checksum = index.__reduce__()[2]
    for source in parts[2][:-8], b"\1" + parts[2][1:]:
        with pytest.raises(ValueError, match="damaged"):
            state = version, shapes, (*parts[:2], source, parts[3]), checksum
            MeshIndex.__new__(MeshIndex).__setstate__(state)


def test_a_subclass_gets_its_own_type():
    class Scene(MeshIndex):
        pass

    assert type(Scene.from_meshes([TILE])) is Scene


def test_each_product_and_sum_is_rounded_in_turn():
    rng = np.random.default_rng(0)
    vertices, matrix = rng.normal(size=(200, 3)), affine(*np.split(rng.normal(size=(4, 3)), [3]))
    expected = [
        [a * x + b * y + c * z + d for a, b, c, d in matrix[:3].tolist()]
        for x, y, z in vertices.tolist()
    ]
    assert MeshIndex.from_meshes([(vertices, [], matrix)]).vertices.tolist() == expected


class Row(list):
    """As mathutils.Vector has, a row of a matrix has x, y, z and w."""

    x, y, z, w = (property(lambda row, k=k: row[k]) for k in range(4))


@pytest.mark.parametrize(
    "form",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda m: m.astype("f4"),
        lambda m: m.astype(">f8"),
        lambda m: m.astype("i2"),
        lambda m: tuple(map(Row, m.tolist())),
        lambda m: m * [[1], [1], [1], [1 - 2.0**-23]],  # as inverting in float32 leaves it
    ],
)
def test_forms_of_matrix(form):
    found, usual = (MeshIndex.from_meshes([(*CUBE, m)]) for m in (form(MOVE), MOVE))
    assert_same(contents(found), contents(usual))


def test_a_mirror_keeps_its_faces_outward():
    turns = [affine(np.eye(3)[[*order]] * signs) for order in itertools.permutations(range(3))
             for signs in itertools.product((1, -2), repeat=3)]  # fmt: skip
    index = MeshIndex.from_meshes([(CUBE[0] - 0.5, CUBE[1], matrix) for matrix in turns])
    corners = index.vertices[index.triangles]
    assert ((corners[:, 0] * index.normals).sum(axis=1) > 0).all()


def test_a_mirror_is_decided_exactly():
    rng, linears = random.Random(0), []
    for scale in [1.0] * 100 + [1e-200, 1e200, 5e-323] * 20:
        r, s = ([rng.randint(-9, 9) * rng.choice([1, 0.1]) for _ in range(3)] for _ in range(2))
        linears.append(np.array([r, s, np.add(r, s)]) * scale)
    volumes = [dot(r, cross3(s, t)) for r, s, t in (exact(*m.tolist()) for m in linears)]
    assert {np.sign(volume) for volume in volumes} == {-1, 0, 1}
    index = MeshIndex.from_meshes([(*TILE, affine(linear)) for linear in linears])
    expected = [[0, 2, 1] if volume < 0 else [0, 1, 2] for volume in volumes]
    assert (index.triangles % 3).tolist() == expected


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist])
def test_a_generator_may_fill_the_same_buffers_again(form):
    def lifted():
        vertices, triangles, matrix = form(np.array(TILE[0])), form(np.array(TILE[1])), np.eye(4)
        for height in range(3):
            vertices[0][2], matrix[2, 3] = height, 10 * height
            yield vertices, triangles, matrix

    assert MeshIndex.from_meshes(lifted()).vertices[::3, 2].tolist() == [0, 11, 22]


@pytest.mark.parametrize("form", [list, iter])
def test_the_mesh_of_many_instances_is_read_once(form, monkeypatch):
    names, read = [], instances.as_vertices
    monkeypatch.setattr(instances, "as_vertices", lambda x, name: names.append(name) or read(x))
    index = MeshIndex.from_meshes(form([(*CUBE, affine(np.eye(3), k)) for k in range(100)]))
    assert (len(names), index.bounds[1]) == (1, (100, 100, 100))


def test_the_input_is_left_alone():
    given = *CUBE, -MOVE * [[1], [1], [1], [-1]]
    before = [x.copy() for x in given]
    MeshIndex.from_meshes([given, given])
    assert_same(given, before)


def changed(array, place, value):
    array = np.array(array, np.int64 if type(value) is int else float)
    array[place] = value
    return array


@pytest.mark.parametrize(
    ("item", "error", "message"),
    [
        ((changed(CUBE[0], (5, 1), nan), CUBE[1]), ValueError, "vertices.*row 5"),
        ((CUBE[0], changed(CUBE[1], (7, 2), 8)), ValueError, "triangles row 7.*below 8"),
        ((CUBE[0], [(0, 1, 2), (0, 1, 2, 3)]), ValueError, "triangles row 1.*loop_triangles"),
        ((CUBE[0], CUBE[1].ravel()), ValueError, r"np\.reshape\(triangles, "),
        ((CUBE[0], CUBE[1] + 0.5), TypeError, "triangles must hold integers"),
        ((CUBE[0][:, :2], CUBE[1]), ValueError, "vertices must have shape"),
        ((*CUBE, MOVE.T), ValueError, r"translation \[5.0, 6.0, 7.0\] in its last row.*transpose"),
        ((*CUBE, changed(MOVE, (3, 2), -1.0)), ValueError, "projective"),
        ((*CUBE, 2 * MOVE), ValueError, "projective"),
        ((*CUBE, changed(MOVE, (2, 3), inf)), ValueError, "matrix must be finite.*row 2"),
        ((*CUBE, changed(MOVE, (1, 3), 2**53 + 1)), ValueError, "matrix must be finite.*row 1"),
        ((*CUBE, MOVE.ravel()), ValueError, "matrix must have shape.*16 numbers"),
        ((*CUBE, np.eye(3)), ValueError, r"matrix must have shape \(4, 4\)"),
        ((*CUBE, "eye"), TypeError, "matrix"),
        ((changed(CUBE[0], (3, 0), 1e308), CUBE[1], MOVE), ValueError, "vertices row 3.*overflows"),
        ((*CUBE, MOVE, 1), ValueError, "has 4 items"),
        (CUBE[0], TypeError, r"must be \(vertices, triangles\)"),
    ],
)
def test_an_error_names_the_mesh_and_the_cause(item, error, message):
    with np.errstate(all="raise"), pytest.raises(error, match=rf"^meshes\[2\].*{message}"):
        MeshIndex.from_meshes([(*TILE, MOVE), ([], []), item, TILE])


def test_bad_lists_and_layers():
    for meshes in None, 5, "text", {"cube": CUBE}:
        with refuses(TypeError, "meshes"):
            MeshIndex.from_meshes(meshes)
    with pytest.raises(ValueError, match=r"layers .* each mesh \(2\)"):
        MeshIndex.from_meshes([CUBE, CUBE], layers=[1] * 24)


def test_too_many_vertices_are_refused_before_they_are_copied():
    mesh = np.zeros((2**16, 3)), []
    with pytest.raises(ValueError, match=f"meshes has {2**31} vertices"):
        MeshIndex.from_meshes([mesh] * 2**15)
