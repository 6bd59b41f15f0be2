"""Rows of arguments for each geometry function, with the oracle's answers.

A row holds every argument that varies in a batch: the points, then any of tol, radius and max_t.
Those numbers are put on a boundary of the decision, or one ulp to either side of it.
"""

import contextlib
import functools
import itertools
import math
import random
from typing import NamedTuple

from support import oracle
from support.families import FAMILIES, MAX, finite, nudge, quads

# The arguments that make a row, and the dimensions allowed.
FUNCTIONS = {
    "orient": ("a b c", [2]),
    "classify_point": ("p a b tol", [2, 3]),
    "on_segment": ("p a b tol", [2, 3]),
    "factors": ("a b c d", [2]),
    "intersects": ("a b c d", [2]),
    "intersection_point": ("a b c d", [2]),
    "intersection": ("a b c d", [2]),
    "closest_point": ("p a b", [2, 3]),
    "closest_approach": ("a b c d", [2, 3]),
    "raycast_box": ("origin direction lo hi max_t", [2, 3]),
    "raycast_sphere": ("origin direction center radius max_t", [2, 3]),
    "raycast_plane": ("origin direction point normal max_t", [3]),
    "raycast_triangle": ("origin direction a b c max_t", [3]),
    "raycast_capsule": ("origin direction a b radius max_t", [2, 3]),
}
NUMBERS = {"tol", "radius", "max_t"}
DEFAULTS = {"tol": 0.0, "max_t": math.inf} | dict.fromkeys(["kind", "first", "second"], "segment")
DEFAULTS["through"] = False
THROUGH = (("through", True),)
WIDE_CASTS = ["raycast_triangle", "raycast_capsule"]  # a row needs more than four points
KINDS = list(oracle.RANGES)
INTERSECTIONS = ["intersects", "intersection_point", "intersection"]


class Variant(NamedTuple):
    """A function, a dimension, and the keywords that hold for a whole batch."""

    name: str
    dim: int
    options: tuple = ()

    def __str__(self):
        options = (key if value is True else str(value) for key, value in self.options)
        return "-".join([self.name, f"{self.dim}d", *options])

    @property
    def through(self):
        return self.options == THROUGH

    @property
    def arguments(self):
        fixed = dict(self.options)
        return [name for name in FUNCTIONS[self.name][0].split() if name not in fixed]

    def call(self, module, row, **extra):
        """Call this function of `module`. An option at its default is left out, to test that."""
        named = dict(zip(self.arguments, row, strict=True))
        extra |= {key: named.pop(key) for key in ("tol", "max_t") if key in named}
        extra |= {key: value for key, value in self.options if value != DEFAULTS[key]}
        return getattr(module, self.name)(*named.values(), **extra)


def _option_sets(name):
    last = FUNCTIONS[name][0].split()[-1]
    if last in DEFAULTS:
        return [(), ((last, DEFAULTS[last]),)] + [THROUGH] * name.startswith("raycast")
    if name == "closest_point":
        return [(("kind", kind),) for kind in KINDS]
    if name in [*INTERSECTIONS, "closest_approach"]:
        return [(("first", one), ("second", two)) for one in KINDS for two in KINDS]
    return [()]


PLAIN = [Variant(name, dim) for name, (_, dims) in FUNCTIONS.items() for dim in dims]
VARIANTS = [v._replace(options=options) for v in PLAIN for options in _option_sets(v.name)]


def _around(rng, values):
    return min(abs(nudge(rng.choice(values), rng.randint(-1, 1))), MAX)


def _reach(rng, p, a, b):
    """About the distance from p to a, to b, to their segment or to their line."""
    shapes = [(a, a), (b, b), (a, b), (a, b, "line" if a != b else "segment")]
    return _around(rng, [oracle.closest_point(p, *rng.choice(shapes))[2]])


def _cast(rng, name, a, b, c, d):
    """A ray from a towards b, and a target whose boundary passes through or near c."""
    direction = finite(y - x for x, y in zip(a, b, strict=True)) if rng.random() < 0.8 else b
    if name == "raycast_box":
        return a, direction, tuple(map(min, c, d)), tuple(map(max, c, d))
    if name == "raycast_sphere":
        radius = _reach(rng, c, a, b) if rng.random() < 0.7 else rng.choice([0.0, abs(d[0])])
        return a, direction, c, radius
    x, y, z = direction
    return a, direction, c, rng.choice([d, d, (-y, x, 0.0), (0.0, nudge(z, 1), -y)])


