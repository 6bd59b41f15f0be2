"""Wrong answers and misrounded points on hard input, judged by exact fractions."""

from collections.abc import Callable
from functools import partial

import numpy as np

from segfast import batch

from .. import data, formula
from ..checks import oracle
from ..data import Arrays
from ..harness import Group, Missing, Result, Row, Run, Tally, reporting_missing_peers

PAIRS = 20_000
Answers = tuple[np.ndarray, np.ndarray]  # whether each pair meets, and where


def tenths(rng: np.random.Generator, n: int) -> Arrays:
    return tuple(points / 10 for points in data.grid(rng, n))


def nearly_parallel(rng: np.random.Generator, n: int) -> Arrays:
    a, b, shift_c, shift_d = data.uniform(rng, n)
    return a, b, a + shift_c * 1e-13, b + shift_d * 1e-13


def small(rng: np.random.Generator, n: int) -> Arrays:
    return tuple(points * 1e-8 for points in data.uniform(rng, n))


def far(rng: np.random.Generator, n: int) -> Arrays:
    return tuple(points + 1e9 for points in tenths(rng, n))


def by_segfast(pairs: Arrays) -> Answers:
    return batch.intersects(*pairs), batch.intersection_point(*pairs)


def by_formula(pairs: Arrays) -> Answers:
    meets, x, y = formula.crossing(*np.hstack(pairs).T)
    return meets, np.column_stack([x, y])


def by_ezdxf(pairs: Arrays) -> Answers:
    from ezdxf.math import Vec2, intersection_line_line_2d

    found = [
        intersection_line_line_2d((Vec2(a), Vec2(b)), (Vec2(c), Vec2(d)), virtual=False)
        for a, b, c, d in np.stack(pairs, axis=1).tolist()
    ]
    points = [(np.nan, np.nan) if point is None else (point.x, point.y) for point in found]
    return np.array([point is not None for point in found]), np.array(points)


def by_shapely(pairs: Arrays) -> Answers:
    import shapely

    first, second = data.linestrings(*pairs[:2]), data.linestrings(*pairs[2:])
    shared = shapely.intersection(first, second)
    points = np.column_stack([shapely.get_x(shared), shapely.get_y(shared)])
    return shapely.intersects(first, second), points


def count_errors(family: Callable[[np.random.Generator, int], Arrays], run: Run) -> Result:
    pairs = family(run.rng(), run.size(PAIRS))
    # The peers do not claim to handle a segment that is a point.
    proper = (pairs[0] != pairs[1]).any(axis=1) & (pairs[2] != pairs[3]).any(axis=1)
    pairs = tuple(points[proper] for points in pairs)
    truth = [oracle.intersection(*pair) for pair in np.stack(pairs, axis=1).tolist()]
    kinds = np.array([kind for kind, *_ in truth])
    points = np.array([point or (np.nan, np.nan) for _, point, *_ in truth])
    meets, one_point = kinds > 0, np.isin(kinds, [oracle.CROSS, oracle.TOUCH])

    def errors(contender: Callable[[Arrays], Answers]) -> str:
        try:
            with reporting_missing_peers(), np.errstate(all="ignore"):
                said, found = contender(pairs)
        except Missing as reason:
            return str(reason)
        misrounded = one_point & said & (found != points).any(axis=1)
        return f"{np.sum(said != meets):,} / {np.sum(misrounded):,}"

    cells = [errors(each) for each in (by_segfast, by_formula, by_ezdxf, by_shapely)]
    return Tally([f"{len(meets):,} / {one_point.sum():,}", *cells], correct=cells[0] == "0 / 0")


GROUP = Group(
    "Accuracy",
    "Each cell gives wrong answers to whether two segments meet / misrounded points, judged by"
    " `fractions.Fraction`. A point counts if the pair shares just one, the library says that they"
    " meet, and it returns anything but the nearest doubles; most such points are off by only a"
    " few ulps. ezdxf has its default tolerance. The target is 0 / 0.",
    [
        Row(name, partial(count_errors, family), timed=False)
        for name, family in [
            ("uniform in a square", data.uniform),
            ("multiples of 0.1", tenths),
            ("an end within 3 ulps of the other", data.near),
            ("nearly parallel", nearly_parallel),
            ("about 1e-6 long", small),
            ("multiples of 0.1 around 1e9", far),
        ]
    ],
    columns=("Pairs / points", "segfast", "Inexact formula", "ezdxf", "Shapely"),
)
