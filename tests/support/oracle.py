"""The geometry functions in rational arithmetic, as slow and plain as possible.

Nothing here imports segfast. Each function takes the arguments of its namesake and returns its
answer as plain data: a code as an int, a record as a tuple of its fields. The only rounding is the
last step. A ray or line without a direction, or a plane without a normal, is a ValueError.
"""

import sys
from fractions import Fraction
from functools import cmp_to_key
from math import inf, isqrt, nextafter

AFTER, BEFORE, OFF_LINE, START, INSIDE, END = -2, -1, 0, 1, 2, 3
COLLINEAR, PARALLEL, MISS, CROSS, TOUCH, OVERLAP = -2, -1, 0, 1, 2, 3
RANGES = {"segment": (0, 1), "ray": (0, inf), "line": (-inf, inf)}


def rational(x):
    """Whole numbers become ints, which are faster. So divide with Fraction(n, d), never with /."""
    if x == inf:
        return x
    return int(x) if x == int(x) else Fraction(x)


def exact(*points):
    return [tuple(map(rational, point)) for point in points]


def rounded(q):
    """The double nearest to q: ties to even, infinity past the range, never -0.0."""
    try:
        return float(q) + 0.0
    except OverflowError:
        return inf if q > 0 else -inf


def rounded_point(point):
    return tuple(map(rounded, point))


def is_after(t, min_t):
    """Whether a hit counts. One that may have been rounded to a positive min_t does not."""
    if min_t is None:
        return True
    return t >= nextafter(min_t, inf) if 0 < min_t < sys.float_info.max else t > min_t


def rounded_toward(point, normal):
    """Each coordinate rounded the way that the normal's points, or to nearest where that is 0."""
    return tuple(
        nextafter(x, inf if way > 0 else -inf) + 0.0 if (q - rational(x)) * way > 0 else x
        for q, x, way in zip(point, rounded_point(point), normal, strict=True)
    )


def rounded_root(square, offset=0, sign=1):
    """The double nearest to offset + sign * sqrt(square)."""
    n, d = square.numerator, square.denominator
    bits = 64
    while True:
        # sqrt(n / d) = sqrt(n d) / d. It is either rational, or never on a rounding boundary, so
        # that a narrow enough bracket rounds one way.
        scaled = n * d << 2 * bits
        below = isqrt(scaled)
        above = below if below * below == scaled else below + 1
        low, high = (rounded(offset + Fraction(sign * r, d << bits)) for r in (below, above))
        if low == high:
            return low
        bits *= 4


def sub(p, q):
    return tuple(x - y for x, y in zip(p, q, strict=True))


def dot(p, q):
    return sum(x * y for x, y in zip(p, q, strict=True))


def cross(p, q):
    return p[0] * q[1] - p[1] * q[0]


def cross3(p, q):
    return tuple(p[i] * q[j] - p[j] * q[i] for i, j in ((1, 2), (2, 0), (0, 1)))


def squared_distance(p, q):
    gap = sub(p, q)
    return dot(gap, gap)


def nonzero(vector):
    if not any(vector):
        raise ValueError("a zero vector")
    return vector


class Shape:
    """The points origin + t * step for lo <= t <= hi."""

    def __init__(self, origin, step, lo, hi):
        self.origin, self.step, self.lo, self.hi = origin, step, lo, hi
        self.ends = [t for t in (lo, hi) if abs(t) != inf]

    @classmethod
    def through(cls, a, b, kind="segment"):
        a, b = exact(a, b)
        step = sub(b, a)
        return cls(a, step if kind == "segment" else nonzero(step), *RANGES[kind])

    @classmethod
    def cast(cls, origin, direction, max_t, through=False):
        origin, direction = exact(origin, direction)
        step = sub(direction, origin) if through else direction
        return cls(origin, nonzero(step), 0, rational(max_t))

    def has(self, t):
        return self.lo <= t <= self.hi

    def at(self, t):
        return tuple(x + t * dx for x, dx in zip(self.origin, self.step, strict=True))

    def project(self, p):
        """The parameter of p's foot on the whole line; 0 if the shape is a point."""
        return Fraction(dot(sub(p, self.origin), self.step), dot(self.step, self.step) or 1)

    def nearest(self, p):
        return min(max(self.project(p), self.lo), self.hi)


def orient(a, b, c):
    a, b, c = exact(a, b, c)
    area = cross(sub(b, a), sub(c, a))
    return (area > 0) - (area < 0)


def classify_point(p, a, b, tol=0.0):
    shape, reach = Shape.through(a, b), rational(tol) ** 2
    p, a, b = exact(p, a, b)
    to_a, to_b = squared_distance(p, a), squared_distance(p, b)
    if min(to_a, to_b) <= reach:
        return START if to_a <= to_b else END
    t = shape.project(p)
    if squared_distance(p, shape.at(t)) > reach:
        return OFF_LINE
    return BEFORE if t < 0 else AFTER if t > 1 else INSIDE


def on_segment(p, a, b, tol=0.0):
    shape, (p,) = Shape.through(a, b), exact(p)
    return squared_distance(p, shape.at(shape.nearest(p))) <= rational(tol) ** 2