def _step(a, b):
    return finite(y - x for x, y in zip(a, b, strict=True))


def _mix(rng, a, b):
    """A point of the line ab, but for rounding: an end, between them or beyond."""
    t = rng.choice([0, 1, 0.5, 0.5, 0.25, -1, 2, rng.random()])
    return finite(x + t * dx for x, dx in zip(a, _step(a, b), strict=True))


def _at_triangle(rng, a, b, c, d):
    """An origin, a target and a triangle: at corners and edges, in the plane, and without area."""
    corners = rng.choice([[b, c, d]] * 4 + [[c, c, d], [c, c, c], [c, d, _mix(rng, c, d)]])
    p, q, r = rng.sample(corners, 3)
    origin = rng.choice([a, a, a, _mix(rng, p, r), _mix(rng, _mix(rng, q, r), p)])
    target = rng.choice([b, _mix(rng, p, q), _mix(rng, _mix(rng, p, q), r)])
    if rng.random() < 0.2:
        target = finite(nudge(x, rng.randint(-1, 1)) for x in target)
    points = [origin, target, *rng.sample(corners, 3)]
    if rng.random() < 0.25:  # exactly in one plane, level or slanted
        axis, slanted = rng.randrange(3), rng.random() < 0.5
        points = [(*p[:axis], p[axis - 1] if slanted else a[axis], *p[axis + 1 :]) for p in points]
    return points


def _at_capsule(rng, a, b, c, d):
    """An origin, a target and a capsule that about touches the ray, or holds its origin."""
    d = c if rng.random() < 0.1 else d
    alongside = finite(x + dx for x, dx in zip(a, _step(c, d), strict=True))
    origin = rng.choice([a, a, a, a, _mix(rng, c, d)])
    target = rng.choice([b, b, _mix(rng, c, d), alongside])
    touch = rng.choice([(c, d), (c, d), (c, c), (d, d)])
    tangent = oracle.closest_approach(origin, target, *touch, "ray")[4]
    start = oracle.closest_point(origin, c, d)[2]
    radius = _around(rng, [tangent, tangent, start, start / 2, tangent / 2 + start / 2])
    return origin, target, c, d, rng.choice([radius] * 5 + [0.0])


def _any_cast(rng, variant, a, b, c, d):
    if variant.name not in WIDE_CASTS:
        origin, direction, *rest = _cast(rng, variant.name, a, b, c, d)
        return origin, b if variant.through else direction, *rest
    aim = _at_triangle if variant.name == "raycast_triangle" else _at_capsule
    origin, target, *rest = aim(rng, a, b, c, d)
    return origin, target if variant.through else _step(origin, target), *rest


def _row(rng, variant, a, b, c, d):
    name, arguments = variant.name, variant.arguments
    if name.startswith("raycast"):
        row = _any_cast(rng, variant, a, b, c, d)
        if "max_t" not in arguments:
            return row
        hit = getattr(oracle, name)(*row, through=variant.through) or [1.0]
        hit = hit[:1] if name == "raycast_triangle" else hit
        limit = _around(rng, [t for t in hit if isinstance(t, float)])
        return *row, rng.choice([limit, limit, limit, 0.0, 1.0, math.inf])
    if "tol" in arguments:
        return c, a, b, _reach(rng, c, a, b)
    if "p" in arguments:
        return c, a, b
    return (a, b, c, d)[: len(arguments)]


def family_rows(variant, family, count, seed=0):
    """Rows from one family. A few may be invalid, for want of a direction."""
    rng = random.Random(seed)
    rows = []
    for quad in quads(family, count, variant.dim, f"{seed} {variant.options}"):
        with contextlib.suppress(ValueError):
            rows.append(_row(rng, variant, *quad))
    return rows


def _lattice(*axes):
    return list(itertools.product(*([float(x) for x in axis] for axis in axes)))


