"""Hard questions for the 3D indexes with brute force's answers, and the check of an index."""

import collections
import functools
import random
from fractions import Fraction
from typing import NamedTuple

import numpy as np

import segfast

from support import oracle, solids
from support.brute import ALL
from support.brute_solids import BRUTES, normal_of, triangle_point
from support.checks import arrays, plain
from support.families import MAX, TINIEST, finite, nudge

# "BoxIndex2" is a BoxIndex without the last axis, and "EdgeIndex2" likewise.
KINDS = [*BRUTES, "BoxIndex2", "EdgeIndex2"]
FLAGS = "through", "cull_back", "rule"  # which hold for a whole batch
NORMAL_ERROR = 4 * 2.0**-52


class Question(NamedTuple):
    query: str
    points: tuple
    keywords: dict
    answer: object


def _about(rng, x):
    return min(abs(nudge(x, rng.randint(-1, 1))), MAX)


def _mean(*points):
    return finite(sum(x / len(points) for x in axis) for axis in zip(*points, strict=True))


def _pairs(rng, corners, others):
    """Two points at a time: free ones, vertices, and the middles of edges, faces and solids."""
    for free in others.tolist():
        quad = corners[rng.randrange(len(corners))].tolist()
        on_it = [_mean(*rng.sample(quad, rng.choice([1, 1, 2, 2, 3, 4]))) for _ in range(2)]
        a, b = rng.choice([tuple(free[0])] * 2 + on_it[:1]), rng.choice([tuple(free[1]), *on_it])
        if rng.random() < 0.2:
            b = finite(nudge(x, rng.randint(-1, 1)) for x in b)
        if rng.random() < 0.2:  # along an axis
            axis = rng.randrange(len(a))
            a = (*b[:axis], a[axis], *b[axis + 1 :])
        yield a, b


def questions_about(rng, kind, brute, a, b, radius, *, of_tetrahedra=True):
    mask = rng.choice([ALL, ALL, 1, 2**31])

    def ask(query, *points, **keywords):
        keywords["mask"] = mask
        return Question(query, points, keywords, getattr(brute, query)(*points, **keywords))

    if a != b:
        through = rng.random() < 0.5
        ray = a, b if through else finite(y - x for x, y in zip(a, b, strict=True))
        cast = {"through": through}
        if kind == "EdgeIndex":
            cast["radius"] = rng.choice([0.0, radius, radius / 3])
        yield (first := ask("raycast", *ray, **cast))
        t = first.answer[1] if first.answer else 1.0
        yield ask("raycast", *ray, **cast, max_t=_about(rng, t))
        yield ask("raycast", *ray, **cast, min_t=rng.choice([0.0, _about(rng, t)]))
        if kind == "MeshIndex":
            yield ask("raycast", *ray, **cast, cull_back=True)
    yield (first := ask("nearest", p := rng.choice([a, b])))
    yield ask("nearest", p, max_distance=_about(rng, first.answer[-1] if first.answer else 1.0))
    neighbour = rng.choice(np.argsort(brute.floors(p), kind="stable")[:6])
    yield ask("within", p, _about(rng, brute.measure(p, neighbour)[0]))
    if kind == "EdgeIndex" and of_tetrahedra and rng.random() < 0.7:  # its oracle is slow there
        return
    growth = {"radius": rng.choice([0.0, radius])} if kind == "EdgeIndex" else {}
    yield ask("query", a, b, **growth)
    yield ask("query", b, b, **growth)
    yield (sight := ask("line_of_sight", a, b))
    yield sight._replace(points=(b, a))
    yield ask("query_box", tuple(map(min, a, b)), tuple(map(max, a, b)))
    if kind == "MeshIndex" and of_tetrahedra:
        yield from (ask("contains", p, rule="even_odd") for p in (a, b))


