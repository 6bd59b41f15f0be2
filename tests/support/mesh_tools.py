"""Meshes for the mesh tools, their answers in fractions, and their samples for the host tests."""

import itertools
import math
import random
from collections import Counter
from fractions import Fraction
from functools import partial

import numpy as np

from segfast import mesh

from support import oracle

# Each is a scale and an offset. The first four keep round numbers, and so ties, exact.
PLACES = {
    "grid": (1.0, 0.0),
    "far": (0.25, 1e9),
    "subnormal": (2.0**-1070, 0.0),
    "huge": (2.0**1018, 0.0),
    "decimal": (0.1, 0.0),
    "far decimal": (0.1, 1e9),
    "tiny": (1e-200, 0.0),
}

_FINE = 2**1200  # lengths are whole numbers of this part of a unit, far finer than any double

# A square beside two triangles: vertex 5 is in the middle of the side from 1 to 2.
CRACK = (
    [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0), (4, 1, 0), (2, 1, 0)],
    [(0, 1, 2), (0, 2, 3), (1, 4, 5), (5, 4, 2)],
)


def placed(points, place):
    scale, offset = PLACES[place]
    return np.array(points, float) * scale + offset


def scattered(seed, vertices, faces, width, box=(5, 5, 3)):
    """Random faces on a lattice, with the same bits everywhere."""
    rng = random.Random(seed)
    points = [[int(rng.random() * side) for side in box] for _ in range(vertices)]
    corners = [[int(rng.random() * vertices) for _ in range(width)] for _ in range(faces)]
    return np.array(points, float), np.array(corners)


