"""pymunk's table."""

import math

import pytest

from segfast import SegmentIndex

from support.migration import Table, both_outcomes, near, samples


def library():
    return pytest.importorskip("pymunk")


TABLE = Table("pymunk", lambda: vars(library()))
FLOOR = [[(-50, 0), (50, 0)]]


def world(walls):
    pymunk = library()
    space = pymunk.Space()
    shapes = [pymunk.Segment(space.static_body, tuple(a), tuple(b), 0) for a, b in walls]
    space.add(*shapes)
    names = {"space": space, "index": SegmentIndex(walls), "filter": pymunk.ShapeFilter()}
    return names, shapes


def scattered(rng):
    return (rng.uniform(-1, 1, (8, 1, 2)) + rng.uniform(-0.3, 0.3, (8, 2, 2))).tolist()


def vector(p):
    return library().Vec2d(*p)


@TABLE.check("space.add(")
def building(theirs, ours, rng):
    space, walls = library().Space(), scattered(rng)
    for a, b in walls:
        theirs(space=space, a=a, b=b)
    added = [[list(shape.a), list(shape.b)] for shape in space.shapes]
    assert ours(segments=walls).segments.tolist() == added


@TABLE.check("segment_query_first(a, b, 0")
def raycast(theirs, ours, rng):
    names, shapes = world(scattered(rng))
    cases = [names | ends for ends in samples(rng, "a b", make=vector)]
    for case in cases:
        info, hit = theirs(**case), ours(**case)
        assert (info is None) == (hit is None)
        if hit:
            assert (shapes[hit.index], hit.t) == (info.shape, near(info.alpha))
            assert [hit.point, hit.normal] == near([info.point, info.normal])
    both_outcomes(ours(**case) for case in cases)

    names, _ = world(FLOOR)
    assert theirs(a=(1, 1), b=(1, 1), **names) is ours(a=(1, 1), b=(1, 1), **names) is None
    assert theirs(a=(1, 0), b=(1, 0), **names).alpha == ours(a=(1, 0), b=(1, 0), **names).t == 0
    for a, b in ((1, 1), (1, 0)), ((-60, 0), (60, 0)):
        assert ours(a=a, b=b, **names) and theirs(a=a, b=b, **names) is None


@TABLE.check("segment_query_first(a, b, radius")
def sweep(theirs, ours, rng):
    names, shapes = world(scattered(rng))
    cases = [names | ends | {"radius": 0.1} for ends in samples(rng, "a b", make=vector)]
    cases = [case for case in cases if names["index"].nearest(case["a"]).distance > 0.1]
    for case in cases:
        info, hit = theirs(**case), ours(**case)
        assert (info is None) == (hit is None)
        if hit:
            assert shapes[hit.index] is info.shape
            assert [hit.t, *hit.point, *hit.normal] == near([info.alpha, *info.point, *info.normal])
    both_outcomes(ours(**case) for case in cases)

    resting = world(FLOOR)[0] | {"a": vector((1, 0.5)), "radius": 0.5}
    for b in map(vector, [(1, 2), (3, 0.5), (1, 0.5)]):
        assert ours(b=b, **resting) is None and theirs(b=b, **resting).alpha == 0
    end_on = resting | {"a": vector((-51, 0.1)), "b": vector((-49, 0.3))}
    assert math.dist((-50, 0.2), FLOOR[0][0]) < 0.5  # half way, the circle is over the wall's end
    assert ours(**end_on).t < 0.5 and theirs(**end_on) is None


@TABLE.check("point_query(")
def within(theirs, ours, rng):
    names, shapes = world(scattered(rng))
    cases = [names | p | {"distance": 0.2} for p in samples(rng, "p")]
    for case in cases:
        assert {shapes[i] for i in ours(**case).index} == {info.shape for info in theirs(**case)}
    both_outcomes(len(ours(**case)) for case in cases)


@TABLE.check("point_query_nearest")
def nearest(theirs, ours, rng):
    names, shapes = world(scattered(rng))
    cases = [names | p | {"distance": 0.2} for p in samples(rng, "p")]
    for case in cases:
        info, found = theirs(**case), ours(**case)
        assert (info is None) == (found is None)
        if found:
            assert shapes[found.index] is info.shape
            assert [found.distance, *found.point] == near([info.distance, *info.point])
    both_outcomes(ours(**case) for case in cases)
    limit = world(FLOOR)[0] | {"p": (0, 1), "distance": 1}
    assert ours(**limit) and theirs(**limit) is None


def throw_at_the_floor(theirs, ours, rng, elasticity):
    """pymunk finds a contact a step late, so the places agree only to about two steps."""
    pymunk, dt = library(), 1 / 500
    for velocity in rng.uniform((-3, -3), (3, -1), (5, 2)).tolist():
        names, (floor,) = world(FLOOR)
        body = pymunk.Body(1, float("inf"))
        circle = pymunk.Circle(body, 0.5)
        circle.elasticity = floor.elasticity = elasticity
        body.position, body.velocity = position, velocity = vector((0, 1)), vector(velocity)
        names["space"].add(body, circle)
        for _ in range(400):
            theirs(dt=dt, **names)
            move = ours(position=position, velocity=velocity, dt=dt, radius=0.5, **names)
            position, velocity = vector(move.position), vector(move.motion) / dt
        assert list(velocity) == near(body.velocity, 1e-6)
        assert list(position) == near(body.position, 2 * 3 * dt)
    return velocity


@TABLE.check("without friction")
def slide(theirs, ours, rng):
    assert throw_at_the_floor(theirs, ours, rng, 0).y == 0


@TABLE.check("elasticity")
def bounce(theirs, ours, rng):
    assert throw_at_the_floor(theirs, ours, rng, 1).y > 0


@TABLE.check("ShapeFilter")
def filters(theirs, ours, rng):
    names, shapes = world(scattered(rng))
    layers = [1, 2, 4, 3, 6, 2**31, 0, 5]
    for shape, bits in zip(shapes, layers, strict=True):
        shape.filter = theirs(bits=bits, mask=0)[0]
    for case in samples(rng, "p"):
        mask = int(rng.choice([1, 2, 5, 2**31, 2**32 - 1]))
        info = names["space"].point_query_nearest(case["p"], 9, theirs(bits=0, mask=mask)[1])
        assert shapes[ours(layers=layers, mask=mask, **names, **case).index] is info.shape


@pytest.mark.parametrize("name", TABLE.checks)
def test_row(name):
    TABLE.run(name)


def test_every_row_has_a_check():
    TABLE.assert_complete()
