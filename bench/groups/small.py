"""Batches of the size that a game asks for in a frame, where the call is most of the cost."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

import segfast
from segfast import batch

from .. import data
from ..checks import check_batch
from ..data import Arrays
from ..harness import Group, Missing, Result, Row, Run, race_calls, require, same, within

CALLS = 500  # to a round, which then takes some milliseconds
Form = Callable[[np.ndarray], Sequence[Any]]


def few_pairs(run: Run) -> Result:
    pairs = data.uniform(run.rng(), 8)
    check_batch(run, "intersects", pairs, batch.intersects(*pairs))
    if not hasattr(np, "vecdot"):
        raise Missing("np.vecdot needs NumPy 2")
    return race_calls(run, (batch.intersects, pairs), (np.vecdot, pairs[:2]), number=CALLS)


def tuples(points: np.ndarray) -> list[tuple[float, float]]:
    return [(x, y) for x, y in points.tolist()]


def vectors(points: np.ndarray) -> list[Any]:
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would land in the table
    import pygame

    return [pygame.Vector2(point) for point in points.tolist()]


def questions(query: str, rng: np.random.Generator, walls: np.ndarray, n: int) -> Arrays:
    if query == "raycast":
        return data.rays_among(rng, walls, n)
    return tuple(data.points_among(rng, walls, n) for _ in range(1 if query == "nearest" else 2))


# Each spells out its call, since *arguments would slow the loop.
def loop_of_one(single: Callable, points: Sequence[Any]) -> list[Any]:
    return [single(point) for point in points]


def loop_of_two(single: Callable, firsts: Sequence[Any], seconds: Sequence[Any]) -> list[Any]:
    return [single(first, second) for first, second in zip(firsts, seconds)]  # noqa: B905


def check_against_singles(query: str, found: Any, singles: list[Any]) -> None:
    claim = "the batch has the answers of the single calls"
    if query == "line_of_sight":
        require(found == singles, claim)
        return
    require(found.index == [one.index if one else -1 for one in singles], claim)
    require(same(found.t, np.array([one.t if one else np.nan for one in singles])), claim)


def beside_a_loop(query: str, n: int, ours: Form, theirs: Form, run: Run) -> Result:
    walls = data.level(run)
    index, columns = segfast.SegmentIndex(walls), questions(query, run.rng(1), walls, n)
    many, many_arguments = getattr(index, f"{query}_many"), [*map(ours, columns)]
    loop = loop_of_one if len(columns) == 1 else loop_of_two
    loop_arguments = [getattr(index, query), *map(theirs, columns)]
    check_against_singles(query, many(*many_arguments), loop(*loop_arguments))
    return race_calls(run, (many, many_arguments), (loop, loop_arguments), number=CALLS * 32 // n)


GROUP = Group(
    "Small batches",
    "Times are for the whole call. The queries are uniform in the bounds of Freedoom's MAP12. The"
    " loop is a list comprehension over the same lists, or over tuples where the batch has arrays.",
    [
        Row("`batch.intersects`, 8 rows", few_pairs, "`np.vecdot`", within(3)),
        *(
            Row(
                f"`{query}_many`, {n} rows in {form}",
                partial(beside_a_loop, query, n, ours, theirs),
                f"a loop of `{query}`",
                within(1),
            )
            for n, form, ours, theirs in [
                (32, "arrays", np.ascontiguousarray, tuples),
                (200, "lists of tuples", tuples, tuples),
                (200, "lists of `pygame.Vector2`", vectors, vectors),
            ]
            for query in ("raycast", "line_of_sight", "nearest")
        ),
    ],
)