def factors(a, b, c, d):
    a, b, c, d = exact(a, b, c, d)
    r, s, w = sub(b, a), sub(d, c), sub(c, a)
    return rounded(cross(w, s)), rounded(cross(w, r)), rounded(cross(r, s))


def contact(one, two):
    """The kind of contact between two 2D shapes, and the exact point and end of what they share."""
    for point, other in (one, two), (two, one):
        if not any(point.step):
            p = point.origin
            return (TOUCH, p, p) if other.at(other.nearest(p)) == p else (MISS, None, None)

    w, turn = sub(two.origin, one.origin), cross(one.step, two.step)
    if turn:
        t, u = Fraction(cross(w, two.step), turn), Fraction(cross(w, one.step), turn)
        if not (one.has(t) and two.has(u)):
            return MISS, None, None
        p = one.at(t)
        return TOUCH if t in one.ends or u in two.ends else CROSS, p, p
    if cross(w, one.step):
        return PARALLEL, None, None

    # On one line: intersect the two ranges, both in the parameter of the first.
    forward = dot(one.step, two.step) > 0
    lo, hi = sorted(
        one.project(two.at(u)) if u in two.ends else u if forward else -u for u in (two.lo, two.hi)
    )
    lo, hi = max(lo, one.lo), min(hi, one.hi)
    if lo > hi:
        return COLLINEAR, None, None
    ends = [one.at(t) for t in (lo, hi) if abs(t) != inf] or [one.origin]
    return TOUCH if lo == hi else OVERLAP, ends[0], ends[1] if len(ends) == 2 else None


def intersection(a, b, c, d, first="segment", second="segment"):
    one, two = Shape.through(a, b, first), Shape.through(c, d, second)
    kind, point, end = contact(one, two)
    if kind <= 0:
        return kind, None, None, None, None
    t, u = rounded(one.project(point)), rounded(two.project(point))
    return kind, rounded_point(point), end and rounded_point(end), t, u


def intersects(a, b, c, d, first="segment", second="segment"):
    return intersection(a, b, c, d, first, second)[0] > 0


def intersection_point(a, b, c, d, first="segment", second="segment"):
    return intersection(a, b, c, d, first, second)[1]


def closest_point(p, a, b, kind="segment"):
    shape, (p,) = Shape.through(a, b, kind), exact(p)
    t = shape.nearest(p)
    point = shape.at(t)
    return rounded_point(point), rounded(t), rounded_root(squared_distance(p, point))


def closest_approach(a, b, c, d, first="segment", second="segment"):
    one, two = Shape.through(a, b, first), Shape.through(c, d, second)
    r, s, w = one.step, two.step, sub(two.origin, one.origin)
    rr, rs, ss, wr, ws = dot(r, r), dot(r, s), dot(s, s), dot(w, r), dot(w, s)

    # The squared distance is convex, so its minimum is where the gradient vanishes, or else has an
    # end of a shape in it. Where minima tie, the one nearest to a has a or an end in it.
    pairs = []
    if det := rr * ss - rs * rs:
        t, u = Fraction(wr * ss - ws * rs, det), Fraction(wr * rs - ws * rr, det)
        if one.has(t) and two.has(u):
            pairs = [(t, u)]
    if not pairs:
        pairs += [(t, two.nearest(one.at(t))) for t in {0, *one.ends}]
        pairs += [(one.nearest(two.at(u)), u) for u in two.ends]
    gap, _, t, u = min((squared_distance(one.at(t), two.at(u)), abs(t), t, u) for t, u in pairs)
    point_a, point_b = rounded_point(one.at(t)), rounded_point(two.at(u))
    return point_a, point_b, rounded(t), rounded(u), rounded_root(gap)


def in_box(ray, lo, hi):
    """The exact range of t that the ray spends in the box, or None."""
    enter, leave = ray.lo, ray.hi
    for x, dx, low, high in zip(ray.origin, ray.step, *exact(lo, hi), strict=True):
        if dx:
            near, far = sorted([Fraction(low - x, dx), Fraction(high - x, dx)])
            enter, leave = max(enter, near), min(leave, far)
        elif not low <= x <= high:
            return None
    return (enter, leave) if enter <= leave else None


def raycast_box(origin, direction, lo, hi, max_t=inf, through=False):
    inside = in_box(Shape.cast(origin, direction, max_t, through), lo, hi)
    return inside and rounded_point(inside)


def raycast_sphere(origin, direction, center, radius, max_t=inf, through=False):
    ray, (center,) = Shape.cast(origin, direction, max_t, through), exact(center)
    reach = rational(radius) ** 2
    if squared_distance(center, ray.at(ray.nearest(center))) > reach:
        return None
    middle = ray.project(center)
    half_chord = Fraction(reach - squared_distance(center, ray.at(middle)), dot(ray.step, ray.step))
    enter, leave = (rounded_root(half_chord, middle, sign) for sign in (-1, 1))
    # Rounding is monotonic, so clamping to two doubles may come after it.
    return max(enter, 0.0), min(leave, rounded(max_t))


