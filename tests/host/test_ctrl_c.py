"""A call looks for Ctrl-C after a bounded amount of work, stops at once, and leaves nothing behind.

The compiled loops tell `tick` of their work, and it looks when enough has been done. These tests
have it look 4096 times as often, so that small input stands for large. They measure the work
between two looks by what does not come from `tick`: the evaluations in exact arithmetic, and the
items that a scene is known to make a call go through.
"""

import signal
import threading
from functools import partial

import numpy as np
import pytest

import segfast
from segfast import MeshIndex, Navigator, Region, SegmentIndex, batch, camera, level, mesh
from segfast._core import probes
from segfast._query.walls import pairing

from support import overlaps, solids
from support.families import quads
from support.host import probing
from support.mesh_tools import cone
from support.navigation import DETOUR, lazy_navigator, orchard
from support.scenes import unit_ring
from support.ties import CORNERS, HUB, fan, pile, sheaf, spokes

HURRY = 12
AT_EVERY_TICK = 31
MOST_EVALUATIONS = 1024  # between hurried looks; 4096 times as many simple ones take about a second
N = 2000
TINY = 2.0**-1000  # products underflow at this scale, so that only big numbers can settle a tie
APOTHEM = TINY * np.cos(np.pi / N)  # how far each wall of a tiny ring is from its middle
RANDOM = np.random.default_rng(0).random((30 * N, 3))
POINTS = RANDOM[: 10 * N] - 0.5
ABOVE, BELOW = np.array([(1.7, 2.3, 9), (1.7, 2.3, -9)])
BESIDE = np.array([(4, 0.3, 9), (4, 0.3, -9)])
BEYOND_BOUNDS = BELOW * 1e60  # so far that every open edge is summed
UNDER, JUST_UNDER = CORNERS[0] - [(0, 0, 1), (0, 0, 1e-16)]
ZIGZAG, BY_THE_SHEAF = sheaf(N // 2).reshape(-1, 2) * TINY, (TINY * (0.5 - 1e-16), TINY / 2)
TINY_SOUP = (RANDOM[:180].reshape(-1, 3, 3) + np.eye(3)) * TINY
WHEEL = np.vstack([spokes(100), unit_ring(100)])


def rows_of(name, family, dim, count):
    columns = np.swapaxes(quads(family, 100, dim), 0, 1)
    return partial(getattr(batch, name), *np.tile(columns, (1, count // 100, 1)))


def on_tiny(walls, query, *arguments, **keywords):
    """The arguments are points and lengths, which shrink with the walls."""
    method = getattr(SegmentIndex(walls * TINY), query)
    return partial(method, *(np.multiply(x, TINY) for x in arguments), **keywords)


def on_a_pile(kind, query, *points):
    vertices, triangles = pile(N)
    method = getattr(solids.build(kind, vertices * TINY, triangles), query)
    keywords = {"through": True} if query == "raycast" else {}
    return partial(method, *(p * TINY for p in points), **keywords)


def normals_of(index):
    return index.with_layers(1).normals  # of a copy, since an index keeps them


def in_a_ring(count, query, *arguments, **keywords):
    return partial(getattr(SegmentIndex(unit_ring(count)), query), *arguments, **keywords)


def in_a_ball(query, *points):
    return partial(getattr(MeshIndex(*solids.ball(4)), query), *points)


def in_a_soup(query, points):
    return partial(getattr(MeshIndex(*solids.soup(RANDOM)), query), points)


def near_the_middle(walls, gap):
    """The search behind the level tools, which would also make it from every vertex."""
    return partial(pairing.near, SegmentIndex(walls)._scene, np.zeros((1, 2)), gap, len(walls))


def on_a_fan(tool, corners):
    vertices, triangles = fan(60)
    return partial(tool, vertices * TINY, triangles[:, :corners])


def tiny_triangles(count):
    return RANDOM[: 3 * count, :2].reshape(-1, 3, 2) * TINY


def tiny_region(count):
    return Region(tiny_triangles(count))


# Each function here prepares a call. These must make so many careful judgements, each of which
# may be dear.
TIES = {
    "raycast": (N, lambda: on_tiny(spokes(N), "raycast", -HUB, HUB)),
    "raycast_many": (N, lambda: on_tiny(spokes(N), "raycast_many", [-HUB], HUB)),
    "line_of_sight": (N, lambda: on_tiny(sheaf(N), "line_of_sight", (-1e-15, 0), (1 - 1e-15, 1))),
    "room to pass": (N // 2, lambda: in_a_ring(N, "line_of_sight", (0, 0), (0, 0), radius=0.999)),
    "nearest": (N - 1, lambda: on_tiny(unit_ring(N), "nearest", (0, 0))),
    "sweep": (N, lambda: on_tiny(sheaf(N), "sweep", (0, 1), (1, -1), 0.1)),
    "query, and its sort": (2 * N - 1, lambda: on_tiny(spokes(N), "query", -HUB, 2 * HUB)),
    "query_box": (N, lambda: on_tiny(spokes(N), "query_box", HUB, HUB)),
    "within, and its sort": (2 * N - 1, lambda: on_tiny(unit_ring(N), "within", (0, 0), 2)),
    "visibility": (N, lambda: on_tiny(spokes(N), "visibility", HUB, 2)),
    "pairs": (100 * 99 // 2, lambda: on_tiny(spokes(100), "pairs", joints=True)),
    "a ray at edges": (N, lambda: on_a_pile("EdgeIndex", "raycast", ABOVE, CORNERS[0])),
    "a ray at boxes": (N, lambda: on_a_pile("BoxIndex", "raycast", BELOW, CORNERS[0])),
    "the nearest triangle": (N - 1, lambda: on_a_pile("MeshIndex", "nearest", ABOVE)),
    "the nearest edge": (N - 1, lambda: on_a_pile("EdgeIndex", "nearest", ABOVE)),
    "a sweep in space": (N, lambda: on_a_pile("MeshIndex", "sweep", ABOVE, BELOW - ABOVE, 0.1)),
    "a body over triangles": (N, lambda: on_a_pile("MeshIndex", "slide", UNDER, UNDER, 9)),
    "a query in space": (N - 1, lambda: on_a_pile("MeshIndex", "query", ABOVE, BELOW)),
    "triangles within": (2 * N - 1, lambda: on_a_pile("MeshIndex", "within", ABOVE, 99)),
    "triangles in a box": (N, lambda: on_a_pile("MeshIndex", "query_box", BELOW, ABOVE)),
    "sight past edges": (N, lambda: on_a_pile("EdgeIndex", "line_of_sight", ABOVE, CORNERS[0])),
    "normals": (N, lambda: partial(normals_of, MeshIndex(pile(N)[0] * TINY, pile(N)[1]))),
    "contains, and its open edges": (4 * N, lambda: on_a_pile("MeshIndex", "contains", UNDER)),
    "pairs of triangles": (60 * 59 // 2, lambda: overlaps.indexed(TINY_SOUP).pairs),
    "a zigzag": (N, lambda: partial(batch.point_in_polygon, BY_THE_SHEAF, ZIGZAG)),
    "walls just within a gap": (N, lambda: near_the_middle(unit_ring(N) * TINY, APOTHEM)),
}

# These go through so many items, of which only so many may come between two hurried looks.
LOOPS = {
    "cheap rows": (50 * N, 1024, lambda: rows_of("intersects", "uniform", 2, 50 * N)),
    "exact rows": (N, 64, lambda: rows_of("intersects", "subnormal", 2, N)),
    "dear rows": (100, 4, lambda: rows_of("closest_approach", "extremes", 3, 100)),
    "building a grid": (30 * N, 150, lambda: partial(SegmentIndex, RANDOM[:, [0, 1, 0, 1]])),
    "building a tree": (10 * N, 128, lambda: partial(MeshIndex, *solids.soup(RANDOM))),
    "rays": (10 * N, 100, lambda: in_a_ring(100, "raycast_many", POINTS[:, :2], (1, 2))),
    "points": (10 * N, 32, lambda: in_a_ring(100, "nearest_many", POINTS[:, :2])),
    "sweeps": (N, 128, lambda: in_a_ring(100, "sweep_many", POINTS[:N, :2], (0.01, 0), 0.01)),
    "bounces": (N, 32, lambda: in_a_ring(100, "bounce", HUB, (1e9, 1), 0.1, max_bounces=N)),
    "rays in space": (10 * N, 64, lambda: in_a_ball("raycast_many", POINTS, (1, 2, 3))),
    "points in space": (N, 4, lambda: in_a_ball("nearest_many", POINTS[:N] * 1e-3)),
    "a ray at triangles": (N, 48, lambda: on_a_pile("MeshIndex", "raycast", ABOVE, CORNERS[0])),
    "sight in space": (N, 48, lambda: on_a_pile("MeshIndex", "line_of_sight", UNDER, JUST_UNDER)),
    "near misses": (N, 64, lambda: on_a_pile("MeshIndex", "query", *BESIDE)),
    "boxes in a box": (
        N,
        512,
        lambda: on_a_pile("BoxIndex", "query_box", *np.sort(CORNERS, 0)[::2]),
    ),
    "pairs of boxes": (200 * 199, 16, lambda: segfast.BoxIndex(*np.zeros((2, 200, 2))).pairs),
    "regrouping slivers": (
        N,
        4,
        lambda: partial(overlaps.indexed(overlaps.turned(overlaps.cone(N))).pairs, joints=False),
    ),
    "doubles": (200 * 200, 64, lambda: partial(mesh.check, np.zeros((200, 3)), [(0, 1)])),
    "open edges": (30 * N, 512, lambda: in_a_soup("contains", BEYOND_BOUNDS)),
    "bounds on open edges": (20, 1, lambda: in_a_soup("contains_many", RANDOM[:20] + 1)),
    "a ring": (N, 128, lambda: partial(segfast.point_in_polygon, HUB, POINTS[:N, :2].tolist())),
    "a polygon's edges": (
        50 * (N // 2),
        2048,
        lambda: partial(batch.point_in_polygon, POINTS[:50, :2], unit_ring(N // 2)[:, 0]),
    ),
    "rooms": (N, 32, lambda: partial(level.rooms(WHEEL).locate_many, POINTS[:N, :2])),
    "a survey of pieces": (N, 128, lambda: partial(level.split, unit_ring(N))),
    "offset curves": (32768, 128, lambda: partial(Region.around, [(0, 0, 0, 0)], 1, tol=1e-8)),
    "a navigator": (20_000, 64, lambda: partial(Navigator, orchard(12), 0.7)),  # its legs
    "a field": (2000, 32, lambda: partial(Navigator(orchard(12), 0.7).toward, HUB)),
    "a lazy path": (2048, 32, lambda: partial(lazy_navigator(orchard(24), 0.7).path, *DETOUR)),
    "a camera's points": (30 * N, 1024, lambda: partial(camera.fit_points, RANDOM, (0, 1, 0), 1)),
    "bounding_sphere": (30 * N, 512, lambda: partial(camera.bounding_sphere, RANDOM)),
    "the first locate": (len(WHEEL), 3, lambda: lambda: level.rooms(WHEEL).locate_many(HUB)),
    "the first contains": (N // 4, 64, lambda: lambda: MeshIndex(*cone(N // 4)).contains(ABOVE)),
    "hubs": (200 * 200, 128, lambda: partial(mesh.check, cone(200)[0], mesh.edges(cone(200)[1]))),
}

# These have many stages, whose work is known only by its evaluations.
TOOLS = {
    "a lit ring": lambda: on_tiny(unit_ring(N), "visibility", (0, 0), 2),
    "a torch": lambda: on_tiny(unit_ring(N), "visibility", (0, 0), 2, cone=(1, 2), sides=64),
    "a mounted light": lambda: on_tiny(spokes(N), "visibility", HUB, 2, facing=(1, 0)),
    "a slide": lambda: on_tiny(spokes(N // 4), "slide", HUB, (1, -1), 0.1),
    "pairs by a BSP tree": lambda: on_tiny(sheaf(N // 2), "pairs"),
    "a polygon's index": lambda: partial(
        batch.point_in_polygon, POINTS[:500, :2] * TINY, POINTS[-200:, :2] * TINY
    ),
    "level.check": lambda: partial(level.check, sheaf(60) * TINY, gap=TINY),
    "level.split": lambda: partial(level.split, tiny_triangles(32)[:, :2], snap=TINY / 1000),
    "level.mend": lambda: partial(level.mend, sheaf(30) * TINY, gap=TINY),
    "level.rooms": lambda: partial(level.rooms, WHEEL * TINY),
    "level.outline": lambda: partial(level.outline, tiny_triangles(14)),
    "Region": lambda: partial(tiny_region(20).__xor__, Region(tiny_triangles(40)[20:])),
    "Region.offset": lambda: partial(tiny_region(5).offset, TINY / 10),
    "Region.clip": lambda: partial(tiny_region(5).clip, tiny_triangles(200)[:, :2]),
    "Region.triangulate": lambda: Region([unit_ring(N // 4)[:, 0] * TINY]).triangulate,
    "mesh.inspect": lambda: partial(mesh.inspect, *solids.soup(RANDOM[:90] * TINY)),
    "mesh.check": lambda: on_a_fan(mesh.check, 2),
    "mesh.stitch": lambda: on_a_fan(mesh.stitch, 3),
}

CALLS = {name: case[-1] for name, case in (TIES | LOOPS).items()} | TOOLS
SETTLED_SOONER = {"room to pass", "query_box", "visibility", "pairs"}  # than by big numbers, mostly
IN_BIG_NUMBERS = [*sorted(TIES.keys() - SETTLED_SOONER), "exact rows", "near misses", *TOOLS]


def prepared(name):
    call = CALLS[name]()
    call()  # an index keeps what some queries make on first use
    return call


def looks_of(call, hurry=HURRY):
    """How many evaluations had been made by each look."""
    looks = []
    with probing(on_look=lambda: looks.append(probes.evaluations()), hurry=hurry):
        call()
    return looks


@pytest.fixture
def ctrl_c():
    """A job in the background starts with the signal ignored."""
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, usual)


def assert_stops(call, on_look):
    """The call must raise, and leave no thread and no block."""
    threads = threading.active_count()
    with probing(on_look=on_look, hurry=HURRY), pytest.raises(KeyboardInterrupt):
        call()
    assert threading.active_count() == threads
    assert probes.blocks() == 0


def test_an_unhurried_call_looks_once_in_a_million_cheap_rows():
    a, b, c, d = np.swapaxes(quads("uniform", N, 2), 0, 1)
    assert 2 <= len(looks_of(partial(batch.intersects, a[:, None], b[:, None], c, d), 0)) <= 8


def test_evaluations_are_counted():
    looks_of(partial(segfast.orient, (0, 0), (TINY, 3 * TINY), (0.1 * TINY, 0.3 * TINY)))
    assert probes.evaluations() == 1


@pytest.mark.parametrize("name", TIES)
def test_each_careful_judgement_counts_as_work(name):
    assert len(looks_of(prepared(name), AT_EVERY_TICK)) >= TIES[name][0]


@pytest.mark.parametrize("name", LOOPS)
def test_few_items_come_between_two_looks(name):
    items, most, _ = LOOPS[name]
    assert items <= most * len(looks_of(prepared(name)))


@pytest.mark.parametrize("name", IN_BIG_NUMBERS)
def test_few_evaluations_come_between_two_looks(name):
    looks = looks_of(prepared(name))
    assert probes.evaluations() > MOST_EVALUATIONS
    assert np.diff([0, *looks, probes.evaluations()]).max() <= MOST_EVALUATIONS


@pytest.mark.parametrize("name", CALLS)
def test_ctrl_c_stops_a_call_at_the_look_that_follows(name, ctrl_c):
    call = prepared(name)
    expected = looks_of(call)
    for last in 1, (len(expected) + 1) // 2, len(expected):
        looks = []

        def press_at_last(looks=looks, last=last):
            looks.append(probes.evaluations())
            return len(looks) == last

        assert_stops(call, press_at_last)
        assert looks == expected[:last]
        assert probes.evaluations() == looks[-1]
    assert looks_of(call) == expected


# In these, each share of the rows has many looks.
SHARED_OUT = {
    "a batch": lambda: rows_of("intersects", "subnormal", 2, 2 * N),
    "pairs": lambda: on_tiny(sheaf(2 * N), "pairs"),
}


@pytest.mark.parametrize("while_waiting", [False, True])
@pytest.mark.parametrize("name", SHARED_OUT)
def test_ctrl_c_stops_the_other_worker(name, while_waiting, ctrl_c, monkeypatch):
    """The helper is held at its first look until the main thread has heard Ctrl-C: in its own
    rows, or when it has done all the others and waits."""
    start, join = threading.Thread.start, threading.Thread.join
    is_held, is_heard, helper_looks = threading.Event(), threading.Event(), []
    to_press = [signal.SIGINT] * while_waiting

    def start_until_held(helper):
        start(helper)
        assert is_held.wait(600)

    def wait_for(helper, *timeout):
        if to_press:
            signal.raise_signal(to_press.pop())
        is_heard.set()
        join(helper, *timeout)

    def on_look():
        if threading.current_thread() is threading.main_thread():
            return is_held.is_set() and not while_waiting
        helper_looks.append(None)
        is_held.set()
        assert is_heard.wait(600)
        return False

    monkeypatch.setattr(threading.Thread, "start", start_until_held)
    monkeypatch.setattr(threading.Thread, "join", wait_for)
    assert_stops(partial(SHARED_OUT[name](), workers=2), on_look)
    # A search for pairs may first finish the few that it has listed.
    assert len(helper_looks) <= (1 if name == "a batch" else 8)
