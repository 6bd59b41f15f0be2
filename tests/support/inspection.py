"""What `mesh.inspect` should find, by brute force in whole numbers, and meshes to plant faults in.

It goes by other ways than the package does: a depth comes from the hull of the Minkowski
difference, and a gap from clipping one triangle by the other.
"""

import itertools
from collections import defaultdict
from fractions import Fraction
from functools import partial

import numpy as np

from segfast import mesh

from support import mesh_tools, oracle
from support.overlaps import cross, dot, minus


def normal(t):
    return cross(minus(t[1], t[0]), minus(t[2], t[0]))


def sides(corners):
    return zip(corners, [*corners[1:], corners[0]], strict=True)


def exceeds(length, w, tol):
    """Whether a dot product with w stands for more than tol."""
    return length > 0 and length**2 > tol**2 * dot(w, w)


def holds_ball(points, directions, tol):
    """Whether the points' hull reaches more than tol from the origin in all the directions."""
    for w in filter(any, directions):
        heights = [dot(w, p) for p in points]
        if not (exceeds(max(heights), w, tol) and exceeds(-min(heights), w, tol)):
            return False
    return True


def pierce(one, other, tol):
    differences = [minus(p, q) for p in one for q in other]
    normals = map(normal, itertools.combinations(differences, 3))
    return holds_ball(differences, itertools.chain([normal(one), normal(other)], normals), tol)


def overlap(view, one, other, tol):
    """Seen along the view: whether no shift by tol parts two shapes."""
    differences = [minus(p, q) for p in one for q in other]
    across = (cross(view, minus(p, q)) for p, q in itertools.combinations(differences, 2))
    return holds_ball(differences, across, tol)


def is_wide(view, t, tol):
    inward = [(cross(view, minus(b, a)), a) for a, b in sides(t)]
    return all(exceeds(max(dot(w, minus(p, a)) for p in t), w, tol) for w, a in inward)


def clipped(polygon, w, a):
    """The part of a polygon that is not behind the point a along w."""
    for p, q in sides(polygon):
        here, there = dot(w, minus(p, a)), dot(w, minus(q, a))
        if here >= 0:
            yield p
        if here * there < 0:
            yield tuple(
                x + (y - x) * Fraction(here, here - there) for x, y in zip(p, q, strict=True)
            )


def fight(one, other, tol):
    m, n = normal(one), normal(other)
    view = tuple(x + y for x, y in zip(m, n, strict=True))
    if dot(m, n) <= 0 or 4 * dot(m, n) ** 2 <= 3 * dot(m, m) * dot(n, n):
        return False
    if {*one} == {*other}:
        return True
    if not (
        overlap(view, one, other, tol) and is_wide(view, one, tol) and is_wide(view, other, tol)
    ):
        return False
    common = other
    for a, b in sides(one):
        common = [*clipped(common, cross(view, minus(b, a)), a)]
    steps = [Fraction(dot(m, minus(p, one[0])), dot(m, view)) for p in common]
    return all(step**2 * dot(view, view) <= tol**2 for step in steps)


def side_of(t, p, tol):
    height = dot(normal(t), minus(p, t[0]))
    return exceeds(height, normal(t), tol) - exceeds(-height, normal(t), tol)


def is_astride(t, hinge, tol):
    a, b, c, d = (side_of(t, p, tol) for p in hinge)
    return a == b == 0 and c * d < 0


def passes_face(t, hinge, tol):
    """A hinge is its two ends, its wing and its far wing."""
    return (
        is_astride(t, hinge, tol)
        and all({side_of((*hinge[:2], wing), p, tol) for p in t} >= {1, -1} for wing in hinge[2:])
        and overlap(normal(t), t, hinge[:2], tol)
        and is_wide(normal(t), t, tol)
    )


def hinges_cross(one, other, tol):
    both = (one, other), (other, one)
    if not all(is_astride(x[:3], y, tol) for x, y in both):
        return False
    if any(side_of(x[:3], x[3], tol) == side_of(x[:3], y[3], tol) for x, y in both):
        return False
    places = [{oracle.classify_point(p, *x[:2], tol) for p in y[:2]} for x, y in both]
    return any(oracle.INSIDE in each or each == {oracle.START, oracle.END} for each in places)


