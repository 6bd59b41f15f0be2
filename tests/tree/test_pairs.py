"""The pairs of triangles and of boxes equal brute force under an oracle in fractions."""

import itertools

import numpy as np
import pytest

from segfast import BoxIndex, Contact, MeshIndex, Pairs

from support import solids
from support.families import FAMILIES, quads
from support.overlaps import all_pairs, boxes_share, indexed, rows_of, triangles_share, turned

CROSS, TOUCH, OVERLAP = Contact.CROSS, Contact.TOUCH, Contact.OVERLAP
FLOOR = (0, 0, 0), (4, 0, 0), (0, 4, 0)


def assert_pairs(index, other, expected):
    for joints in True, False:
        wanted = [row[:4] for row in expected if joints or not row[4]]
        assert rows_of(index.pairs(other, joints=joints)) == wanted


def assert_equal_to_oracle(corners):
    """Among themselves, and each way round between two unequal parts."""
    expected, cut = all_pairs(triangles_share, corners), len(corners) // 3
    assert_pairs(indexed(corners), None, expected)
    across = [(i, j - cut, *rest) for i, j, *rest in expected if i < cut <= j]
    few, many = indexed(corners[:cut]), indexed(corners[cut:])
    assert_pairs(few, many, across)
    assert_pairs(many, few, sorted((j, i, *rest) for i, j, *rest in across))
    return {(kind, is_joint) for _, _, kind, _, is_joint in expected}


@pytest.mark.parametrize(
    ("other", "kind", "point", "is_joint"),
    [
        ([(1, 1, -1), (1, 1, 2), (2, 1, 2)], CROSS, (1, 1, 0), False),
        ([(0, 0, 0), (1, 1, 1), (1, 1, -1)], CROSS, (0, 0, 0), False),
        ([(1, 1, 0), (5, 1, 0), (1, 5, 0)], OVERLAP, (1, 1, 0), False),
        ([(0, 0, 0), (4, 0, 0), (1, 1, 0)], OVERLAP, (0, 0, 0), False),
        (FLOOR, OVERLAP, (0, 0, 0), False),
        ([(1, 1, 0), (2, 1, 0), (1, 1, 3)], TOUCH, (1, 1, 0), False),
        ([(0, 0, 0), (2, 0, 0), (0, -1, 0)], TOUCH, (0, 0, 0), False),
        ([(1, 0, -1), (1, 0, 1), (1, -1, 0)], TOUCH, (1, 0, 0), False),
        ([(4, 0, 0), (0, 4, 0), (4, 4, 0)], TOUCH, (0, 4, 0), True),
        ([(4, 0, 0), (5, 0, 0), (5, -1, 0)], TOUCH, (4, 0, 0), True),
        ([(1, 1, -1), (1, 1, 2), (1, 1, 2)], CROSS, (1, 1, 0), False),
        ([(-1, 1, 0), (9, 1, 0), (5, 1, 0)], TOUCH, (0, 1, 0), False),
        ([(1, 1, 0)] * 3, TOUCH, (1, 1, 0), False),
        ([(4, 0, -1), (4, 0, 0), (4, 0, 1)], TOUCH, (4, 0, 0), True),
    ],
)
def test_each_way_to_meet_in_any_order_of_the_corners(other, kind, point, is_joint):
    assert triangles_share(FLOOR, other) == (kind, point, is_joint)
    floors, others = (indexed([*itertools.permutations(t)]) for t in (FLOOR, other))
    expected = [(i, j, kind, point, is_joint) for i in range(6) for j in range(6)]
    assert_pairs(floors, others, expected)
    assert_pairs(others, floors, expected)


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        pytest.param(
            [(76.648, 54.6752, 15.0012), (76.648, 54.6752, 14.5542), (76.582, 54.6752, 14.7879)],
            [(76.6252, 54.6752, 14.892), (76.582, 54.6752, 14.7879), (76.5617, 54.6752, 14.7929)],
            True,
            id="llnl/axom#152: coplanar with a common corner",
        ),
        pytest.param(
            [
                (12.3015, -0.253368, 5.49101),
                (18.6765, -2.55337, 4.91756),
                (12.3015, -2.55337, 4.91756),
            ],
            [
                (-11.9885, -0.253368, 5.49101),
                (1.61448, -0.253368, 5.49101),
                (1.61448, -2.55337, 4.91756),
            ],
            False,
            id="benardp/contours#1: far apart in one slanted plane",
        ),
    ],
)
def test_reported_faults_of_other_libraries(one, other, meet):
    ones, others = (indexed([*itertools.permutations(t)]) for t in (one, other))
    assert len(ones.pairs(others)) == len(others.pairs(ones)) == 36 * meet


def lattice(seed, side, count):
    return np.random.default_rng(seed).integers(0, side, (count, 3, 3)).astype(float)


def with_segments(corners):
    corners[::2, 1] = (corners[::2, 0] + corners[::2, 2]) / 2
    return corners


@pytest.mark.parametrize("side", [2, 3, 5])
def test_a_lattice(side):
    found = assert_equal_to_oracle(with_segments(lattice(side, side, 40)))
    found |= assert_equal_to_oracle(lattice(side + 10, side, 40))
    assert found >= {(CROSS, False), (TOUCH, False), (TOUCH, True)}


