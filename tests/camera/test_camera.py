"""Cameras are checked by projecting the points: all inside, touching the frame, and centred."""

import decimal
import itertools
import math
import pickle
import random
import subprocess
import sys
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from segfast.camera import Shot, View, fit_orthographic, fit_points, fit_sphere

CUBE = list(itertools.product((-1.0, 1.0), repeat=3))
NORTH, DOWN, Z = (0, 1, 0), (0, 0, -1), (0, 0, 1)
HUGE, TINY = sys.float_info.max, math.ulp(0.0)

containers = pytest.mark.parametrize("container", [list, np.array])


def dot(a, b):
    return sum(p * q for p, q in zip(a, b, strict=True))


def unit(vector):
    """Exact in direction, and of length 1 to within a rounding."""
    largest = max(map(abs, vector))
    length = largest * Fraction(math.hypot(*(c / largest for c in vector)))
    return [c / length for c in vector]


def seen_from(position, points, direction, up):
    """The columns x, y and depth of the points, as fractions."""
    f, up = [Fraction(c) for c in direction], [Fraction(c) for c in up]
    u = [p - q * dot(up, f) / dot(f, f) for p, q in zip(up, f, strict=True)]
    r = [f[i - 2] * u[i - 1] - f[i - 1] * u[i - 2] for i in range(3)]
    offsets = [
        [Fraction(p) - Fraction(q) for p, q in zip(point, position, strict=True)]
        for point in points
    ]
    return [[dot(offset, axis) for offset in offsets] for axis in map(unit, (r, u, f))]


def check_picture(xs, ys, margin, tol):
    """The frame runs from -1 to 1 both ways."""
    assert float(max(map(abs, xs + ys))) == pytest.approx(1 - margin, abs=tol)
    assert abs(min(xs) + max(xs)) <= tol
    assert abs(min(ys) + max(ys)) <= tol


def check_shot(shot, points, direction, fov, up=Z, aspect=1.0, margin=0.0, tol=1e-12, shift=(0, 0)):
    xs, ys, depths = seen_from(shot.position, points, direction, up)
    assert min(depths) > 0
    slope = Fraction(math.tan(fov / 2))
    across, upward = (2 * Fraction(share) for share in shift)
    check_picture(
        [
            x / (depth * slope * Fraction(aspect)) - across
            for x, depth in zip(xs, depths, strict=True)
        ],
        [y / (depth * slope) - upward for y, depth in zip(ys, depths, strict=True)],
        margin,
        tol,
    )
    assert math.isclose(shot.near, min(depths), rel_tol=tol)
    assert math.isclose(shot.far, max(depths), rel_tol=tol)


def check_view(view, points, direction, up=Z, aspect=1.0, margin=0.0, tol=1e-12):
    xs, ys, depths = seen_from(view.center, points, direction, up)
    width, height = Fraction(view.width), Fraction(view.height)
    check_picture([2 * x / width for x in xs], [2 * y / height for y in ys], margin, tol)
    assert math.isclose(width / height, aspect, rel_tol=tol)
    assert abs(min(depths) + max(depths)) / max(height, max(depths)) <= tol


def random_vector(rng, size=1.0):
    return tuple(rng.uniform(-1, 1) * size for _ in range(3))


def random_scene(seed):
    rng = random.Random(seed)
    points = [random_vector(rng, 10) for _ in range(rng.choice([2, 3, 8, 40]))]
    options = {
        "up": random_vector(rng),
        "aspect": rng.choice([0.1, 9 / 16, 1.0, 16 / 9, 10.0]),
        "margin": rng.choice([0.0, 0.1, 0.9]),
    }
    return points, random_vector(rng, 100), rng.uniform(0.05, 2.5), options


@pytest.mark.parametrize("radius", [1e-200, 1.0, 1e7, 1e200])
@pytest.mark.parametrize("fov", [1e-100, 1e-5, 1.0, 3.1])
@pytest.mark.parametrize("aspect", [0.01, 9 / 16, 1.0, 16 / 9])
def test_sphere_touches_the_narrower_sides(radius, fov, aspect):
    center, direction = (radius, -2 * radius, 0.0), (1, 2, -3)
    position = fit_sphere(center, radius, direction, fov, aspect=aspect)
    (x,), (y,), (depth,) = seen_from(position, [center], direction, Z)
    assert max(abs(x), abs(y)) / depth < 1e-15
    half_angles = fov / 2, math.atan(aspect * math.tan(fov / 2))
    to_nearest_side = min(depth * math.sin(angle) for angle in half_angles)
    assert math.isclose(to_nearest_side, radius, rel_tol=1e-14)


