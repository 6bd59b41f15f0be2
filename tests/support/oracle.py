"""The twelve geometry functions in rational arithmetic, as slow and plain as possible.

Nothing here imports segfast. Each function takes the arguments of its namesake and returns its
answer as plain data: a code as an int, a record as a tuple of its fields. The only rounding is the
last step. A ray or line without a direction, or a plane without a normal, is a ValueError.
"""

from fractions import Fraction
from math import inf, isqrt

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
    def cast(cls, origin, direction, max_t):
        origin, direction = exact(origin, direction)
        return cls(origin, nonzero(direction), 0, rational(max_t))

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


def raycast_box(origin, direction, lo, hi, max_t=inf):
    ray = Shape.cast(origin, direction, max_t)
    enter, leave = ray.lo, ray.hi
    for x, dx, low, high in zip(ray.origin, ray.step, *exact(lo, hi), strict=True):
        if dx:
            near, far = sorted([Fraction(low - x, dx), Fraction(high - x, dx)])
            enter, leave = max(enter, near), min(leave, far)
        elif not low <= x <= high:
            return None
    return (rounded(enter), rounded(leave)) if enter <= leave else None


def raycast_sphere(origin, direction, center, radius, max_t=inf):
    ray, (center,) = Shape.cast(origin, direction, max_t), exact(center)
    reach = rational(radius) ** 2
    if squared_distance(center, ray.at(ray.nearest(center))) > reach:
        return None
    middle = ray.project(center)
    half_chord = Fraction(reach - squared_distance(center, ray.at(middle)), dot(ray.step, ray.step))
    enter, leave = (rounded_root(half_chord, middle, sign) for sign in (-1, 1))
    # Rounding is monotonic, so clamping to two doubles may come after it.
    return max(enter, 0.0), min(leave, rounded(max_t))


def raycast_plane(origin, direction, point, normal, max_t=inf):
    ray, (point, normal) = Shape.cast(origin, direction, max_t), exact(point, normal)
    height, speed = dot(sub(point, ray.origin), nonzero(normal)), dot(ray.step, normal)
    if height and not speed:
        return None
    t = Fraction(height, speed or 1)
    return (rounded(t), rounded_point(ray.at(t))) if ray.has(t) else None
