"""A mesh's normals are those of the exact cross products, and of its hits."""

import pickle

import numpy as np
import pytest

from segfast import MeshIndex

from support import solids
from support.brute import unit
from support.brute_solids import normal_of
from support.checks import assert_same
from support.families import FAMILIES, quads
from support.oracle import dot, exact, signum, sub
from support.solid_questions import NORMAL_ERROR


@pytest.mark.parametrize("family", FAMILIES)
def test_normals_match_the_oracle_and_the_hits(family):
    rows = np.array(quads(family, 30, 3))
    for (*corners, eye), normal in zip(
        rows.tolist(), MeshIndex(*solids.soup(rows[:, :3])).normals, strict=True
    ):
        true = normal_of(*exact(*corners))
        assert np.abs(normal - (unit(true) if any(true) else 0)).max() <= NORMAL_ERROR * any(true)
        if side := signum(dot(true, sub(*exact(eye, corners[0])))):
            hit = MeshIndex(corners, [(0, 1, 2)]).raycast(eye, corners[0], through=True)
            assert hit.normal == tuple(side * normal)


def test_a_sliver_and_triangles_without_area():
    sliver = (0, 0, 0), (1e300, 1e300, 0), (5e-324, 0, 0)
    line, point = [(1, 2, 3), (2, 4, 6), (4, 8, 12)], [(0.1, 0.2, 0.3)] * 3
    normals = MeshIndex(*solids.soup([sliver, line, point])).normals
    assert repr(normals.tolist()) == repr([[0.0, 0.0, -1.0], [0.0] * 3, [0.0] * 3])


def test_normals_are_worked_out_once_and_not_stored():
    index = MeshIndex(*solids.ball(2))
    size, normals = len(pickle.dumps(index)), index.normals
    assert not normals.flags.writeable
    assert np.shares_memory(normals, index.normals)
    assert np.shares_memory(normals, index.with_layers(2).normals)
    assert len(pickle.dumps(index)) == size
    assert_same([pickle.loads(pickle.dumps(index)).normals], [normals])
