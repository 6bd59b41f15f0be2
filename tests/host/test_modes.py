"""A host may change the CPU's floating-point mode. Results ignore it, and it is left as found."""

import contextlib
import ctypes
import math
import platform
import struct
import sys

import numpy as np
import pytest

import segfast

from support import fingerprint, solids
from support.host import alone

WINDOWS = sys.platform == "win32"
X86 = platform.machine().lower() in ("x86_64", "amd64")
ARM = platform.machine().lower() in ("aarch64", "arm64")
pytestmark = pytest.mark.skipif(not (X86 or ARM), reason="other CPUs must be in the default mode")

# The bits that each mode flips in the control word: _controlfp's, or else MXCSR or FPCR.
if WINDOWS:
    MODES = {"flush": 0x1000000, "down": 0x100, "up": 0x200, "to zero": 0x300}
elif X86:
    MODES = {"flush": 0x8040, "down": 0x2000, "up": 0x4000, "to zero": 0x6000}
else:
    MODES = {"flush": 0x1000000, "down": 0x800000, "up": 0x400000, "to zero": 0xC00000}
X86_TRAPS = 0x680  # invalid, division by zero and overflow
each_mode = pytest.mark.parametrize("mode", MODES)


def flip(bits):
    if WINDOWS:
        control = ctypes.CDLL("ucrtbase")._controlfp
        control(control(0, 0) ^ bits, 0x3000300)
        return
    libc, environment = ctypes.CDLL(None), (ctypes.c_uint32 * 16)()
    place = (1 if X86 else 2) if sys.platform == "darwin" else (7 if X86 else 0)  # in fenv_t
    libc.fegetenv(environment)
    environment[place] ^= bits
    libc.fesetenv(environment)


def symptoms(one=1.0, small=2.0**-60, tiniest=5e-324):
    """Sums that tell all the modes apart."""
    return struct.pack("4d", one + small, one - small, small - one, tiniest + tiniest)


@contextlib.contextmanager
def switched_to(mode):
    usual = symptoms()
    flip(MODES[mode])
    try:
        odd = symptoms()
        assert odd != usual, "the mode did not change"
        yield
        assert symptoms() == odd, "the host's mode was not put back"
    finally:
        flip(MODES[mode])


@each_mode
@pytest.mark.parametrize("name", fingerprint.WORKLOADS)
def test_results_have_the_same_bits(name, mode):
    work = fingerprint.WORKLOADS[name]()
    with switched_to(mode):
        result = work()
    assert fingerprint.digest(result) == fingerprint.digest(work())


@each_mode
@pytest.mark.parametrize(("dtype", "unit"), [("f8", 5e-324), ("f4", 1e-45), ("f2", 6e-8)])
def test_workers_and_narrow_floats_keep_their_subnormals(mode, dtype, unit):
    points = (np.random.default_rng(0).integers(-9, 9, (4, 10_000, 2)) * unit).astype(dtype)
    with switched_to(mode):
        result = segfast.batch.intersection(*points, workers=3)
        single = segfast.intersection(*points[:, 0])
    assert result == segfast.batch.intersection(*points)
    assert single == segfast.intersection(*points[:, 0])
    assert result.hit.any() and not result.hit.all()


@each_mode
def test_angles_give_the_same_bits(mode):
    index, points = segfast.SegmentIndex([(3, -9, 4, 9)]), [(0, 0, 0.1), (1, 2.3, 3)]

    def answers():
        light = index.visibility((0.1, 0.2), 7, cone=(10.3, 1.1))
        return light.tobytes(), segfast.camera.fit_points(points, (0.3, 0.7, 1), 0.9)

    usual = answers()
    with switched_to(mode):
        assert answers() == usual


@each_mode
def test_subnormals_outside_arrays_are_kept(mode):
    tiny, narrow = 5e-324, [(0.0, np.float32(1e-45))]
    with switched_to(mode):
        near = segfast.batch.on_segment((0.5, tiny), (0, 0), (1, 0), tol=tiny)
        turn = segfast.batch.orient((0, 0), (1, 0), narrow)
    assert near and turn.tolist() == [1]


@each_mode
@pytest.mark.parametrize(("dtype", "unit"), [("f8", 5e-324), ("f4", 1e-45)])
@pytest.mark.parametrize(
    "ask",
    [
        lambda walls: segfast.SegmentIndex(walls).segments,
        lambda walls: segfast.SegmentIndex(walls).bounds,
        lambda walls: segfast.SegmentIndex.from_polylines([walls[:, 0]], closed=True).segments,
        lambda walls: segfast.level.check(walls),
        lambda walls: segfast.level.split(walls),
        lambda walls: segfast.Region([walls[:, 0]]).segments,
        lambda walls: [list(p._asdict().values()) for p in segfast.Region([walls[:, 0]]).polygons],
    ],
    ids=["segments", "bounds", "from_polylines", "check", "split", "Region", "polygons"],
)
def test_walls_keep_their_subnormals(ask, mode, dtype, unit):
    walls = (np.random.default_rng(0).integers(-9, 9, (8, 2, 2)) * unit).astype(dtype)
    with switched_to(mode):
        result = ask(walls)
    assert fingerprint.digest(result) == fingerprint.digest(ask(walls))


@each_mode
@pytest.mark.parametrize(("dtype", "unit"), [("f8", 5e-324), ("f4", 1e-45)])
@pytest.mark.parametrize("kind", solids.INPUTS)
def test_solids_keep_their_subnormals(kind, mode, dtype, unit):
    vertices, triangles = solids.soup(np.random.default_rng(0).integers(-9, 9, (8, 3, 3)))
    given = solids.arguments(kind, (vertices * unit).astype(dtype), triangles, 5e-324)

    def ask():
        index = getattr(segfast, kind)(**given)
        return [*solids.inputs_of(index), index.bounds, index.raycast((0, 0, 0), (1, 2, 3))]

    with switched_to(mode):
        result = ask()
    assert fingerprint.digest(result) == fingerprint.digest(ask())


@each_mode
def test_bad_input_is_refused_and_the_mode_put_back(mode):
    with switched_to(mode):
        with pytest.raises(TypeError, match="point"):
            segfast.orient(None, (0, 0), (1, 1))
        with pytest.raises(ValueError, match="tol"):
            segfast.on_segment((0, 0), (0, 0), (1, 1), tol=-5e-324)
        with pytest.raises(ValueError, match="snap"):
            segfast.level.split([], snap=-5e-324)
        with np.errstate(invalid="raise"), pytest.raises(FloatingPointError):
            segfast.batch.orient((0, math.nan), (0, 0), (1, 1))


def test_the_default_mode_stays():
    usual = symptoms()
    fingerprint.digests()
    assert symptoms() == usual


def run_with_traps():
    expected = fingerprint.digests()
    flip(X86_TRAPS)
    found = fingerprint.digests()
    flip(X86_TRAPS)
    assert found == expected


@pytest.mark.skipif(WINDOWS or not X86, reason="needs x86-64 and fesetenv")
def test_unmasked_exceptions_do_not_trap(run_python):
    run_python(*alone(run_with_traps))
