"""The survey of contacts and the graph's proof of noding, against brute force."""

from itertools import combinations

import numpy as np
import pytest

from segfast import Contact, batch
from segfast._planar.graph import Graph, number_ends
from segfast._planar.pieces import distinct_walls
from segfast._planar.survey import survey

from support import mending
from support.host import counted_work
from support.refusals import refuses
from support.rooms import turned

PLACES = {
    "whole": lambda walls: walls,
    "tenths": lambda walls: walls / 10,
    "turned": lambda walls: turned(walls, 17),
    "upright but for rounding": lambda walls: turned(walls, 90),
    "far": lambda walls: turned(walls, 17) + 1e9,
    "a few ulps wide": lambda walls: walls * 2.0**-51 + 1,
}
EXTREMES = {"subnormal": lambda walls: walls * 5e-324, "huge": lambda walls: (walls - 2) * 8e307}


def sticks(rng, count, side):
    starts = rng.integers(0, side, (count, 1, 2))
    return np.clip(starts + rng.integers(-3, 4, (count, 2, 2)), 0, side).astype(float)


def pairs_of(walls):
    return np.array([*combinations(range(len(walls)), 2)], int).reshape(-1, 2)


def contacts(walls):
    """The pairs that meet, and not only at an end of both."""
    pairs = pairs_of(walls)
    ab, cd = walls[pairs[:, 0]], walls[pairs[:, 1]]
    kind = batch.intersection(ab[:, 0], ab[:, 1], cd[:, 0], cd[:, 1]).kind
    share_an_end = (ab[:, :, None] == cd[:, None]).all(axis=3).any(axis=(1, 2))
    return pairs[(kind > 0) & ~(share_an_end & (kind == Contact.TOUCH))].tolist()


def has_end_within(walls, pairs, distance):
    """Whether either wall of each pair has an end that near to the other."""
    ends, (a, b) = walls[pairs], walls[pairs[:, ::-1], None].transpose(3, 0, 1, 2, 4)
    return batch.on_segment(ends, a, b, tol=distance) & (ends != a).any(-1) & (ends != b).any(-1)


def in_order(pairs):
    return sorted(np.sort(pairs).tolist())


@pytest.mark.parametrize("name", PLACES)
@pytest.mark.parametrize("side", [6, 40])
def test_the_survey_lists_each_contact_once_and_every_near_miss(name, side):
    walls = distinct_walls(PLACES[name](sticks(np.random.default_rng(side), 200, side))).segments
    pairs = pairs_of(walls)
    for reach in abs(walls).max() * np.array([2.0**-46, 2.0**-41]):
        crossings, others, misses = survey(walls, reach, 10**6)
        assert in_order(np.concatenate([crossings, others])) == contacts(walls) != []
        assert not has_end_within(walls, crossings, reach).any()
        is_missed = has_end_within(walls, pairs, reach) & ~has_end_within(walls, pairs, 0)
        expected = pairs[is_missed.any(axis=(1, 2))].tolist()
        assert {*map(tuple, expected)} <= {*map(tuple, in_order(misses))}
        assert name != "whole" or len(misses) == 0 < len(crossings)


def test_a_piece_within_its_own_reach_is_a_near_miss():
    walls = np.array([[(0, 0), (1, 1)], [(0, 1), (1e-15, 1)]])
    assert survey(walls, 2.0**-41, 0)[2].tolist() == [[1, 1]]


def test_the_survey_gives_up_early_on_what_boxes_cannot_part():
    walls, found = mending.slanted(20_000).astype(float), []
    work = counted_work(lambda: found.append(survey(walls, 1e-6, 10**9)))
    assert found == [None] and work < len(walls) ** 2 / 20


def test_the_survey_stops_at_its_limit():
    bars = np.arange(3000.0)[:, None, None] * (0, 1) + [(-1, 0), (3000, 0)]

    def refused():
        with refuses(ValueError, "max_pairs"):
            survey(np.concatenate([bars, bars[..., ::-1]]), 1e-9, 1000)

    assert counted_work(refused) < len(bars) ** 2 / 4


@pytest.mark.parametrize("name", PLACES | EXTREMES)
def test_the_graph_knows_whether_its_pieces_are_noded(name):
    """Each wall is kept if the others are still noded with it, so most faults are the only one."""
    rng, outcomes = np.random.default_rng(0), []
    for _ in range(12):
        kept = np.empty((0, 2, 2))
        for wall in (PLACES | EXTREMES)[name](sticks(rng, 30, 4)):
            walls = np.concatenate([kept, [wall]])
            outcomes.append(Graph(walls).is_noded)
            assert outcomes[-1] == ((wall[0] != wall[1]).any() and not contacts(walls)), walls
            kept = walls if outcomes[-1] else kept
    assert 50 < sum(outcomes) < 300


def test_a_graph_that_is_not_noded_gives_no_answers():
    graph = Graph(np.array([[(0.0, 0), (2, 2)], [(0, 2), (2, 0)]]))
    for ask in graph.rings, graph.areas, lambda: graph.windings(np.ones(2, np.intc)):
        with pytest.raises(RuntimeError):
            ask()


@pytest.mark.parametrize("name", PLACES | EXTREMES)
@pytest.mark.parametrize("stray", [0, -1e9, 1e300])
def test_vertices_are_numbered_by_x_and_then_by_y(name, stray):
    walls = (PLACES | EXTREMES)[name](sticks(np.random.default_rng(1), 700, 4))
    walls[0, 0] = stray
    _, firsts, vertex = np.unique(walls.reshape(-1, 2) + 0.0, True, True, axis=0)
    assert [x.tolist() for x in number_ends(walls)] == [firsts.tolist(), vertex.ravel().tolist()]


@pytest.mark.parametrize("row", [0, 1, -1])
def test_strays_do_not_defeat_the_survey(row):
    walls = distinct_walls(sticks(np.random.default_rng(2), 5000, 200)).segments
    strays = [[(1e7, 1e7), (2e7, 3e7)], [(2e7, 1e7), (1e7, 3e7)]]
    near, wide = (survey(w, 2.0**-20, 10**6) for w in (walls, np.insert(walls, row, strays, 0)))
    assert [len(pairs) for pairs in wide] == [len(near[0]) + 1, len(near[1]), 0]
