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
}
NUMBERS = {"tol", "radius", "max_t"}
DEFAULTS = {"tol": 0.0, "max_t": math.inf} | dict.fromkeys(["kind", "first", "second"], "segment")
KINDS = list(oracle.RANGES)
INTERSECTIONS = ["intersects", "intersection_point", "intersection"]


class Variant(NamedTuple):
    """A function, a dimension, and the keywords that hold for a whole batch."""

    name: str
    dim: int
    options: tuple = ()

    def __str__(self):
        return "-".join([self.name, f"{self.dim}d", *(str(value) for _, value in self.options)])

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
        return [(), ((last, DEFAULTS[last]),)]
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


def _row(rng, variant, a, b, c, d):
    name, arguments = variant.name, variant.arguments
    if name.startswith("raycast"):
        row = _cast(rng, name, a, b, c, d)
        if "max_t" not in arguments:
            return row
        hit = getattr(oracle, name)(*row) or [1.0]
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
    """Every row on a small grid. Where that is too many, one argument stays at the origin."""
    name, dim, arguments = variant.name, variant.dim, variant.arguments
    points = _lattice(*[(-1, 0, 1)] * 2) if dim == 2 else _lattice((-1, 0, 1), (0, 1), (0, 1))
    numbers = {"tol": [0.0, 1.0], "radius": [0.0, 1.0, 2.0], "max_t": [0.0, 1.0]}
    choices = [numbers.get(argument, points) for argument in arguments]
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
    return solve(variant, [row for name in FAMILIES for row in family_rows(variant, name, count)])


def sample_row(variant):
    """A valid row of small whole numbers, as floats. Every cast and intersection hits."""
    values = {"a": (0, 0, 0), "b": (4, 4, 4), "c": (0, 3, 1), "d": (3, 0, 2), "p": (1, 2, 1)}
    values |= {"origin": (0, 1, 0), "direction": (2, 1, 1), "lo": (1, 1, 0), "hi": (5, 6, 7)}
    values |= {"center": (4, 3, 1), "point": (3, 3, 3), "normal": (1, 2, 3)}
    values |= {"tol": 1, "radius": 2, "max_t": 9}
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
        if name in ("direction", "normal"):
            bad += [(0.0,) * variant.dim, (-0.0,) * variant.dim]
        if name == "lo":
            hi = named["hi"]
            bad += [(*value[:i], nudge(hi[i], 1), *value[i + 1 :]) for i in range(variant.dim)]
        faults += [(name, value) for value in bad]
    for option, start, end in ("kind", "a", "b"), ("first", "a", "b"), ("second", "c", "d"):
        if options.get(option, "segment") != "segment":
            faults.append((end, named[start]))
    return [(name, replaced(variant, row, **{name: value})) for name, value in faults]
