"""The triangulation's work on awkward shapes, and what happens when it is stopped."""

import itertools

import numpy as np
import pytest

from segfast._core import probes
from segfast._planar.triangulation import constrained_delaunay

from support.host import counted_work, probing


def between_rows(n, height, bars=1):
    """Long constraints, between two rows of points whose Delaunay edges cross them all."""
    x, y = np.linspace(-1, 1, n // 2), np.linspace(-0.5, 0.5, bars + 2)[1:-1]
    ends = np.stack(np.broadcast_arrays([-n - 1.0, n + 1.0], y[:, None]), axis=-1).reshape(-1, 2)
    row = np.column_stack([n * x, 1 + n * height(x)])
    return np.concatenate([ends, row, row * (1, -1)]), np.arange(2 * bars).reshape(-1, 2)


def wheel(n):
    angles = np.arange(n) * (2 * np.pi / n)
    rim = np.column_stack([np.cos(angles), np.sin(angles)]) * (2 + np.arange(n)[:, None] % 3)
    return np.concatenate([rim, [(0, 0)]]), np.column_stack([np.full(n, n), np.arange(n)])


def past_a_column(n):
    """The cavity has two straight sides, so only one of its corners is ever an ear."""
    points, edges = between_rows(n // 2, np.zeros_like, bars=n // 4)
    return points, edges[len(edges) // 3][None]


SHAPES = {
    "straight rows": lambda n: between_rows(n, np.zeros_like),
    "bulging rows": lambda n: between_rows(n, lambda x: 0.1 * (1 - x * x)),
    "pinched rows": lambda n: between_rows(n, lambda x: 0.1 * x * x),
    "many bars": lambda n: between_rows(n // 2, np.zeros_like, bars=n // 4),
    "past a column": past_a_column,
    "a wheel": wheel,
}


@pytest.mark.parametrize("shape", SHAPES)
def test_ten_times_the_points_take_under_twenty_times_the_work(shape):
    small, large = (
        counted_work(lambda n=n: constrained_delaunay(*SHAPES[shape](n))) for n in (3000, 30_000)
    )
    assert large < 20 * small


def test_running_out_of_memory_leaks_nothing():
    scene = SHAPES["pinched rows"](200)
    for refused in itertools.count(1):
        try:
            with probing(refuse=refused):
                constrained_delaunay(*scene)
            break
        except MemoryError:
            assert probes.blocks() == 0
    assert probes.allocations() == refused - 1 > 8


@pytest.mark.parametrize("share", [0, 0.3, 0.6, 0.9])
def test_an_interruption_leaks_nothing(share):
    scene, looks = SHAPES["many bars"](3000), itertools.count()
    last = share * (counted_work(lambda: constrained_delaunay(*scene)) >> 16)

    def on_look():
        if next(looks) >= last:
            raise KeyboardInterrupt

    with probing(on_look=on_look, hurry=8), pytest.raises(KeyboardInterrupt):
        constrained_delaunay(*scene)
    assert probes.blocks() == 0
