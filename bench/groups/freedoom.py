"""The main jobs on real levels, whose totals are known."""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import numpy as np

import segfast
from segfast import Contact, batch

from .. import chase, checks, data, report, wad
from ..harness import Amount, Group, Missing, Result, Row, Run, Tally, best_of, require
from ..soak import PLACINGS

WALLS_IN_RELEASE = 159_390  # Freedoom 0.12.1, for which the totals below hold
REACH = 512.0
RADII = 16.0, 32.0  # the player's, and one that just fits the commonest corridor
BODIES = 16  # on the goal's floor, for each map and radius
Counts = dict[str, int]


class Stopwatch:
    """Adds up the time spent inside segfast, leaving out the counting and checking."""

    seconds = 0.0

    def __call__(self, function: Callable, *arguments: object) -> object:
        start = time.perf_counter()
        result = function(*arguments)
        self.seconds += time.perf_counter() - start
        return result


def kinds_of_contact(
    walls: np.ndarray, first: np.ndarray, second: np.ndarray, kind: np.ndarray
) -> Counts:
    share_an_end = (walls[first][:, :, None] == walls[second][:, None]).all(axis=3).any(axis=(1, 2))
    touches = kind == Contact.TOUCH
    return {
        "joint": int(np.sum(touches & share_an_end)),
        "t_junction": int(np.sum(touches & ~share_an_end)),
        "crossing": int(np.sum(kind == Contact.CROSS)),
        "overlap": int(np.sum(kind == Contact.OVERLAP)),
    }


def all_pairs(run: Run, timed: Stopwatch) -> Counts:
    walls = data.level(run)
    a, b = walls[:, 0].copy(), walls[:, 1].copy()
    first, second, tested = [], [], 0
    for i in range(len(walls) - 1):
        meets = timed(batch.intersects, a[i], b[i], a[i + 1 :], b[i + 1 :])
        tested += len(meets)
        second += (i + 1 + np.flatnonzero(meets)).tolist()
        first += [i] * (len(second) - len(first))
    kind = timed(batch.intersection, a[first], b[first], a[second], b[second]).kind
    return {"pairs": tested, **kinds_of_contact(walls, first, second, kind)}


def indexed_pairs(run: Run, timed: Stopwatch) -> Counts:
    counts: Counter[str] = Counter()
    for walls, _ in wad.all_maps(run.freedoom):
        pairs = timed(timed(segfast.SegmentIndex, walls).pairs)
        counts.update(kinds_of_contact(walls, pairs.first, pairs.second, pairs.kind))
    return counts


def findings(run: Run, timed: Stopwatch) -> Counts:
    from segfast import level

    reports = [timed(level.check, walls) for walls, _ in wad.all_maps(run.freedoom)]
    return Counter(str(finding.kind) for each in reports for finding in each)


def probes(run: Run, timed: Stopwatch) -> Counts:
    rng, counts = run.rng(), Counter()
    for _, walls in wad.all_maps(run.freedoom):
        index = segfast.SegmentIndex(walls)
        a, b = walls[rng.integers(len(walls), size=1 if run.quick else 5)].transpose(1, 0, 2)
        # On a vertex, in line with a wall, and anywhere near one.
        for origin in [*a, *(2 * b - a), *(a + rng.uniform(-64, 64, a.shape))]:
            polygon = timed(index.visibility, origin, REACH)
            points = origin + rng.uniform(-REACH, REACH, (10 if run.alone else run.size(1000), 2))
            seen = index.line_of_sight_many(origin, points)
            counts["disagreements"] += int(np.sum(checks.inside(polygon, points) != seen))
    return counts


def seconds_inside(count: Callable[[Run, Stopwatch], Counts], run: Run) -> float:
    timed = Stopwatch()
    count(run, timed)
    return timed.seconds


def compare(count: Callable[[Run, Stopwatch], Counts], expected: Counts, run: Run) -> Result:
    if sum(len(walls) for walls, _ in wad.all_maps(run.freedoom)) != WALLS_IN_RELEASE:
        raise Missing("the totals are known only for Freedoom 0.12.1")
    timed = Stopwatch()
    found = {name: n for name, n in count(run, timed).items() if n or name in expected}
    if run.alone:
        require(found == expected, f"{found} is {expected}")
        return best_of(run, partial(seconds_inside, count, run))
    cells = [
        ", ".join(f"{name}: {n:,}" for name, n in sorted(c.items())) for c in (found, expected)
    ]
    return Tally([*cells, report.amount(Amount(timed.seconds))], correct=found == expected)


def chases(placing: str, run: Run) -> Tally:
    rng, counts = run.rng(), Counter[str]()
    for _, walls in wad.all_maps(run.freedoom)[:: 34 if run.quick else 1]:
        for radius in RADII:
            counts.update(chase.chase(rng, PLACINGS[placing](walls), radius, run.size(BODIES)))
    faults = "no_path", "stranded", "blocked"
    found = ", ".join(f"{name}: {counts[name]:,}" for name in ("bodies", "legs", *faults))
    expected = ", ".join(f"{name}: 0" for name in faults)
    correct = counts["bodies"] > 0 and not any(counts[name] for name in faults)
    return Tally([found, expected, ""], correct)


FAULTS = {"crossing": 4, "overlap": 1}
GROUP = Group(
    "Freedoom",
    "MAP12 has 10,884 walls, and the 68 maps have 159,390. The time is of one run, inside segfast."
    " The probes light each map from 15 origins (on vertices, in line with walls, and near"
    " walls), and ask of 1,000 points each whether the polygon and `line_of_sight` agree. In a"
    " chase, bodies of radius 16 and 32 take `step` and `slide` in every frame. Each must arrive,"
    " and each leg of their paths and of points' paths must be clear, exactly.",
    [
        Row(name, partial(compare, count, expected))
        for name, count, expected in [
            ("every pair of MAP12 by `batch`", all_pairs, {"pairs": 59_225_286, "joint": 17_100}),
            ("`SegmentIndex.pairs`, 68 maps", indexed_pairs, {"joint": 244_834, **FAULTS}),
            ("`level.check`, 68 maps", findings, FAULTS),
            ("`visibility` probes, 68 maps", probes, {"disagreements": 0}),
        ]
    ]
    + [
        Row(f"chase, 68 maps, {placing}", partial(chases, placing), timed=False)
        for placing in ("as they are", "turned")
    ],
    columns=("Found", "Expected", "Time"),
)
