"""What two triangles, or two boxes, share, in exact fractions; and scenes of long slivers.

The oracle clips one shape by the half-spaces of the other, and reads the answer off what is left.
"""

import itertools
from fractions import Fraction

import numpy as np

from segfast import Contact, MeshIndex

from .solids import soup

AXES = (1, 0, 0), (0, 1, 0), (0, 0, 1)


def minus(p, q):
    return p[0] - q[0], p[1] - q[1], p[2] - q[2]


def dot(u, v):
    return u[0] * v[0] + u[1] * v[1] + u[2] * v[2]


def cross(u, v):
    return u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2], u[0] * v[1] - u[1] * v[0]


def dimension(points):
    """Of the point, line, plane or space that they span."""
    steps = [minus(p, points[0]) for p in points if p != points[0]]
    normal = next((n for step in steps if any(n := cross(steps[0], step))), None)
    return min(len(steps), 1) if normal is None else 2 + any(dot(normal, s) for s in steps)


def half_spaces(corners):
    """Each is a point and an inward normal. The first hold its point, line or plane; the rest end
    it there.
    """
    a, b, c = corners
    if dimension(corners) == 2:
        flat = [cross(minus(b, a), minus(c, a))]
        ends = [(p, cross(flat[0], minus(q, p))) for p, q in ((a, b), (b, c), (c, a))]
    elif dimension(corners) == 1:
        low, high = min(corners), max(corners)
        flat = [cross(minus(high, low), axis) for axis in AXES]
        ends = [(low, minus(high, low)), (high, minus(low, high))]
    else:
        flat, ends = AXES, []
    return [(a, n) for normal in flat for n in (normal, minus((0, 0, 0), normal))], ends


def clipped(polygon, point, normal):
    """Sutherland and Hodgman's step, for a closed half-space."""
    heights, kept = [dot(minus(p, point), normal) for p in polygon], []
    for k, (p, height) in enumerate(zip(polygon, heights, strict=True)):
        before, was = polygon[k - 1], heights[k - 1]
        if height * was < 0:
            share = Fraction(was) / (was - height)
            kept.append(tuple(x + share * (y - x) for x, y in zip(before, p, strict=True)))
        if height >= 0:
            kept.append(p)
    return kept


def corners_among(points):
    """Those that are not between two others."""
    points = set(points)
    between = {
        q for p, q, r in itertools.combinations(sorted(points), 3) if dimension([p, q, r]) < 2
    }
    return sorted(points - between)


def exactly(triangle):
    """Integers are far quicker than fractions."""
    return [tuple(int(x) if x == int(x) else Fraction(x) for x in p) for p in triangle]


def triangles_share(one, other):
    """The kind, the point, and whether they are a joint; or None if they do not meet."""
    one, other = exactly(one), exactly(other)
    shared = one
    for half_space in itertools.chain(*half_spaces(other)):
        if not (shared := clipped(shared, *half_space)):
            return None
    shared = corners_among(shared)
    middle = tuple(Fraction(sum(column)) / len(shared) for column in zip(*shared, strict=True))
    ends = half_spaces(one)[1] + half_spaces(other)[1]
    insides_meet = all(dot(minus(middle, point), normal) > 0 for point, normal in ends)
    if len(shared) > 2:
        kind = Contact.OVERLAP
    elif insides_meet and dimension(one + other) > max(dimension(one), dimension(other)):
        kind = Contact.CROSS
    else:
        kind = Contact.TOUCH
    is_joint = len(shared) <= 2 and all(p in one and p in other for p in shared)
    return kind, min(tuple(float(x) + 0.0 for x in p) for p in shared), is_joint


def boxes_share(one, other):
    """The same for two boxes, each a low and a high corner."""
    lo, hi = np.maximum(one[0], other[0]), np.minimum(one[1], other[1])
    if (lo > hi).any():
        return None
    middle = [(Fraction(x) + Fraction(y)) / 2 for x, y in zip(lo, hi, strict=True)]
    spans = [[*zip(*box, strict=True)] for box in (one, other)]
    if all(a < x < b or a == b for own in spans for x, (a, b) in zip(middle, own, strict=True)):
        wide, its_wide = ({k for k, (a, b) in enumerate(own) if a < b} for own in spans)
        is_nested = wide <= its_wide or its_wide <= wide
        return Contact.OVERLAP if is_nested else Contact.CROSS, tuple(lo + 0.0), False
    corners, its_corners = ({*itertools.product(*own)} for own in spans)
    is_joint = {*itertools.product(*zip(lo, hi, strict=True))} <= corners & its_corners
    return Contact.TOUCH, tuple(lo + 0.0), is_joint