@functools.cache
def job(kind, scene):
    """The arguments for `check`. The faces of a tetrahedron share layers, so it stays closed."""
    rng, (corners, others) = random.Random(f"{kind} {scene}"), solids.scene(scene)
    radius = float(np.sort(abs(corners[1:, 0] / 16 - corners[1:, 1] / 16).max(axis=1))[4])
    radii = [rng.choice([0.0, radius, radius / 7]) for _ in range(4 * len(corners))]
    arguments = solids.arguments(kind.rstrip("2"), *solids.tetrahedra(corners), radii)
    stride = 5 if kind == "EdgeIndex2" else 1  # it runs the same code as in 3D
    if kind.endswith("2"):
        kind, corners, others = kind[:-1], corners[..., :2], others[..., :2]
        arguments = {name: x[:, :2] if np.ndim(x) == 2 else x for name, x in arguments.items()}
    arguments["layers"] = np.repeat([rng.choice([1, 1, 2**31, 2**31 + 1, 0]) for _ in corners], 4)
    brute = BRUTES[kind](**arguments)
    pairs = list(_pairs(rng, corners, others))[::stride]
    return (
        kind,
        arguments,
        [q for a, b in pairs for q in questions_about(rng, kind, brute, a, b, radius)],
    )


def _is_some_valid_pair(u, v, point, corners):
    u, v, size = Fraction(u), Fraction(v), max(abs(x) for p in corners for x in p)
    error = oracle.sub(triangle_point(u, v, *corners), *oracle.exact(point))
    slack = Fraction(size, 2**49) + Fraction(TINIEST)
    return min(u, v) >= 0 and u + v <= 1 + 2.0**-52 and max(map(abs, error)) <= slack


def _allow_for_no_area(index, got, want):
    """`got`, but with the u and v of `want` if its own give the same point."""
    corners = oracle.exact(*index.vertices[index.triangles[want[0]]].tolist())
    if not any(normal_of(*corners)) and _is_some_valid_pair(*got[2:4], got[1], corners):
        return *got[:2], *want[2:4], got[4]
    return got


def _agrees(kind, index, question, got):
    want = question.answer
    if got and want and question.query == "raycast":
        close = np.allclose(got[-1], want[-1], rtol=0, atol=NORMAL_ERROR)
        return close and repr(got[:-1]) == repr(want[:-1])
    if got and want and (kind, question.query) == ("MeshIndex", "nearest"):
        got = _allow_for_no_area(index, got, want)
    if (kind, question.query) == ("MeshIndex", "within") and len(got) == len(want):
        got = [_allow_for_no_area(index, *rows) for rows in zip(got, want, strict=True)]
    return repr(got) == repr(want)


def single(index, query, points, keywords):
    answer = getattr(index, query)(*points, **keywords)
    if query == "within":
        return rows_of(answer)
    return answer.tolist() if isinstance(answer, np.ndarray) else plain(answer)


def rows_of(result):
    """The answers of a `_many` query as its single form gives them."""
    if isinstance(result, np.ndarray):
        return result.tolist()
    assert result.hit.tolist() == (result.index >= 0).tolist()
    assert (result.index[~result.hit] == -1).all()
    assert all(np.isnan(x[~result.hit]).all() for x in arrays(result)[1:])
    cells = [[tuple(x) if a.ndim > 1 else x for x in a.tolist()] for a in arrays(result)]
    return [row if row[0] >= 0 else None for row in zip(*cells, strict=True)]


def check(kind, arguments, questions):
    """Single queries give brute force's answers, and `_many` queries the same bits."""
    index, batches, wrong = getattr(segfast, kind)(**arguments), collections.defaultdict(list), []
    for question in questions:
        query, points, keywords, _ = question
        got = single(index, query, points, keywords)
        if not _agrees(kind, index, question, got):
            wrong.append(f"{question}\n  gave {got}")
        if not query.startswith(("query", "within")):
            form = tuple((key, value if key in FLAGS else None) for key, value in keywords.items())
            batches[query, form].append(question._replace(answer=got))
    assert not wrong, f"{len(wrong)} of {len(questions)} are wrong:\n" + "\n".join(wrong[:3])

    for (query, form), batch in batches.items():
        points = np.swapaxes([q.points for q in batch], 0, 1)
        keywords = {k: flag if k in FLAGS else [q.keywords[k] for q in batch] for k, flag in form}
        found = rows_of(getattr(index, f"{query}_many")(*points, **keywords))
        for question, got in zip(batch, found, strict=True):
            assert repr(got) == repr(question.answer), question