def raycast_plane(origin, direction, point, normal, max_t=inf, through=False):
    ray, (point, normal) = Shape.cast(origin, direction, max_t, through), exact(point, normal)
    height, speed = dot(sub(point, ray.origin), nonzero(normal)), dot(ray.step, normal)
    if height and not speed:
        return None
    t = Fraction(height, speed or 1)
    return (rounded(t), rounded_point(ray.at(t))) if ray.has(t) else None


def first_on_edge(ray, a, b):
    """The exact parameters, on the ray and on the 3D edge, of their first shared point, or None."""
    edge = Shape(a, sub(b, a), 0, 1)
    turn = cross3(ray.step, edge.step)
    if any(turn):
        times = [Fraction(dot(cross3(sub(a, ray.origin), edge.step), turn), dot(turn, turn))]
    else:
        times = sorted([0, ray.project(a), ray.project(b)])
    for t in filter(ray.has, times):
        s = edge.nearest(ray.at(t))
        if edge.at(s) == ray.at(t):
            return t, s
    return None


def weights(p, a, b, c):
    """The u and v of p's foot on the plane of a triangle that has area."""
    ab, ac, ap = sub(b, a), sub(c, a), sub(p, a)
    normal = cross3(ab, ac)
    area = dot(normal, normal)
    return Fraction(dot(cross3(ap, ac), normal), area), Fraction(dot(cross3(ab, ap), normal), area)


def first_on_triangle(ray, a, b, c):
    """The exact t, u and v of the first shared point, or None."""
    normal = cross3(sub(b, a), sub(c, a))
    if any(normal):
        height, speed = dot(sub(a, ray.origin), normal), dot(ray.step, normal)
        t = Fraction(height, speed or 1)
        if (height and not speed) or not ray.has(t):
            return None
        u, v = weights(ray.at(t), a, b, c)
        if min(u, v, 1 - u - v) >= 0:
            return t, u, v
        if speed:
            return None

    # The ray comes from outside in the plane, or there is no area: it meets an edge first.
    hits = []
    if hit := first_on_edge(ray, a, b):
        hits.append((hit[0], hit[1], 0))
    if hit := first_on_edge(ray, a, c):
        hits.append((hit[0], 0, hit[1]))
    if hit := first_on_edge(ray, b, c):
        hits.append((hit[0], 1 - hit[1], hit[1]))
    return min(hits, key=lambda hit: hit[0], default=None)


def raycast_triangle(origin, direction, a, b, c, max_t=inf, through=False):
    ray = Shape.cast(origin, direction, max_t, through)
    hit = first_on_triangle(ray, *exact(a, b, c))
    return hit and (*rounded_point(hit), rounded_point(ray.at(hit[0])))


def signum(x):
    return (x > 0) - (x < 0)


def surd_sign(x, y, square):
    """The sign of x + y * sqrt(square)."""
    return signum(x * abs(x) + y * abs(y) * square)


@cmp_to_key
def by_value(one, two):
    """Order pairs (offset, square) by offset - sqrt(square), exactly."""
    gap, p, q = one[0] - two[0], one[1], two[1]
    if surd_sign(gap, 1, q) < 0:
        return -1
    return surd_sign(gap * gap + q - p, 2 * gap, q)


def chord(path, reach):
    """Where a shape's squared length is at most `reach`, or None if nowhere.

    The first t is exact, as a pair for `by_value`, and the last is rounded.
    """
    zero = (0,) * len(path.origin)
    if path.lo > path.hi or squared_distance(zero, path.at(path.nearest(zero))) > reach:
        return None
    if not any(path.step):
        return (path.lo, 0), rounded(path.hi)
    middle = path.project(zero)
    half = Fraction(reach - squared_distance(zero, path.at(middle)), dot(path.step, path.step))
    enter = max((path.lo, 0), (middle, half), key=by_value)
    return enter, min(rounded(path.hi), rounded_root(half, middle))


def in_capsule(ray, a, b, radius):
    """As `chord`. A capsule is convex, and is the union of two spheres and a cylinder."""
    paths = [Shape(sub(ray.origin, end), ray.step, ray.lo, ray.hi) for end in (a, b)]
    if a != b:
        axis = Shape(a, sub(b, a), 0, 1)
        s0, s1 = axis.project(ray.at(0)), axis.project(ray.at(1))
        gap0, gap1 = sub(ray.at(0), axis.at(s0)), sub(ray.at(1), axis.at(s1))
        if between_ends := in_box(Shape((s0,), (s1 - s0,), ray.lo, ray.hi), (0,), (1,)):
            paths.append(Shape(gap0, sub(gap1, gap0), *between_ends))
    chords = [found for path in paths if (found := chord(path, radius * radius))]
    if not chords:
        return None
    return min((enter for enter, _ in chords), key=by_value), max(leave for _, leave in chords)


def raycast_capsule(origin, direction, a, b, radius, max_t=inf, through=False):
    ray = Shape.cast(origin, direction, max_t, through)
    if inside := in_capsule(ray, *exact(a, b), rational(radius)):
        (offset, square), leave = inside
        return rounded_root(square, offset, -1), leave
    return None
