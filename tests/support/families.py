"""Seeded generators of input that is hard for floating-point geometry.

A family draws four points a, b, c, d in 2D or 3D. `quads` gives many; as an array reshaped to
(-1, 2, 2) they are a scene of segments. Where one point is special, it is c, relative to ab.
"""

import math
import random
import sys

MAX = sys.float_info.max
MIN_NORMAL = sys.float_info.min
TINIEST = 5e-324

FAMILIES = {}


def family(draw):
    FAMILIES[draw.__name__] = draw
    return draw


def quads(name, count, dim=2, seed=0):
    """`count` draws of one family, each a tuple of four tuples of finite floats."""
    rng = random.Random(f"{name} {dim} {seed}")
    return [tuple(finite(p) for p in FAMILIES[name](rng, dim)) for _ in range(count)]


def finite(point):
    return tuple(float(min(max(x, -MAX), MAX)) for x in point)


def nudge(x, ulps):
    for _ in range(abs(ulps)):
        x = math.nextafter(x, math.copysign(MAX, ulps))
    return x


def _fill(dim, draw):
    return [[draw() for _ in range(dim)] for _ in range(4)]


def _jitter(rng, point, ulps):
    return [nudge(x, rng.randint(-ulps, ulps)) for x in point]


def _along(a, b, t):
    return [x + t * (y - x) for x, y in zip(a, b, strict=True)]


def _scaled(points, exponent):
    return [[x * 2.0**exponent for x in p] for p in points]


def _any_plain(rng, dim):
    return rng.choice([uniform, grid, near_collinear, near_parallel, collinear])(rng, dim)


@family
def uniform(rng, dim):
    return _fill(dim, lambda: rng.uniform(-1, 1))


@family
def grid(rng, dim):
    """Small integers, with zeros of both signs."""
    return _fill(dim, lambda: rng.randint(0, 3) * rng.choice([-1.0, 1.0]))


@family
def decimal(rng, dim):
    """Multiples of 0.1: often degenerate on paper, seldom in binary."""
    points = rng.choice([grid, collinear])(rng, dim)
    return [[x / 10 for x in p] for p in points]


@family
def wide_integers(rng, dim):
    """Products just fit in 53 bits, or just do not, and AB × AC is tiny beside them."""
    size = 2 ** rng.randint(23, 30)
    a, r, _, d = _fill(dim, lambda: rng.randint(-size, size))
    r = [size + rng.randint(-2, 2) for _ in r] if rng.random() < 0.5 else r
    b = [x + dx for x, dx in zip(a, r, strict=True)]
    return a, b, [x + rng.randint(-1, 1) for x in b], d


@family
def collinear(rng, dim):
    """Exactly on one line or on two parallel ones, with products that may need over 53 bits."""
    size = rng.choice([3, 3, 2**20, 2**48])
    origin, step, shift, _ = _fill(dim, lambda: rng.randint(-size, size))
    other = rng.choice([origin, origin, shift])
    steps = [(start, rng.randint(-4, 4)) for start in (origin, origin, other, other)]
    return [[x + k * dx for x, dx in zip(start, step, strict=True)] for start, k in steps]


@family
def through_zero(rng, dim):
    """Both lines pass exactly through the origin, where no relative error bound helps."""
    p, q, _, _ = uniform(rng, dim)
    scales = [0, 1, -1, 2, -0.5, 2.0**-70, -(2.0**70)]
    rays = p, p, rng.choice([p, q]), q
    return [[k * x for x in ray] for ray, k in zip(rays, rng.sample(scales, 4), strict=True)]


@family
def near_collinear(rng, dim):
    a, b, _, d = uniform(rng, dim)
    c, beside = (_jitter(rng, _along(a, b, rng.uniform(-0.5, 1.5)), 2) for _ in range(2))
    return a, b, c, rng.choice([d, beside])


@family
def near_parallel(rng, dim):
    a, b, shift, _ = uniform(rng, dim)
    gap = 2.0 ** -rng.randint(0, 55)
    c, d = ([x + gap * dx for x, dx in zip(p, shift, strict=True)] for p in (a, b))
    return a, b, c, _jitter(rng, d, 2)


@family
def shared_ends(rng, dim):
    """Arbitrary floats, of which one point repeats another exactly or to within an ulp."""
    points = uniform(rng, dim)
    for _ in range(rng.choice([1, 1, 2])):
        i, j = rng.sample(range(4), 2)
        points[i] = _jitter(rng, points[j], rng.choice([0, 0, 1]))
    return points