def test_sphere_at_the_ends_of_the_range():
    assert fit_sphere((0, 0, 0), TINY, NORTH, TINY) == (0, -2, 0)
    assert fit_sphere((0, 0, 0), TINY, NORTH, 2.0**-599, aspect=2.0**-600) == (0, -(2.0**126), 0)
    # The distance, twice the largest float, is not representable, but the position is.
    _, y, _ = fit_sphere((0, HUGE, 0), HUGE, NORTH, math.radians(70))
    assert y == pytest.approx(HUGE * (1 - 1 / math.sin(math.radians(35))), rel=1e-14)


@pytest.mark.parametrize("length", [TINY, 2.0**-600, 2.0**1020])
def test_length_of_direction_and_up_does_not_matter(length):
    direction, up = (length, 2 * length, -3 * length), (0, 0, length)
    assert fit_sphere(Z, 1, direction, 1) == fit_sphere(Z, 1, (1, 2, -3), 1)
    check_shot(fit_points(CUBE, direction, 1, up=up), CUBE, (1, 2, -3), 1)
    check_view(fit_orthographic(CUBE, direction, up=up), CUBE, (1, 2, -3))


@containers
@pytest.mark.parametrize("seed", range(100))
def test_random_scenes(container, seed):
    points, direction, fov, options = random_scene(seed)
    view = fit_orthographic(container(points), direction, **options)
    check_view(view, points, direction, **options)

    shot = fit_points(container(points), direction, fov, **options)
    if shot.near > 0:
        check_shot(shot, points, direction, fov, tol=1e-11, **options)
    else:
        assert shot.position in points
        others = [point for point in points if point != shot.position]
        slope = math.tan(fov / 2) * (1 - options["margin"])
        columns = seen_from(shot.position, others, direction, options["up"])
        for x, y, depth in zip(*columns, strict=True):
            assert max(abs(x) / options["aspect"], abs(y)) <= slope * depth


@pytest.mark.parametrize("seed", range(100))
def test_lens_shift(seed):
    points, direction, fov, options = random_scene(seed)
    rng = random.Random(seed)
    shift = [rng.choice([0, 0.1, -0.5, 3]) * rng.random() for _ in "xy"]
    shot = fit_points(points, direction, fov, shift=shift, **options)
    assert fit_points(np.array(points), direction, fov, shift=shift, **options) == shot
    if shot.near > 0:
        check_shot(shot, points, direction, fov, tol=1e-10, shift=shift, **options)
    else:
        assert shot.position in points


def test_shifting_the_frame_up_and_right_moves_the_camera_down_and_left():
    wall = [(x, 0, z) for x in (-2, 2) for z in (-1, 1)]
    shot = fit_points(wall, NORTH, 2 * math.atan(0.25), aspect=2, shift=(0.25, 0.5))
    assert shot.position == pytest.approx((-1, -4, -1))


@pytest.mark.parametrize("seed", range(20))
def test_a_list_and_an_array_break_near_ties_alike(seed):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(3, 3)))[0]
    sheet = rng.uniform(-1, 1, (50, 2)) @ axes[:2]  # all at one depth, but for rounding
    assert fit_points(sheet.tolist(), axes[2], 1) == fit_points(sheet, axes[2], 1)
    assert fit_orthographic(sheet.tolist(), axes[2]) == fit_orthographic(sheet, axes[2])


@pytest.mark.parametrize("container", [list, iter])
@pytest.mark.parametrize(
    ("row", "error", "message"),
    [
        ((0, math.nan, 0), ValueError, "must be finite"),
        ((0, 2**53 + 1, 0), ValueError, "has 9007199254740993, which no double holds"),
        ((0, 1), ValueError, "is 2D"),
        ((0, 1, 2, 3), ValueError, "must have length 2 or 3"),
        ((0, "1", 0), TypeError, "needs a real number"),
        (None, TypeError, "must be a point"),
    ],
)
def test_a_bad_row_is_named(container, row, error, message):
    with pytest.raises(error, match=rf"points\[8\] {message}"):
        fit_points(container([*CUBE, row, *CUBE]), NORTH, 1)


@containers
@pytest.mark.parametrize("size", [1e-310, 1e-200, 1e7, 1e200, 1e307])
def test_any_scale(container, size):
    rng = random.Random(1)
    points = [random_vector(rng, size) for _ in range(20)]
    with np.errstate(all="raise"):
        check_shot(fit_points(container(points), (1, 2, -3), 1), points, (1, 2, -3), 1)
        check_view(fit_orthographic(container(points), (1, 2, -3)), points, (1, 2, -3))


@containers
def test_points_further_apart_than_the_largest_float(container):
    points = [(-HUGE, 0, 0), (HUGE, 1e300, TINY)]
    with np.errstate(all="raise"):
        check_shot(fit_points(container(points), NORTH, 3), points, NORTH, 3)
        view = fit_orthographic(container(points), (1, 0, 0))
    assert view == View((0, 5e299, 0), 1e300, 1e300)