def cracked_solid(seed, cuts):
    """An octahedron whose faces are halved one at a time, each leaving a crack beside it.

    Gives whole-numbered vertices, the triangles, and slivers that plug all the cracks.
    """
    rng = random.Random(seed)
    vertices = [tuple(s * 32 * (k == axis) for k in range(3)) for axis in range(3) for s in (1, -1)]
    triangles, slivers = [], []
    for x, y, z in itertools.product((0, 1), (2, 3), (4, 5)):
        triangles.append((x, z, y) if (x + y + z) % 2 else (x, y, z))
    for _ in range(cuts):
        row, turn = int(rng.random() * len(triangles)), int(rng.random() * 3)
        a, b, c = triangles[row][turn:] + triangles[row][:turn]
        sums = [p + q for p, q in zip(vertices[a], vertices[b], strict=True)]
        if not any(total % 2 for total in sums):
            middle = tuple(total // 2 for total in sums)
            if middle not in vertices:
                vertices.append(middle)
            m = vertices.index(middle)
            triangles[row : row + 1] = (a, m, c), (m, b, c)
            slivers.append((a, b, m))
    return np.array(vertices, float), np.array(triangles), np.array(slivers)


def cone(count):
    """A closed cone: two hubs with `count` spokes each."""
    angles = np.arange(count) * (2 * math.pi / count)
    rim = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    this, following = np.arange(count), (np.arange(count) + 1) % count
    mantle = np.column_stack([this, following, np.full(count, count)])
    base = np.column_stack([following, this, np.full(count, count + 1)])
    return np.vstack([rim, (0, 0, 1), (0, 0, 0)]), np.vstack([mantle, base])


def cylinder(count):
    """A closed cylinder of radius 1, whose caps are fans from one vertex of the rim."""
    angles = np.arange(count) * (2 * math.pi / count)
    rim = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
    this, following = np.arange(count), (np.arange(count) + 1) % count
    cap = np.column_stack([0 * this, this, following])[1:-1]
    lower = np.column_stack([this, following, following + count])
    upper = np.column_stack([this, following + count, this + count])
    return np.vstack([rim, rim + np.array([0, 0, 2])]), np.vstack(
        [lower, upper, cap[:, ::-1], cap + count]
    )


def seam(upper, lower, depth=1.0):
    """Two strips of teeth that meet along the x axis, each with its vertices at its own x."""
    vertices, triangles = [], []
    for xs, y in (upper, depth), (lower[::-1], -depth):
        for start, end in itertools.pairwise(xs):
            triangles.append(range(len(vertices), len(vertices) + 3))
            vertices += [(start, 0, 0), (end, 0, 0), ((start + end) / 2, y, 0)]
    return np.array(vertices, float), np.array(triangles)


def as_soup(vertices, triangles):
    """The same triangles, each with vertices of its own."""
    return vertices[triangles].reshape(-1, 3), np.arange(np.size(triangles)).reshape(-1, 3)


def unpaired_sides(triangles):
    """The sides that no other runs back along. A closed mesh has none."""
    sides = Counter((t[k - 1], t[k]) for t in np.asarray(triangles).tolist() for k in range(3))
    return sides - Counter({(b, a): count for (a, b), count in sides.items()})


def normal(corners):
    """Twice a triangle's area, as an exact vector."""
    a, b, c = oracle.exact(*corners)
    u, v = oracle.sub(b, a), oracle.sub(c, a)
    return np.array([u[k - 2] * v[k - 1] - u[k - 1] * v[k - 2] for k in range(3)], object)


def _squared_gap(one, two):
    """The least squared distance from an end of either shape to the other."""
    return min(
        oracle.squared_distance(p, other.at(other.nearest(p)))
        for shape, other in ((one, two), (two, one))
        for p in (shape.at(0), shape.at(1))
    )


def _cross(one, two, reach):
    r, s, w = one.step, two.step, oracle.sub(two.origin, one.origin)
    rr, rs, ss, wr, ws = (oracle.dot(*uv) for uv in ((r, r), (r, s), (s, s), (w, r), (w, s)))
    if not (det := rr * ss - rs * rs):
        return False
    t, u = Fraction(wr * ss - ws * rs, det), Fraction(wr * rs - ws * rr, det)
    if not (one.has(t) and two.has(u)):
        return False
    return oracle.squared_distance(one.at(t), two.at(u)) <= reach < _squared_gap(one, two)


def findings(vertices, edges, tol):
    """What `check` should give, by trying every pair."""
    points, reach = [tuple(p) for p in np.asarray(vertices, float).tolist()], Fraction(tol) ** 2
    ends = [(points[a], points[b]) for a, b in edges]
    found = []
    for (i, p), (j, q) in itertools.combinations(enumerate(points), 2):
        if (square := oracle.squared_distance(*oracle.exact(p, q))) <= reach:
            found.append(("double", i, j, p, 0.0, oracle.rounded_root(square)))
    for (i, p), (j, ab) in itertools.product(enumerate(points), enumerate(ends)):
        if oracle.classify_point(p, *ab, tol) == oracle.INSIDE:
            found.append(("t_junction", i, j, p, *oracle.closest_point(p, *ab)[1:]))
    shapes = [oracle.Shape.through(*ab) for ab in ends]
    for (i, one), (j, two) in itertools.combinations(enumerate(shapes), 2):
        if _cross(one, two, reach):
            point, _, t, _, distance = oracle.closest_approach(*ends[i], *ends[j])
            found.append(("crossing", i, j, point, t, distance))
    return [mesh.Finding(*fields) for fields in found]


def edge_uses(vertices, triangles):
    """How many triangles have each pair of places as a side. A collapsed one has no sides."""
    faces = [[*map(tuple, corners)] for corners in np.asarray(vertices)[triangles].tolist()]
    sides = (itertools.combinations(face, 2) for face in faces if len({*face}) == 3)
    return Counter(map(frozenset, itertools.chain.from_iterable(sides)))


def open_edges(vertices, triangles):
    return {edge for edge, uses in edge_uses(vertices, triangles).items() if uses == 1}


def _length(edges):
    """The sum of the lengths times _FINE, each rounded down."""
    squares = (oracle.squared_distance(*oracle.exact(*edge)) for edge in edges)
    return sum(math.isqrt(int(Fraction(square) * _FINE**2)) for square in squares)


def assert_only_improved(vertices, triangles, stitched, tol):
    """What `stitch` promises, checked by brute force in fractions and with none of its code."""
    vertices, triangles = np.asarray(vertices, float), np.asarray(triangles)
    before, after = edge_uses(vertices, triangles), edge_uses(vertices, stitched.triangles)
    assert all(after[edge] == uses for edge, uses in before.items() if uses > 1), (
        "cut a shared edge"
    )
    assert all(uses <= max(2, before[edge]) for edge, uses in after.items()), "non-manifold"

    was, now = open_edges(vertices, triangles), open_edges(vertices, stitched.triangles)
    if len(stitched.triangles) > len(triangles):
        assert _length(now - was) + len(now) < _length(was - now), "the open edges are no shorter"

    assert (np.diff(stitched.source) >= 0).all()
    for row, corners in enumerate(triangles):
        pieces = stitched.triangles[stitched.source == row]
        if len(pieces) == 1:
            assert (pieces[0] == corners).all()
            continue
        assert {*corners} <= {*pieces.ravel()}
        sides = [*itertools.combinations(vertices[corners].tolist(), 2)]
        for p in vertices[np.setdiff1d(pieces, corners)].tolist():
            assert any(oracle.classify_point(p, *ab, tol) > 0 for ab in sides), "beyond tol"
        whole = normal(vertices[corners])
        for piece in vertices[pieces]:
            assert len({*map(tuple, piece.tolist())}) == 3, "collapsed"
            assert normal(piece) @ whole > 0 or not (whole.any() or normal(piece).any()), "flipped"


def cracks(vertices, triangles, tol):
    """Each open edge with a vertex inside it, from which another open edge runs along it."""
    edges, found = [[*edge] for edge in open_edges(vertices, triangles)], set()
    for (a, b), other in itertools.permutations(edges, 2):
        for p, q in other, other[::-1]:
            if oracle.classify_point(p, a, b, tol) == oracle.INSIDE and (
                q in (a, b)
                or oracle.classify_point(q, a, b, tol) == oracle.INSIDE
                or any(oracle.classify_point(x, p, q, tol) == oracle.INSIDE for x in (a, b))
            ):
                found.add((frozenset((a, b)), p))
    return found


def pinned():
    """A workload for `fingerprint`, whose input is all made beforehand."""
    points, edges = scattered(1, 20, 25, 2)
    solid, triangles, _ = cracked_solid(1, 30)
    cases = [
        (placed(points, place), placed(solid, place), scale / 2, 3 * scale + offset)
        for place, (scale, offset) in PLACES.items()
    ]
    return lambda: [
        [mesh.check(cloud, edges, tol=tol) for tol in (0, half)]
        + [mesh.stitch(vertices, triangles, tol=tol) for tol in (0, half)]
        + [mesh.slice(vertices, triangles, height, axis=axis) for axis in range(3)]
        for cloud, vertices, half, height in cases
    ]


def stored_values():
    vertices, triangles = CRACK
    report = mesh.check(vertices, mesh.edges(triangles))
    return {"mesh report": report, "mesh finding": report[0], "stitched": mesh.stitch(*CRACK)}


def stack_samples():
    """The widest exponents take exact arithmetic deepest, and a cluster at each scale the tree."""
    points, triangles = scattered(2, 12, 12, 3, box=(4, 4, 4))
    extremes = np.array([-1e308, 5e-324, 1, 1e308])[points.astype(int)]
    scales = 2.0 ** np.arange(-1000, 1000, 20)
    nested = ((np.array(CRACK[0]) + 5) * scales[:, None, None]).reshape(-1, 3)
    copies = (np.array(CRACK[1]) + 6 * np.arange(len(scales))[:, None, None]).reshape(-1, 3)
    for vertices, corners in (extremes, triangles), (nested, copies):
        yield "mesh.edges", partial(mesh.edges, corners)
        yield "mesh.check", partial(mesh.check, vertices, mesh.edges(corners), tol=5e-324)
        yield "mesh.stitch", partial(mesh.stitch, vertices, corners, tol=5e-324)
        yield "mesh.slice", partial(mesh.slice, vertices, corners, 0.5)
    yield "mesh.Finding", partial(mesh.check(nested, mesh.edges(copies)).__getitem__, 0)