@family
def walls(rng, dim):
    """One or both segments are parallel to an axis, often at 0, with T-junctions."""
    a, b, c, d = points = uniform(rng, dim)
    for p, q in rng.sample([(a, b), (c, d)], rng.randint(1, 2)):
        for axis in rng.sample(range(dim), dim - 1):
            p[axis] = q[axis] = rng.choice([0.0, -0.0, p[axis], rng.choice(points)[axis]])
    return points


@family
def planar(rng, dim):
    """Data of one dimension less: the extra coordinate is constant, or a copy of another."""
    axis, level = rng.randrange(dim), rng.choice([0.0, 0.1, 1e9 / 7, None])
    points = _any_plain(rng, dim - 1)
    return [[*p[:axis], p[0] if level is None else level, *p[axis:]] for p in points]


@family
def far(rng, dim):
    offset = [rng.uniform(-1, 1) * 2.0 ** rng.randint(20, 53) for _ in range(dim)]
    return [[x + dx for x, dx in zip(p, offset, strict=True)] for p in _any_plain(rng, dim)]


@family
def tiny(rng, dim):
    """Near the sizes at which products of 2, 3, 4 or 6 coordinates underflow."""
    return _scaled(_any_plain(rng, dim), -1040 // rng.choice([2, 3, 4, 6]) + rng.randint(-30, 30))


@family
def large(rng, dim):
    """Near the sizes at which such products overflow."""
    return _scaled(_any_plain(rng, dim), 1024 // rng.choice([2, 3, 4, 6]) + rng.randint(-30, 10))


@family
def subnormal(rng, dim):
    return _scaled(_any_plain(rng, dim), rng.choice([-1074, -1070, -1050, -1022, -1020, -1000]))


@family
def near_max(rng, dim):
    """Even differences overflow."""
    points = _any_plain(rng, dim)
    size = max(abs(x) for p in points for x in p) or 1
    return _scaled(_scaled(points, -math.frexp(size)[1] + 1), 1023)


@family
def stretched(rng, dim):
    """Each axis has its own scale, which keeps collinear points collinear."""
    scales = [2.0 ** rng.randint(-1000, 960) for _ in range(dim)]
    return [[x * k for x, k in zip(p, scales, strict=True)] for p in _any_plain(rng, dim)]


@family
def mixed_exponents(rng, dim):
    span = rng.choice([30, 100, 300, 1023])
    return _fill(dim, lambda: rng.uniform(-2, 2) * 2.0 ** rng.randint(-span, span))


@family
def extremes(rng, dim):
    """The widest numbers that exact arithmetic can meet."""
    values = [TINIEST, TINIEST, 3 * TINIEST, 1e308, 1e308, MAX, MIN_NORMAL, 1.0, 0.0]
    return _fill(dim, lambda: rng.choice(values) * rng.choice([-1, 1]))


@family
def point_ties(rng, dim):
    """Each coordinate of the crossing is halfway between two doubles."""
    twice = [2 * rng.randint(2**52 + 2**50, 2**53 - 2**50) + 1 for _ in range(dim)]
    points = []
    for _ in range(2):
        size = 2 ** rng.choice([2, 20, 44])
        step = [rng.randrange(1 - size, size, 2) for _ in range(dim)]
        for k in -rng.randrange(1, 12, 2), rng.randrange(1, 12, 2):
            points.append([(x + k * dx) // 2 for x, dx in zip(twice, step, strict=True)])
    return _scaled(points, rng.choice([0, -52, -52, -1074, 970]))


@family
def parameter_ties(rng, dim):
    """t, or a distance along x, is halfway between two doubles, or a hair away from that."""
    x = rng.randrange(1, 2**53, 2) * 2.0**-53
    hair = rng.choice([0, 0, 2.0**-60, -(2.0**-110), 2.0**-300, -TINIEST])
    end = rng.choice([1, 1, -1, -3])
    rest = [0.0] * (dim - 2)
    return [-1, 0, *rest], [end, 0, *rest], [x, hair, *rest], [rng.choice([x, 0.75]), 1, *rest]


@family
def near_ties(rng, dim):
    """The crossing's y misses a tie by less than double-double arithmetic can see."""
    y = rng.randrange(2**52, 2**53 - 2**40) * 2.0**-52
    rise = rng.randrange(1, 2 ** rng.choice([2, 39]), 2) * 2.0**-52
    hair = rng.choice([-1, 1]) * 2.0 ** -rng.choice([20, 50, 60, 100, 500, 1074])
    rest = [rng.uniform(-1, 1)] * (dim - 2)
    return [-1, y, *rest], [1, y + rise, *rest], [hair, y, *rest], [hair, 3, *rest]
