"""A host's vectors may be stale, wrong about their length, or changed while they are read."""

import sys

import pytest

import segfast

CALLS = {
    "first": lambda p: segfast.closest_point(p, (0, 0), (4, 0)),
    "last": lambda p: segfast.intersection((0, 0), (4, 0), (1, -1), p),
    "index": lambda p: segfast.SegmentIndex([(0, 0, 4, 0)]).nearest(p),
    "batch": lambda p: segfast.batch.orient((0, 0), (4, 0), p),
}
SINGLE_CALLS = ["first", "last", "index"]  # in a batch, NumPy does the reading


@pytest.fixture(params=CALLS.values(), ids=list(CALLS))
def call(request):
    return request.param


def vector(length, item):
    return type("Vector", (), {"__len__": length, "__getitem__": item})()


def pair(_, index):
    return (1.0, 2.0)[index]


def removed(*_):
    raise ReferenceError("the object was removed")


def test_an_honest_vector(call):
    assert call(vector(lambda _: 2, pair)) == call((1, 2))


def test_the_error_of_a_stale_vector_gets_through(call):
    without_length = type("Vector", (), {"x": 1.0, "y": property(removed)})()
    for point in vector(lambda _: 2, removed), without_length:
        with pytest.raises(ReferenceError, match="removed"):
            call(point)


def test_a_length_that_raises(call):
    with pytest.raises((ReferenceError, TypeError)):
        call(vector(removed, pair))


@pytest.mark.parametrize("length", [-1, 0, 1, 3, 4, sys.maxsize, 2**70, 2.0, None])
@pytest.mark.parametrize("name", SINGLE_CALLS)
def test_a_false_length_is_an_error(name, length):
    with pytest.raises((ValueError, TypeError, OverflowError)):
        CALLS[name](vector(lambda _: length, pair))


def test_too_few_items(call):
    with pytest.raises(ValueError, match=r"length|shape"):
        call(vector(lambda _: 2, lambda _, index: (1.0,)[index]))


@pytest.mark.parametrize("name", SINGLE_CALLS)
def test_only_the_stated_items_are_read(name):
    endless = vector(lambda _: 2, lambda _, index: index + 1.0)
    assert CALLS[name](endless) == CALLS[name]((1, 2))


@pytest.mark.parametrize("name", SINGLE_CALLS)
def test_a_list_emptied_while_it_is_read(name):
    class Clearing:
        def __float__(self):
            point.clear()
            return 1.0

    point = [Clearing(), 2.0]
    assert CALLS[name](point) == CALLS[name]((1, 2))


def test_a_vector_that_calls_segfast(call):
    def item(_, index):
        return segfast.intersection_point((0, 2), (9, 2), (1, 0), (1, 9))[index]

    assert call(vector(lambda _: 2, item)) == call((1, 2))
