"""Every query of a SegmentIndex equals brute force, on every SIMD level and with any workers."""

import functools
import pickle
import random

import numpy as np
import pytest

from segfast import SegmentIndex

from support import scenes
from support.brute import Brute
from support.checks import arrays, assert_same, take
from support.families import nudge
from support.questions import questions, stacked, verify, verify_pairs
from support.simd import other_levels

each_scene = pytest.mark.parametrize("name", scenes.NAMES)


@functools.cache
def query_job(name):
    return questions(scenes.scene(name, 400), 24, seed=name)


@functools.cache
def pair_jobs(name):
    walls = scenes.scene(name, 240, seed=1)
    one, other = walls[::3], walls[1::2]  # They have some walls in common.
    return (walls, None, Brute(walls).pairs()), (one, other, Brute(one).pairs(Brute(other)))


@each_scene
def test_queries(name):
    verify(*query_job(name))


@each_scene
def test_pairs(name):
    for job in pair_jobs(name):
        verify_pairs(*job)


@pytest.mark.parametrize("name", ["nested", "highways", "tiles tenths", "strays"])
def test_queries_in_a_large_scene(name):
    verify(*questions(scenes.scene(name, 5000), 12))


@pytest.mark.parametrize("name", ["nested", "powers", "stretched"])
def test_a_hopeless_search_of_nested_grids_ends(name):
    index = SegmentIndex(scenes.scene(name, 5000))
    assert not index.nearest_many(index.segments[::50, 0], mask=2).hit.any()


def test_scenes_of_a_few_walls():
    for seed in range(60):
        verify(*questions(scenes.scene("lattice", 1 + seed % 4, seed), 5, seed))


REPLAY = """
import pathlib, pickle, sys
import segfast
from support import questions
for queries, pairs in pickle.loads(pathlib.Path(sys.argv[1]).read_bytes()):
    questions.verify(*queries)
    for job in pairs:
        questions.verify_pairs(*job)
print(segfast.build_info()["simd"])
"""


@other_levels
def test_other_simd_levels(level, run_python, tmp_path):
    path = tmp_path / "answers.pickle"
    path.write_bytes(pickle.dumps([(query_job(name), pair_jobs(name)) for name in scenes.NAMES]))
    assert run_python("-c", REPLAY, path, SEGFAST_SIMD=level).strip() == level


@pytest.mark.parametrize("name", ["town", "lattice", "nested"])
def test_long_batches_and_workers_give_the_same_bits(name):
    """A long batch may be shared out or reordered inside."""
    walls, layers, groups = query_job(name)
    index = SegmentIndex(walls, layers=layers)
    for (query, *_), group in groups.items():
        if many := getattr(index, f"{query}_many", None):
            arguments, options = stacked(group)
            quick = np.flatnonzero(np.abs(arguments[0]).max(axis=1) < 1e12)
            picks = np.random.default_rng(0).choice(quick, 20_001)
            expected = take(arrays(many(*arguments, **options)), picks)
            options = {key: value[picks] for key, value in options.items()}
            for workers in 1, 3:
                result = many(*take(arguments, picks), **options, workers=workers)
                assert_same(arrays(result), expected)


def test_pairs_with_workers():
    for job in pair_jobs("lattice"):
        verify_pairs(*job, workers=-1)
    index = SegmentIndex(scenes.scene("lattice", 20_000))
    for other in None, SegmentIndex(scenes.scene("town", 9000)):
        expected = arrays(index.pairs(other))
        assert len(expected[0]) > 5000
        for workers in 2, 7:
            assert_same(arrays(index.pairs(other, workers=workers)), expected)


ROOMS = {
    "cave": scenes.scene("cave", 100),
    "box": scenes.loop([(-8, -8), (0, -8), (8, -8), (8, 0), (8, 8), (-8, 8)]),
    "spikes": scenes.loop(scenes.circle(40, [1, 4000] * 20)),
}


@pytest.mark.parametrize("room", ROOMS)
@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 0), (0.1, 0.7), (1, 1e9), (64, 1e15), (1e-318, 0), (2e304, 0)]
)
def test_no_ray_escapes_a_closed_room(room, scale, offset):
    walls = ROOMS[room] * scale + offset
    index, rng = SegmentIndex(walls), random.Random(0)
    inside = [[offset + scale * rng.uniform(-0.5, 0.5) for _ in "xy"] for _ in range(3)]
    origins = np.array([[offset, offset], *inside])[:, None]

    def aside(vectors):
        """Each vector, and its eight neighbours an ulp away."""
        steps = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        return np.array([np.vectorize(nudge)(vectors, step) for step in steps])

    joints, along = walls[:, 0], walls[:, 1] - walls[:, 0]
    for directions in aside(joints - origins), aside(joints)[:, None] - origins:
        assert index.raycast_many(origins, directions).hit.all()
    assert index.raycast_many(origins, np.concatenate([along, -along])).hit.all()
    assert not index.line_of_sight_many(origins, aside(joints + (joints - offset))[:, None]).any()
    assert (index.raycast_many(joints, aside(along)).t == 0).all()
