"""The visibility polygon in fractions, and a pinned workload for its rim and its sector."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np

from segfast import SegmentIndex

from support import oracle, scenes
from support.oracle import Shape, cross, sub


def square(origin, reach):
    (left, right), (bottom, top) = ((x - reach, x + reach) for x in origin)
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def bearing(vector):
    """A rational that grows with the vector's angle."""
    x, y = vector
    share = Fraction(x, abs(x) + abs(y))
    return 1 - share if y > 0 else 3 + share


def needless(ring, i):
    """Whether a vertex repeats a neighbour, or lies straight between the two."""
    return oracle.on_segment(ring[i], ring[i - 1], ring[(i + 1) % len(ring)])


def flat(ring, i):
    return oracle.orient(ring[i - 1], ring[i], ring[(i + 1) % len(ring)]) == 0


def twice_the_area(ring):
    ring = oracle.exact(*ring)
    return sum(cross(ring[i - 1], ring[i]) for i in range(len(ring)))


def tidied(ring):
    ring = list(ring)
    for i in reversed(range(len(ring))):
        if len(ring) > 1 and needless(ring, i):
            del ring[i]
    return ring


def wedges(walls, origin, rim, cuts=()):
    """The lit triangles, as (a direction inside, first far corner, second far corner).

    Between two bearings at which walls end or meet, one wall is nearest throughout. The triangles
    are parted at the directions in `cuts` too.
    """
    walls = [*walls.tolist(), *scenes.loop(rim).tolist()]
    shapes = [Shape.through(a, b) for a, b in walls if oracle.orient(a, b, origin)]
    points = [shape.at(t) for shape in shapes for t in (0, 1)]
    points += [oracle.contact(*pair)[1] for pair in itertools.combinations(shapes, 2)]
    (eye,) = oracle.exact(origin)
    rays = {bearing(sub(p, eye)): sub(p, eye) for p in points if p}
    rays |= {bearing(ray): ray for ray in oracle.exact(*cuts)}
    rays = [rays[key] for key in sorted(rays)]

    def distance(ray, wall):
        return Fraction(cross(sub(wall.origin, eye), wall.step), cross(ray, wall.step))

    spans = [(shape, sub(shape.at(0), eye), sub(shape.at(1), eye)) for shape in shapes]
    spans = [(s, p, q) if cross(p, q) > 0 else (s, q, p) for s, p, q in spans]
    for start, stop in itertools.pairwise([*rays, rays[0]]):
        middle = start[0] + stop[0], start[1] + stop[1]
        ahead = [shape for shape, p, q in spans if cross(p, middle) > 0 < cross(middle, q)]
        wall = min(ahead, key=lambda shape: distance(middle, shape))
        yield (
            middle,
            *(Shape(eye, ray, 0, math.inf).at(distance(ray, wall)) for ray in (start, stop)),
        )


def exact_polygon(walls, origin, rim):
    return tidied(p for _, *corners in wedges(walls, origin, rim) for p in corners)


def lit_arcs(walls, origin, corners, cone, facing):
    """Test each wedge on its own, and join the lit ones: the arcs' outlines, or None for all."""
    (eye,) = oracle.exact(origin)
    through = [wall for wall in walls.tolist() if oracle.on_segment(origin, *wall)]
    ends = [end for wall in through for end in oracle.exact(*wall) if end != eye]
    spokes = {bearing(oracle.sub(end, eye)): oracle.sub(end, eye) for end in ends}
    limits, cuts = [], []
    if len(spokes) > 1:
        ahead = bearing(*oracle.exact(facing))
        start = min(spokes, key=lambda b: (ahead - b) % 4)
        limits.append((start, min((b - start) % 4 for b in spokes if b != start)))
        cuts += spokes.values()
    if cone:
        edges = [(math.cos(a), math.sin(a)) for a in (cone[0] - cone[1] / 2, cone[0] + cone[1] / 2)]
        start, stop = map(bearing, oracle.exact(*edges))
        limits.append((start, (stop - start) % 4))
        cuts += edges
    if not limits:
        return None
    parts = [
        ends if all((bearing(inside) - start) % 4 < width for start, width in limits) else None
        for inside, *ends in wedges(walls, origin, corners, cuts)
    ]
    dark, arcs = parts.index(None), [[]]
    for ends in parts[dark:] + parts[:dark]:
        if ends:
            arcs[-1] += ends
        else:
            arcs.append([])
    return [[eye, *arc] for arc in arcs if arc]


def vertices(polygon):
    assert polygon.dtype == np.float64 and polygon.shape[1:] == (2,)
    assert not np.signbit(polygon[polygon == 0]).any()
    return list(map(tuple, polygon.tolist()))


def assert_ring(polygon, expected):
    """The same vertices in the same order, from any start."""
    ring = vertices(polygon)
    assert expected in [ring[i:] + ring[:i] for i in range(len(ring))], f"{ring}\nnot {expected}"


def assert_rounded(polygon, exact):
    expected = list(map(oracle.rounded_point, exact))
    ring = vertices(polygon)
    if not any(flat(expected, i) for i in range(len(expected))):
        return assert_ring(polygon, expected)
    # Rounding made some vertices needless, and there may be more than one way to drop them.
    assert set(ring) <= set(expected)
    assert len(ring) <= 3 or not any(flat(ring, i) for i in range(len(ring)))
    assert twice_the_area(ring) == twice_the_area(expected)


def pinned():
    """A workload for `fingerprint`. It has no cone, whose edges come from the platform's sine."""
    rng = random.Random(1)
    lattice = np.array([int(rng.random() * 7) for _ in range(4 * 14)], float).reshape(-1, 2, 2)
    facings = [(rng.random() - 0.5, rng.random() - 0.5) for _ in range(3)] + [(1.0, 0.0), None]
    cases = []
    for scale, offset in (1.0, 0.0), (0.1, 0.0), (0.1, 1e9), (2.0**-1040, 0.0), (2.0**1018, 0.0):
        walls = lattice * scale + offset
        cases.append((SegmentIndex(walls, layers=[1, 3] * 7), walls[:4, 0].tolist(), 2.5 * scale))
    return lambda: [
        index.visibility(origin, reach, sides=sides, facing=facing, mask=mask)
        for index, origins, reach in cases
        for origin in origins
        for sides, mask in ((None, 1), (3, 2), (7, 1), (60, 2))
        for facing in facings
    ]
