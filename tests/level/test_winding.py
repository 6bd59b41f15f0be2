"""The noder's signed labels, the graph's winding numbers and the fill rules, by brute force."""

from fractions import Fraction

import numpy as np
import pytest

from segfast._planar.graph import Graph
from segfast._planar.noding import node
from segfast._planar.overlay import depths, union
from segfast._planar.pieces import EVEN_ODD, NONZERO, labelled

from support import scenes

LIMIT = 10**7
INSIDE = {EVEN_ODD: lambda winding: winding % 2 == 1, NONZERO: lambda winding: winding != 0}


def tangles(seed):
    """On so small a grid, rings cross, overlap and retrace themselves and each other."""
    rng = np.random.default_rng(seed)
    rings = rng.integers(0, 4, (rng.integers(1, 4), 6, 2)).astype(float)
    return [np.tile(ring, (rng.integers(1, 3), 1)) for ring in rings]


def winding_number(edges, point):
    """The edges that a ray towards +x crosses upwards, less those that it crosses downwards."""
    x, y = map(Fraction, point)
    total = 0
    for ax, ay, bx, by in (map(Fraction, edge) for edge in edges.reshape(-1, 4).tolist()):
        if (ay <= y) != (by <= y) and ax + (y - ay) * (bx - ax) / (by - ay) > x:
            total += 1 if by > ay else -1
    return total


def beside(piece):
    """A point on its left and one on its right: nearer than any other piece, clear of rounding."""
    a, b = piece
    middle, normal = a + (b - a) * 0.4142, (b - a)[::-1] * (-1, 1) / abs(b - a).max()
    return middle + 1e-9 * normal, middle - 1e-9 * normal


def noded(rings, rule):
    edges = np.concatenate([scenes.loop(ring) for ring in rings])
    polygon = np.repeat(np.arange(len(rings)), [len(ring) for ring in rings])
    pieces = node(labelled(edges, np.arange(len(edges)), edges, polygon, rule).moved(edges), LIMIT)
    return pieces, Graph(pieces.segments)


def is_long(piece):
    """Three edges through one point can leave pieces that are only an ulp long."""
    return abs(piece[1] - piece[0]).max() > 1e-6


@pytest.mark.parametrize("seed", range(30))
def test_the_signed_winding_on_both_sides_of_each_piece(seed):
    for ring in tangles(seed):
        pieces, graph = noded([ring], NONZERO)
        count = pieces.labels["count"]
        found = graph.windings(count)
        assert (found[:, 0] - found[:, 1]).tolist() == count.tolist() and count.all()
        for piece, sides in zip(pieces.segments, found.tolist(), strict=True):
            expected = [winding_number(scenes.loop(ring), p) for p in beside(piece)]
            assert sides == expected or not is_long(piece)


@pytest.mark.parametrize("rule", INSIDE)
@pytest.mark.parametrize("seed", range(15))
def test_the_depth_counts_the_polygons_that_fill_a_face(rule, seed):
    rings = tangles(seed)
    pieces, graph = noded(rings, rule)
    for piece, found in zip(pieces.segments, depths(pieces, graph).tolist(), strict=True):
        windings = [[winding_number(scenes.loop(r), p) for r in rings] for p in beside(piece)]
        assert found == [sum(map(INSIDE[rule], side)) for side in windings] or not is_long(piece)


@pytest.mark.parametrize("rule", INSIDE)
@pytest.mark.parametrize(("count", "spread"), [(3, 1), (60, 0.2)], ids=["few", "heap"])
def test_a_union_winds_once_round_what_any_polygon_fills(rule, count, spread):
    """Pentagrams, of either hand, whose middles only the nonzero rule fills."""
    rng = np.random.default_rng(count)
    star = scenes.circle(5)[[0, 2, 4, 1, 3]]
    rings = star * rng.choice([-1, 1], (count, 1, 2)) + rng.normal(0, spread, (count, 1, 2))
    rings[0] += 9  # so that one middle is bare
    starts = np.arange(count + 1)
    boundary, _ = union(rings.reshape(-1, 2), 5 * starts, starts, rule, LIMIT)
    for p in [rings[0].mean(axis=0), *rng.uniform(-1.6, 1.6, (20, 2))]:
        is_filled = any(INSIDE[rule](winding_number(scenes.loop(ring), p)) for ring in rings)
        assert winding_number(boundary, p) == is_filled
