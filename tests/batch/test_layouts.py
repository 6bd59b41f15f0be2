"""A row's answer does not depend on the dtype, strides, length or shape that it arrives in."""

import numpy as np
import pytest

from support.checks import assert_same, pool, run, take
from support.workloads import PLAIN, VARIANTS, sample_row

# With and without tol and max_t, and one mixed pair of shapes.
SOME = PLAIN + [v for v in VARIANTS if v.options and v.options[0][0] in ("tol", "max_t")]
SOME += [v for v in VARIANTS if v.options == (("first", "ray"), ("second", "line"))]
SOME += [v for v in VARIANTS if v.through and v.name == "raycast_plane"]
pytestmark = pytest.mark.parametrize("variant", SOME, ids=str)

DTYPES = ["f8", "f4", "f2", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"]


def unaligned(x):
    moved = np.empty(x.nbytes + 1, np.uint8)[1:].view(x.dtype).reshape(x.shape)
    moved[...] = x
    return moved


def in_a_struct(x):
    """The first row is aligned, but the stride is odd."""
    records = np.zeros(len(x), [("value", x.dtype, x.shape[1:]), ("flag", "u1")])
    records["value"] = x
    return records["value"]


def among_nans(x, axis):
    """Every other element along an axis. Reading a neighbour by mistake spoils the answer."""
    axis %= x.ndim
    return np.moveaxis(np.stack([np.full_like(x, np.nan), x], axis + 1), axis + 1, 0)[1]


LAYOUTS = {
    "walls[:, 1]": lambda x: among_nans(x, 0),
    "spaced coordinates": lambda x: among_nans(x, -1),
    "xyz[:, :2]": lambda x: np.hstack([x, x[:, :1] * np.nan])[:, :-1] if x.ndim == 2 else x,
    "column-major": np.asfortranarray,
    "backwards": lambda x: np.flip(np.flip(x).copy()),
    "rows backwards": lambda x: x[::-1].copy()[::-1],
    "byte-swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "unaligned": unaligned,
    "in a struct": in_a_struct,
    "lists": np.ndarray.tolist,
}


def quietly(variant, inputs):
    """Narrowing or remixing the arguments makes some rows invalid, which must agree as well."""
    with np.errstate(invalid="ignore"):
        return run(variant, inputs)


def all_and_each(inputs, change):
    yield [change(x) for x in inputs]
    for i, x in enumerate(inputs):
        yield [*inputs[:i], change(x), *inputs[i + 1 :]]


def test_tail_lengths(variant):
    inputs, expected = pool(variant)
    for count in [*range(35), 63, 64, 65, 127, 128, 129, *range(248, 266), 511, 512, 513, 1025]:
        rows = slice(count % 7, count % 7 + count)
        assert_same(run(variant, take(inputs, rows)), take(expected, rows))


@pytest.mark.parametrize("dtype", ["f8", "f4"])
def test_strides(variant, dtype):
    with np.errstate(over="ignore"):
        inputs = [x[:301].astype(dtype) for x in pool(variant)[0]]
    expected = quietly(variant, [x.astype(float) for x in inputs])
    for layout in LAYOUTS.values():
        for moved in all_and_each(inputs, layout):
            assert_same(quietly(variant, moved), expected)


def test_dtypes(variant):
    rng = np.random.default_rng(0)
    for dtype in map(np.dtype, DTYPES):
        # Multiples of this reach the top bit of an unsigned type, and stay exact in a double.
        unit = 2.0 ** (8 * dtype.itemsize - 3) if dtype.kind in "iu" else 0.25
        low, high = (0, 8) if dtype.kind == "u" else (-4, 4)
        inputs = [rng.integers(low, high, x[:270].shape) * unit for x in pool(variant)[0]]
        expected = quietly(variant, inputs)
        for order in dtype, dtype.newbyteorder():
            for cast in all_and_each(inputs, lambda x, order=order: x.astype(order)):
                assert_same(quietly(variant, cast), expected)


def test_one_against_many(variant):
    inputs = take(pool(variant)[0], slice(270))
    for pattern in range(1, 2 ** len(inputs) - 1):
        mixed = [x[pattern] if pattern >> i & 1 else x for i, x in enumerate(inputs)]
        full = [np.broadcast_to(x, y.shape).copy() for x, y in zip(mixed, inputs, strict=True)]
        assert_same(quietly(variant, mixed), quietly(variant, full))


@pytest.mark.parametrize(
    "shapes",
    [
        [(3, 1), (1, 270)],
        [(270, 1), (3,)],
        [(2, 1, 5), (3, 1), (), (2, 3, 5)],
        [(1,), (1, 1, 1)],
        [(0,), ()],
        [(4, 1), (0,)],
        [(0, 1), (4,)],
        [()],
    ],
    ids=str,
)
def test_broadcasting(variant, shapes):
    full = np.broadcast_shapes(*shapes[: len(variant.arguments)])
    inputs, flat = [], []
    for i, column in enumerate(pool(variant)[0]):
        shape = shapes[i % len(shapes)]
        picks = np.arange(np.prod(shape, dtype=int)).reshape(shape)
        inputs.append(column[picks])
        flat.append(column[np.broadcast_to(picks, full).ravel()])
    expected = [x.reshape(full + x.shape[1:]) for x in quietly(variant, flat)]
    assert_same(quietly(variant, inputs), expected)


def test_transposed_leading_axes(variant):
    def turn(group):
        return [x.reshape(10, 11, 10, *x.shape[1:]).swapaxes(0, 2)[::-1, ::2] for x in group]

    inputs, expected = pool(variant)
    assert_same(run(variant, turn(inputs)), turn(expected))


def test_results_are_arrays_of_the_promised_types(variant):
    result = run(variant, sample_row(variant))
    assert all(type(x) is np.ndarray for x in result)
    first = {"orient": "i1", "classify_point": "i1", "intersection": "i1"}
    first |= {"on_segment": "?", "intersects": "?"}
    assert [x.dtype for x in result] == [first.get(variant.name, "f8")] + ["f8"] * len(result[1:])