def grid_rows(variant):
    """Every row on a small grid. Where that is too many, a sample, or one argument stays put."""
    name, dim, arguments = variant.name, variant.dim, variant.arguments
    points = _lattice(*[(-1, 0, 1)] * 2) if dim == 2 else _lattice((-1, 0, 1), (0, 1), (0, 1))
    numbers = {"tol": [0.0, 1.0], "radius": [0.0, 1.0, 2.0], "max_t": [0.0, 1.0]}
    choices = [numbers.get(argument, points) for argument in arguments]
    if name in WIDE_CASTS or variant.through:
        rng = random.Random(0)
        rows = [tuple(map(rng.choice, choices)) for _ in range(1500)]
        if name == "raycast_box":
            return [(o, d, (*map(min, p, q),), (*map(max, p, q),), t) for o, d, p, q, t in rows]
        return rows
    if name == "closest_approach" and dim == 3:
        choices = [_lattice(*[(0, 1)] * 3)] * 4
    if name in ("closest_approach", "raycast_plane") or (name, dim) == ("raycast_box", 3):
        choices[0] = [(0.0,) * dim]
    rows = itertools.product(*choices)
    if name == "raycast_box":
        return [row for row in rows if tuple(map(min, row[2], row[3])) == row[2]]
    return list(rows)


def solve(variant, rows):
    """The valid rows, and the oracle's answer to each."""
    kept, answers = [], []
    for row in rows:
        with contextlib.suppress(ValueError):
            answers.append(variant.call(oracle, row))
            kept.append(row)
    return kept, answers


@functools.cache
def workload(variant, source):
    """The rows of `source`, "grid" or "families", and their answers, worked out once a run."""
    if variant.name in ("intersects", "intersection_point"):
        rows, answers = workload(variant._replace(name="intersection"), source)
        hits = variant.name == "intersects"
        return rows, [kind > 0 if hits else point for kind, point, *_ in answers]
    if source == "grid":
        return solve(variant, grid_rows(variant))
    count = {"closest_approach": 12, "closest_point": 40, "orient": 200}.get(variant.name, 50)
    if variant.name == "raycast_capsule" or variant.through:
        count = 30 if variant.name == "raycast_triangle" else 12
    return solve(variant, [row for name in FAMILIES for row in family_rows(variant, name, count)])


def sample_row(variant):
    """A valid row of small whole numbers, as floats. Every cast and intersection hits."""
    values = {"a": (0, 0, 0), "b": (4, 4, 4), "c": (0, 3, 1), "d": (3, 0, 2), "p": (1, 2, 1)}
    values |= {"origin": (0, 1, 0), "direction": (2, 1, 1), "lo": (1, 1, 0), "hi": (5, 6, 7)}
    values |= {"center": (4, 3, 1), "point": (3, 3, 3), "normal": (1, 2, 3)}
    values |= {"tol": 1, "radius": 2, "max_t": 9}
    if variant.name in WIDE_CASTS:
        values |= {"a": (4, 0, 0), "b": (4, 8, 0), "c": (4, 0, 8)}
    if variant.through:
        values["direction"] = 2, 2, 1
    return [
        float(values[name]) if name in NUMBERS else tuple(map(float, values[name][: variant.dim]))
        for name in variant.arguments
    ]


def replaced(variant, row, **changes):
    return [changes.get(name, value) for name, value in zip(variant.arguments, row, strict=True)]


def blamed_for_dimension(variant, name):
    """Where both dimensions are allowed the first point chooses, so the second is the odd one."""
    first, second = variant.arguments[:2]
    return second if name == first and len(FUNCTIONS[variant.name][1]) == 2 else name


def invalid_rows(variant):
    """Every way for a row's values to be a ValueError, as (the argument to blame, the row)."""
    row = sample_row(variant)
    named, options = dict(zip(variant.arguments, row, strict=True)), dict(variant.options)
    faults = []
    for name, value in named.items():
        if name in NUMBERS:
            bad = [math.nan, -1.0, -5e-324, -math.inf] + [math.inf] * (name != "max_t")
        else:
            places = itertools.product(range(variant.dim), [math.nan, math.inf, -math.inf])
            bad = [(*value[:axis], x, *value[axis + 1 :]) for axis, x in places]
        if name == "direction" and variant.through:
            bad += [named["origin"], tuple(x or -0.0 for x in named["origin"])]
        elif name in ("direction", "normal"):
            bad += [(0.0,) * variant.dim, (-0.0,) * variant.dim]
        if name == "lo":
            hi = named["hi"]
            bad += [(*value[:i], nudge(hi[i], 1), *value[i + 1 :]) for i in range(variant.dim)]
        faults += [(name, value) for value in bad]
    for option, start, end in ("kind", "a", "b"), ("first", "a", "b"), ("second", "c", "d"):
        if options.get(option, "segment") != "segment":
            faults.append((end, named[start]))
    return [(name, replaced(variant, row, **{name: value})) for name, value in faults]