@containers
@pytest.mark.parametrize("stray", [0, 0.01, 0.2])
def test_far_background_does_not_blur_the_foreground(container, stray):
    rng = random.Random(2)
    for _ in range(20):
        direction = (1 + rng.random(), 2, -3)
        points = [tuple(1e19 * (c + rng.uniform(-stray, stray)) for c in direction), *CUBE]
        check_shot(fit_points(container(points), direction, 1), points, direction, 1)


def test_small_object_far_from_the_origin():
    points = [(x + 1e9, y - 1e9, z) for x, y, z in CUBE]
    check_shot(fit_points(points, (1, 2, -3), 1), points, (1, 2, -3), 1, tol=math.ulp(1e9))


@pytest.mark.parametrize("fov", [1e-300, 1e-5, 3.14])
@pytest.mark.parametrize("aspect", [1e-3, 1.0, 1e3])
def test_extreme_lenses(fov, aspect):
    points = [(-1, 0, 0.5), (2, 0, -1), (0.5, 3, 2), (0, 0, 1)]
    shot = fit_points(points, NORTH, fov, aspect=aspect)
    check_shot(shot, points, NORTH, fov, aspect=aspect)


@pytest.mark.parametrize(
    ("direction", "up", "actual_up"),
    [
        (DOWN, Z, NORTH),
        ((0, 0, 7), Z, NORTH),
        ((0, -1, 0), NORTH, Z),
        ((0.1, 0.2, 0.4), (0.2, 0.4, 0.8), NORTH),
        ((1e-300, 0, -1), Z, (1, 0, 0)),  # nearly parallel is not parallel
        ((1, 1, 1 + 2**-52), (1, 1, 1), (1, 1, 1)),
    ],
)
def test_looking_along_up(direction, up, actual_up):
    points = [(x * 5, y * 2, z + x) for x, y, z in CUBE]
    shot = fit_points(points, direction, 1, up=up, aspect=2)
    check_shot(shot, points, direction, 1, actual_up, aspect=2)
    view = fit_orthographic(points, direction, up=up, aspect=2)
    check_view(view, points, direction, actual_up, aspect=2)


@containers
@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("point", [(0.1, 0.2, 0.3), (HUGE, -TINY, 0.0)])
def test_single_point(container, copies, point):
    points = container([point] * copies)
    assert fit_points(points, (1, 2, 3), 1, margin=0.5) == Shot(point, 0, 0)
    assert fit_orthographic(points, (1, 2, 3), margin=0.5) == View(point, 0, 0)
    assert fit_sphere(point, 0, (1, 2, 3), 1) == point


@pytest.mark.parametrize("fov", [TINY, 1e-5, 1])
def test_points_along_the_view_direction(fov):
    assert fit_points([(1, 9, 1), (1, 2, 1), (1, 5, 1)], NORTH, fov) == Shot((1, 2, 1), 0, 7)


@containers
def test_2d_points(container):
    points = container([(0, 0), (8, 2), (3, 1)])
    assert fit_orthographic(points) == View((4, 1), 8, 8)
    assert fit_orthographic(points, aspect=8) == View((4, 1), 16, 2)
    assert fit_orthographic(points, aspect=0.5, margin=0.5) == View((4, 1), 16, 32)
    assert fit_orthographic(points, up=(1, 0), aspect=0.25) == View((4, 1), 2, 8)
    assert fit_orthographic(container([(-0.001, 1e-9), (0.001, -1e-9)])).center == (0, 0)
    assert fit_orthographic(container([(0, 0), (TINY, 0)])).width == TINY


def test_no_negative_zero():
    point = (-0.0, -0.0, -0.0)
    results = fit_sphere(point, 0, Z, 1), fit_points([point], Z, 1), fit_orthographic([point], Z)
    assert "-" not in repr(results)


@pytest.mark.parametrize(
    "convert",
    [
        iter,
        set,
        lambda points: [SimpleNamespace(x=x, y=y, z=z) for x, y, z in points],
        lambda points: np.array(points, dtype=np.float32),
        lambda points: np.array(points, dtype=np.int8),
        lambda points: np.array(points, dtype=">f8"),
        lambda points: np.array(points, dtype=object),
        lambda points: np.repeat(points, 2, axis=1)[::-1, ::2],
        np.asfortranarray,
    ],
)
def test_any_collection_of_points(convert):
    assert fit_points(convert(CUBE), (1, 2, -3), 1) == fit_points(CUBE, (1, 2, -3), 1)


def test_large_array_is_read_whole_and_left_alone():
    class NoRows(np.ndarray):
        def __iter__(self):
            raise AssertionError("read row by row")

    points = np.random.default_rng(0).uniform(-1, 1, (100_000, 3))
    points[5000:5008] = CUBE
    points.flags.writeable = False
    check_shot(fit_points(points.view(NoRows), (1, 2, -3), 1), CUBE, (1, 2, -3), 1)
    check_view(fit_orthographic(points.view(NoRows), (1, 2, -3)), CUBE, (1, 2, -3))