def all_pairs(share, mine, others=None):
    """Rows of (first, second, kind, point, is_joint), by brute force over arrays of corners."""
    rivals = mine if others is None else others
    near = (mine.min(axis=1)[:, None] <= rivals.max(axis=1)).all(axis=2)
    near &= (mine.max(axis=1)[:, None] >= rivals.min(axis=1)).all(axis=2)
    pairs = np.argwhere(np.triu(near, 1) if others is None else near).tolist()
    found = ((i, j, share(mine[i].tolist(), rivals[j].tolist())) for i, j in pairs)
    return [(i, j, *shared) for i, j, shared in found if shared]


def rows_of(pairs):
    """A `Pairs` in the form of `all_pairs`, but for the last column."""
    columns = pairs.first.tolist(), pairs.second.tolist(), pairs.kind.tolist()
    return [*zip(*columns, map(tuple, pairs.point.tolist()), strict=True)]


def indexed(corners, **options):
    """The MeshIndex of an (n, 3, 3) array."""
    return MeshIndex(*soup(np.asarray(corners, float)), **options)


def turned(points):
    """By a rotation with no round number in it. Equal points stay equal."""
    turn = np.array([(-20, 4, 22), (20, -10, 20), (10, 28, 4)]) / 30
    return sum(points[..., k, None] * turn[:, k] for k in range(3))


def circle(count, height=0.0):
    """Points in order round the unit circle, by arithmetic alone."""
    t = np.arange(count // 2) * (2 / (count // 2)) - 1
    half = np.column_stack([1 - t * t, 2 * t]) / (1 + t * t)[:, None]
    return np.column_stack([np.vstack([half, -half]), np.full(2 * len(t), height)])


def band(near, far):
    """The triangles between two rows of points."""
    return np.vstack(
        [np.stack([near[:-1], near[1:], far[1:]], 1), np.stack([near[:-1], far[1:], far[:-1]], 1)]
    )


def fan(rim, hub):
    return np.stack([rim[:-1], rim[1:], np.broadcast_to(hub, rim[1:].shape)], 1)


def closed(ring):
    return np.vstack([ring, ring[:1]])


def strips(count):
    near = np.outer(np.arange(count // 2 + 1) / (count // 2), (1, 0, 0))
    return band(near, np.add(near, (0, 1, 0)))


def cylinder(count):
    """Each cap is a fan from a point of its own rim, as when a polygon is triangulated."""
    low, high = circle(count // 4), circle(count // 4, 3.0)
    return np.vstack(
        [band(closed(low), closed(high)), fan(low[1:], low[0]), fan(high[1:], high[0])]
    )


def cone(count, height=2.0):
    rim = closed(circle(count // 2))
    return np.vstack([fan(rim, (0, 0, height)), fan(rim, (0, 0, 0))])


def lens(count):
    """Two fans whose hubs all but meet."""
    return cone(count, 1e-5)


def hourglass(count):
    """Two shallow cones whose tips all but meet."""
    rims = (closed(circle(count // 2, height)) for height in (0.3, -0.3))
    return np.vstack([*map(fan, rims, [(0, 0, 0), (1e-9, 0, -1e-10)])])


def crossed_floors(count):
    """One just above another, whose strips run the other way."""
    floor = strips(count // 2)
    return np.vstack([floor, floor[..., [1, 0, 2]] + (0, 0, 1e-3)])


def star(count):
    """A fan whose spokes have very different lengths."""
    return fan(closed(circle(count) * np.random.default_rng(0).uniform(0.01, 1, (count, 1))), 0.0)


def slats(count):
    """Loose and side by side, each starting at its own height."""
    x, y = np.arange(count) / count, np.random.default_rng(0).random(count)
    return np.column_stack([x, y, 0 * x])[:, None] + [(0, 0, 0), (0, 1, 0), (0.5 / count, 1, 0)]


# Each gives about `count` triangles that meet only in joints.
SLIVERS = strips, cylinder, cone, lens, hourglass, crossed_floors, star, slats


def two_sided(count):
    front = cone(count // 2)
    return np.vstack([front, front[:, ::-1]])


def stacked(count):
    """Two cones, base to base, whose middles are a rounding apart."""
    rim = closed(circle(count // 4))
    down, up = [(0, 0, -1), (0, 0, 0)], [(1e-7, 0, 0), (0, 0, 1)]
    return np.vstack([fan(rim[::way], hubs[way > 0]) for hubs in (down, up) for way in (-1, 1)])


def shaken(count):
    """A cone whose triangles have each moved their corners by a rounding."""
    corners = cone(count)
    return corners + np.random.default_rng(0).uniform(-1e-7, 1e-7, corners.shape)