@pytest.mark.parametrize("slope", [(0, 0), (1, 2)])
def test_a_lattice_in_one_plane(slope):
    corners = with_segments(lattice(1, 4, 50))
    corners[..., 2] = corners[..., :2] @ slope
    assert len(assert_equal_to_oracle(corners)) >= 4


@pytest.mark.parametrize("scale", [0.1, 5e-324, 1e-160, 5e307, (1e300, 1, 1e-300)])
def test_a_lattice_at_any_scale(scale):
    assert len(assert_equal_to_oracle(lattice(2, 3, 14) * scale)) >= 3


@pytest.mark.parametrize("offset", [0, 1e7])
@pytest.mark.parametrize("height", [0, 1])
def test_a_turned_lattice(height, offset):
    assert len(assert_equal_to_oracle(turned(lattice(3, 3, 18) * (1, 1, height)) + offset)) >= 2


@pytest.mark.parametrize("family", FAMILIES)
def test_a_hard_family(family):
    """The triangles on two quads of points, and some between them."""
    found = set()
    for points in np.reshape(quads(family, 6, 3), (-1, 8, 3)):
        faces = [(0, 1, 2), (2, 3, 4), (0, 1, 5), (1, 3, 2), (4, 5, 6), (6, 7, 0), (2, 3, 3)]
        found |= assert_equal_to_oracle(points[np.array(faces)])
    assert found


def test_a_scene_of_many_leaves_on_any_layer():
    rng = np.random.default_rng(4)
    corners = lattice(4, 3, 400) + rng.integers(0, 9, (400, 1, 3))
    assert len(assert_equal_to_oracle(corners)) == 4
    assert indexed(corners, layers=rng.integers(0, 4, 400)).pairs() == indexed(corners).pairs()


@pytest.mark.parametrize("scale", [1, 5e-324, 1e307])
@pytest.mark.parametrize("dim", [2, 3])
def test_boxes(dim, scale):
    rng = np.random.default_rng(dim)
    lo = rng.integers(-4, 2, (120, dim))
    boxes = np.stack([lo, lo + rng.integers(0, 3, lo.shape)], 1) * float(scale)
    index = BoxIndex(boxes[:, 0], boxes[:, 1], layers=rng.integers(0, 4, 120))
    expected = all_pairs(boxes_share, boxes)
    assert len({(row[2], row[4]) for row in expected}) == 4
    assert_pairs(index, None, expected)
    assert_pairs(index, (boxes[:9, 0], boxes[:9, 1]), all_pairs(boxes_share, boxes, boxes[:9]))


def test_tiles_are_all_joints():
    lo = np.argwhere(np.ones((3, 3)))
    tiles = BoxIndex(lo, lo + 1)
    assert tiles.pairs().kind.tolist() == [TOUCH] * 20
    assert len(tiles.pairs(joints=False)) == 0


@pytest.mark.parametrize("kind", ["MeshIndex", "BoxIndex"])
class TestCalls:
    def test_the_record(self, kind):
        index = solids.build(kind, *solids.tetrahedra(solids.props(300)))
        pairs = index.pairs()
        assert type(pairs) is Pairs
        assert [x.dtype for x in pairs._asdict().values()] == ["i8", "i8", "i1", "f8"]
        assert pairs.point.shape == (len(pairs), 3)
        assert len(index.pairs(index)) == 2 * len(pairs) + len(index) > len(index)

    def test_workers_change_nothing(self, kind):
        index = solids.build(kind, *solids.tetrahedra(solids.props(30_000)))
        assert index.pairs(workers=3) == index.pairs()

    def test_empty_input(self, kind):
        index = solids.build(kind, *solids.tetrahedra(solids.props(30)))
        empty = type(index)([], [])
        assert len(empty.pairs(max_pairs=0)) == 0
        for pairs in index.pairs(empty), empty.pairs(index), index.pairs(([], [])):
            assert pairs.point.shape == (0, 3)

    def test_the_limit(self, kind):
        index = solids.build(kind, *solids.soup(np.array([FLOOR] * 10, float)))
        assert len(index.pairs(max_pairs=45)) == 45
        with pytest.raises(ValueError, match=r"max_pairs=44 .* many (triangles|boxes) in one"):
            index.pairs(max_pairs=44)

    @pytest.mark.parametrize(
        ("options", "error", "message"),
        [
            ({"max_pairs": -1}, ValueError, "max_pairs must not be negative"),
            ({"max_pairs": 1.5}, TypeError, "max_pairs must be an integer"),
            ({"workers": 0}, ValueError, "workers must be at least 1"),
            ({"other": np.zeros((2, 3, 3))}, TypeError, "other must be a .*Index or its"),
            (
                {"other": ([(0, 0, np.nan)], [(0, 0, 0)])},
                ValueError,
                "other: (vertices|lo) .* row 0",
            ),
        ],
    )
    def test_bad_arguments(self, kind, options, error, message):
        with pytest.raises(error, match=message):
            solids.build(kind, *solids.tetrahedra(solids.props(30))).pairs(**options)


def test_the_other_index_must_be_alike():
    flat, solid = BoxIndex([(0, 0)], [(1, 1)]), BoxIndex([(0, 0, 0)], [(1, 1, 1)])
    with pytest.raises(ValueError, match="other has 3D boxes, but this index has 2D"):
        flat.pairs(solid)
    with pytest.raises(TypeError, match=r"other must be a MeshIndex .* not BoxIndex"):
        MeshIndex(FLOOR, [(0, 1, 2)]).pairs(solid)