def whole_numbers(vertices, tol):
    """The points and the tolerance, scaled by one power of two."""
    rows = [[*map(Fraction, row)] for row in [*np.asarray(vertices, float).tolist(), [tol]]]
    scale = max(x.denominator for row in rows for x in row)
    *points, (tol,) = (tuple(int(x * scale) for x in row) for row in rows)
    return points, tol


def edge_uses(faces):
    """The half-edges on each edge, from a dict of each triangle's corners."""
    uses = defaultdict(list)
    for row, t in faces.items():
        for k, side in enumerate(sides(t)):
            uses[frozenset(side)].append(3 * row + k)
    return uses


def turned_to(faces, half):
    t, k = faces[half // 3], half % 3
    return t[k:] + t[:k]


def clashes(faces, tol):
    found = set()
    for i, j in itertools.combinations(faces, 2):
        found |= {("piercing", i, j)} if pierce(faces[i], faces[j], tol) else set()
        found |= {("z_fight", i, j)} if fight(faces[i], faces[j], tol) else set()

    seams = [halves for halves in edge_uses(faces).values() if len(halves) == 2]
    hinge = {
        half: (*turned_to(faces, half), turned_to(faces, twin)[2])
        for seam in seams
        for half, twin in (seam, seam[::-1])
    }
    passing = [
        (row, half // 3)
        for half, _ in seams
        for row, t in faces.items()
        if passes_face(t, hinge[half], tol)
    ]
    for two in itertools.combinations(seams, 2):
        showing = [x for x in itertools.product(*two) if hinges_cross(*map(hinge.get, x), tol)]
        passing += [(one // 3, other // 3) for one, other in sorted(map(sorted, showing))[:1]]
    return found | {
        ("piercing", i, j) for i, j in map(sorted, passing) if ("z_fight", i, j) not in found
    }


def are_back_to_back(one, other, tol):
    return any(fight(one[::-1], other, Fraction(tol, part)) for part in (1, 32, 1024))


def faulty_edges(faces, tol):
    """The kind of each faulty edge, before cracks excuse any."""
    found = {}
    for edge, halves in edge_uses(faces).items():
        at = [turned_to(faces, half) for half in halves]
        left = [
            t
            for k, t in enumerate(at)
            if not any(s[0] == t[0] and fight(s, t, tol) for s in at[:k])
            and not (len(at) > 2 and any(s[0] != t[0] and are_back_to_back(s, t, tol) for s in at))
        ]
        if len(left) > 2:
            found[edge] = "non_manifold"
        elif len(left) == 1:
            found[edge] = "open_edge"
        elif left and left[0][0] == left[1][0]:
            found[edge] = "flipped"
    return found


def cuts(points, triangles, stitched):
    """Each side that stitching has cut, with the point, read from the outline of the fragments."""
    for row in np.flatnonzero(np.bincount(stitched.source) > 1).tolist():
        pieces = stitched.triangles[stitched.source == row].tolist()
        links = {side for piece in pieces for side in sides([points[k] for k in piece])}
        following = {a: b for a, b in links if (b, a) not in links}
        for k, (p, end) in enumerate(sides([points[k] for k in triangles[row]])):
            while (p := following[p]) != end:
                yield 3 * row + k, p


def expected(vertices, triangles, tol):
    """A set with (kind, triangle, triangle), (kind, edge) or ("crack", side, point) for each."""
    stitched = mesh.stitch(vertices, triangles, tol=tol)
    points, tol = whole_numbers(vertices, tol)
    corners = {row: tuple(points[k] for k in t) for row, t in enumerate(triangles)}
    faces = {row: t for row, t in corners.items() if any(normal(t))}
    found = {("degenerate", row, row) for row in corners if row not in faces}
    found |= {("crack", *cut) for cut in cuts(points, triangles, stitched) if cut[0] // 3 in faces}

    def open_edges(rows):
        uses = edge_uses({k: t for k, t in enumerate(rows) if len({*t}) == 3})
        return {edge for edge, halves in uses.items() if len(halves) == 1}

    after = [[points[k] for k in t] for t in stitched.triangles.tolist()]
    excused = open_edges(corners.values()) - open_edges(after)
    excused |= {*edge_uses({k: t for k, t in corners.items() if k not in faces and len({*t}) == 3})}
    edges = faulty_edges(faces, tol).items()
    found |= {(kind, edge) for edge, kind in edges if kind != "open_edge" or edge not in excused}
    return found | clashes(faces, tol)


def listed(report):
    """A report's findings, in the form of `expected`."""
    points, _ = whole_numbers(report.vertices, report.tol)
    by_place = dict(zip(map(tuple, report.vertices.tolist()), points, strict=True))
    return [
        (f.kind, f.first, f.second)
        if f.kind in ("piercing", "z_fight", "degenerate")
        else (f.kind, f.second, by_place[f.point])
        if f.kind == "crack"
        else (f.kind, frozenset(points[k] for k in report.edges[f.second]))
        for f in report
    ]


def quads(*corners):
    """The (n, 3, 3) corners of quads that are each split along their first diagonal."""
    return np.reshape(corners, (-1, 4, 3))[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3, 3).astype(float)


def tiles(xs, ys, z=0):
    """A floor that faces up, with those lines."""
    spans = itertools.product(itertools.pairwise(xs), itertools.pairwise(ys))
    return quads(*([(a, c, z), (b, c, z), (b, d, z), (a, d, z)] for (a, b), (c, d) in spans))


def crate(*lines):
    """A closed box, with a loop at each of the lines on each axis. Its last face is the top."""
    faces = []
    for axis in range(3):
        across = lines[(axis + 1) % 3], lines[(axis + 2) % 3]
        low, high = (np.roll(tiles(*across, lines[axis][k]), axis + 1, axis=2) for k in (0, -1))
        faces += [low[:, ::-1], high]
    return np.concatenate(faces)


def soup(*parts):
    corners = np.concatenate([np.reshape(part, (-1, 3, 3)) for part in parts])
    return corners.reshape(-1, 3).astype(float), np.arange(3 * len(corners)).reshape(-1, 3)


def turn(seed):
    """A rotation matrix, from a quaternion of whole numbers."""
    w, x, y, z = np.random.default_rng(seed).integers(1, 100, 4).tolist()
    skew = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
    return np.eye(3) + 2 * (w * skew + skew @ skew) / (w * w + x * x + y * y + z * z)


def yard():
    """A small mesh with faults of every kind."""
    box = crate((0, 2), (0, 2), (-1, 0, 2))
    box[-1] = box[-1, ::-1]
    solid, triangles, _ = mesh_tools.cracked_solid(1, 2)
    pinched = crate((2, 4), (2, 4), (-1, 0, 1))
    flat = [(0, 0, 5), (1, 0, 5), (2, 0, 5)], [(1, 1, 1), (3, 1, 1), (1, 1, 3)]
    floor = tiles((-3, 7), (-2, 6)), tiles((5, 6), (0, 1))
    return soup(box, pinched, solid[triangles] / 16 + (0, 0, 7), flat, *floor)


def pinned():
    """A workload for `fingerprint`, whose input is all made beforehand."""
    cases = [
        (mesh_tools.placed(points, place), triangles, tol)
        for points, triangles in ((yard()[0] / 2, yard()[1]), mesh_tools.scattered(1, 20, 40, 3))
        for place, (scale, _) in mesh_tools.PLACES.items()
        for tol in (None, 0, scale / 4)
    ]
    return lambda: [mesh.inspect(points, triangles, tol=tol) for points, triangles, tol in cases]


def stored_values():
    return {"inspection": mesh.inspect(*yard(), tol=0.125)}


def stack_samples():
    """The widest exponents take exact arithmetic deepest."""
    points, triangles = mesh_tools.scattered(2, 12, 12, 3, box=(4, 4, 4))
    extremes = np.array([-1e308, 5e-324, 1, 1e308])[points.astype(int)]
    yield "mesh.inspect", partial(mesh.inspect, extremes, triangles, tol=5e-324)
    yield "mesh.inspect", partial(mesh.inspect, yard()[0] * 1e-200, yard()[1], tol=5e-324)
    for name in "faulty_triangles", "faulty_edges":
        yield f"mesh.Inspection.{name}", getattr(mesh.inspect(*yard()), name)