def test_callers_decimal_context_is_neither_used_nor_changed():
    expected = fit_points(CUBE, (1, 2, -3), 1)
    strict = decimal.Context(prec=2, traps=[decimal.FloatOperation, decimal.Inexact])
    with decimal.localcontext(strict) as context:
        assert fit_points(CUBE, (1, 2, -3), 1) == expected
        assert decimal.getcontext() is context
        assert not any(context.flags.values())


@pytest.mark.parametrize(
    ("record", "text"),
    [
        (Shot((1.0, 2.0, 3.0), 4.0, far=5.0), "Shot(position=(1.0, 2.0, 3.0), near=4.0, far=5.0)"),
        (View((1.0, 2.0), 3.0, height=4.0), "View(center=(1.0, 2.0), width=3.0, height=4.0)"),
    ],
)
def test_records(record, text):
    assert repr(record) == text
    assert {pickle.loads(pickle.dumps(record))} == {record}
    assert not isinstance(record, tuple)
    with pytest.raises(AttributeError):
        setattr(record, record.__match_args__[0], None)


VALID = {
    fit_sphere: {"center": Z, "radius": 1, "direction": NORTH, "fov": 1, "aspect": 1},
    fit_points: {
        "points": CUBE,
        "direction": NORTH,
        "fov": 1,
        "up": Z,
        "aspect": 1,
        "margin": 0,
        "shift": (0, 0),
    },
    fit_orthographic: {"points": CUBE, "direction": NORTH, "up": Z, "aspect": 1, "margin": 0},
}
BAD_VECTORS = [(1, 2), (1, 2, 3, 4), (0, math.nan, 1), (math.inf, 0, 0)]
BAD_VALUES = {
    "center": BAD_VECTORS,
    "direction": [*BAD_VECTORS, (0, 0, 0)],
    "up": [*BAD_VECTORS, (0, 0, 0)],
    "radius": [-1, math.nan, math.inf, HUGE],
    "fov": [0, -1, math.pi, 60, math.nan, TINY],
    "aspect": [0, -1, math.inf, math.nan, TINY],
    "margin": [-0.1, 1, math.nan],
    "shift": [(0,), (0, 0, 0), (0, math.nan), (math.inf, 0), (HUGE, 0)],
    "points": [
        [],
        [Z, (1, 2)],
        [Z, (0, math.nan, 0)],
        [(-HUGE, 0, 0), (HUGE, 0, 0)],
        np.empty((0, 3)),
        np.zeros(3),
        np.zeros((2, 4)),
        np.zeros((2, 2, 3)),
        np.array([Z, (0, math.inf, 0)]),
        np.array([Z, (0, math.nan, 0)]),
        np.array([Z, (0, 2**53 + 1, 0)]),
        np.ma.masked_equal([Z, (9, 9, 9)], 9),
    ],
}


@pytest.mark.parametrize(
    ("function", "name", "value"),
    [(f, name, value) for f in VALID for name in VALID[f] for value in BAD_VALUES[name]],
)
def test_bad_value_is_named(function, name, value):
    with pytest.raises(ValueError, match=name):
        function(**{**VALID[function], name: value})


@pytest.mark.parametrize("value", ["123", b"123", {Z: 1}, object()])
@pytest.mark.parametrize(("function", "name"), [(f, name) for f in VALID for name in VALID[f]])
def test_bad_type_is_named(function, name, value):
    with pytest.raises(TypeError, match=name):
        function(**{**VALID[function], name: value})


def test_direction_must_suit_the_dimension():
    with pytest.raises(ValueError, match="direction is needed"):
        fit_orthographic(CUBE)
    with pytest.raises(ValueError, match="direction must be left out"):
        fit_orthographic([(0, 0), (1, 1)], DOWN)
    with pytest.raises(ValueError, match="points must be 3D"):
        fit_points([(0, 0), (1, 1)], DOWN, 1)


def test_tuples_and_strings_do_not_load_numpy():
    code = """
import sys
from segfast import camera, script
camera.fit_points([(0, 0, 0), (1, 2, 3)], (1, 0, 0), 1)
camera.fit_orthographic([(0, 0), (1, 2)])
camera.bounding_sphere([(0, 0), (1, 2)])
script.fitCameraConeAroundSphere("0 0 0", "1", "0 1 0", "1")
script.intersectLineLine2D("0 0", "1 1", "0 1", "1 0")
script.intersectLineSegmentLineSegment2D("0 0", "1 1", "0 1", "1 0")
script.isPointOnSegment("1 1", "0 0", "2 2")
assert "numpy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
