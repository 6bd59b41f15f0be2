"""Questions about a scene with brute force's answers, and the check that an index gives them.

A question is (arguments, options, answer). All of it pickles, for the other SIMD levels.
"""

import random
from math import inf

import numpy as np

from segfast import SegmentIndex, batch

from support import scenes
from support.brute import ALL, Brute
from support.checks import arrays, assert_answers, plain, plain_rows
from support.families import MAX, nudge

LAYERS = 1, 1, 1, 2, 6, 2**31, ALL, 0
MASKS = ALL, ALL, 1, 2, 5, 2**31, 8


def _around(rng, limit):
    """A limit that just admits the answer, or just does not."""
    return max(nudge(min(limit, MAX), rng.randint(-1, 1)), 0.0)


def _draw(rng, brute):
    """(query, arguments, options) for each way to ask."""
    mask = {"mask": rng.choice(MASKS)}
    ray = scenes.ray(rng, brute.walls)
    yield "raycast", ray, {}
    hit = brute.raycast(*ray, **mask)
    t = hit[1] if hit else 1.0
    yield "raycast", ray, mask | {"max_t": rng.choice([inf, _around(rng, t), _around(rng, t)])}
    min_t = rng.choice([0.0, _around(rng, t), min(t * 1.5, MAX)])
    yield "raycast", ray, mask | {"min_t": min_t, "max_t": rng.choice([inf, inf, t * 3])}

    p = scenes.probe(rng, brute.walls)
    found = brute.nearest(p, **mask)
    limit = rng.choice([inf, _around(rng, found[3] if found else 1.0)])
    yield "nearest", (p,), rng.choice([{}, mask | {"max_distance": limit}])
    gaps = np.sort(batch.closest_point(p, brute.a, brute.b).distance)[:12].tolist()
    yield "within", (p, _around(rng, rng.choice(gaps or [1.0]))), rng.choice([{}, mask])

    ends = scenes.span(rng, brute.walls)
    box = tuple(map(min, *ends)), tuple(map(max, *ends))
    yield "line_of_sight", ends, {}
    yield "line_of_sight", ends[::-1], mask
    yield "query", ends, rng.choice([{}, mask])
    yield "query_box", box, rng.choice([{}, mask])
    if hit and inf not in map(abs, hit[3]):
        # The rounded point is on its wall, or a hair before or behind it.
        yield "line_of_sight", (ray[0], hit[3]), mask


def questions(walls, count, seed=0):
    """The walls, layers for them, and the questions, grouped by query and names of options."""
    rng = random.Random(seed)
    layers = rng.choices(LAYERS, k=len(walls))
    brute, groups = Brute(walls, layers), {}
    for _ in range(count):
        for query, arguments, options in _draw(rng, brute):
            answer = getattr(brute, query)(*arguments, **options)
            groups.setdefault((query, *options), []).append((arguments, options, answer))
    return walls, layers, groups


def stacked(group):
    """The arguments and options of the one _many call that asks a whole group."""
    arguments, options, _ = zip(*group, strict=True)
    named = {name: np.array([row[name] for row in options]) for name in options[0]}
    return [np.array(column) for column in zip(*arguments, strict=True)], named


def _many_rows(result):
    if isinstance(result, np.ndarray):
        return result.tolist()
    assert result.index.dtype == np.int64
    assert result.hit.tolist() == (result.index >= 0).tolist()
    missed = [array[~result.hit] for array in arrays(result)]
    assert (missed[0] == -1).all() and all(np.isnan(array).all() for array in missed[1:])
    return [row if row[0] >= 0 else None for row in plain_rows(result)]


def _allow_for_normal(got, want):
    """`want`, but with the normal of `got` if that is within the promised 4 ulps."""
    if got and want and np.abs(np.subtract(got[4], want[4])).max() <= 4 * 2.0**-52:
        return *want[:4], tuple(x + 0.0 for x in got[4])
    return want


def verify(walls, layers, groups):
    index = SegmentIndex(walls, layers=layers)
    for (query, *_), group in groups.items():
        rows, expected = [row[:2] for row in group], [row[2] for row in group]
        answers = [getattr(index, query)(*arguments, **options) for arguments, options in rows]
        if query == "within":
            assert_answers(query, rows, list(map(plain_rows, answers)), expected)
            continue
        if query.startswith("query"):
            assert all(answer.dtype == np.int64 for answer in answers)
            assert_answers(query, rows, [answer.tolist() for answer in answers], expected)
            continue
        answers = list(map(plain, answers))
        if query in ("raycast", "sweep"):
            expected = list(map(_allow_for_normal, answers, expected))
        assert_answers(query, rows, answers, expected)
        arguments, options = stacked(group)
        result = getattr(index, f"{query}_many")(*arguments, **options)
        assert_answers(f"{query}_many", rows, _many_rows(result), expected)


def verify_pairs(walls, others, expected, workers=1):
    # Layer 0 hides a wall from every query but this one.
    index = SegmentIndex(walls, layers=np.arange(len(walls)) % 3)
    other = None if others is None else SegmentIndex(others)
    for joints in True, False:
        found = index.pairs(other, joints=joints, workers=workers)
        assert [x.dtype for x in arrays(found)] == [np.int64, np.int64, np.int8, np.float64]
        want = [row[:4] for row in expected if joints or not row[4]]
        assert found.point.shape == (len(want), 2)
        assert_answers("pairs", [row[:2] for row in want], plain_rows(found), want)
