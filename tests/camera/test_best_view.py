"""`best_view` is checked by trying every direction, with sight worked out in fractions."""

import itertools
import math
import random
from fractions import Fraction

import numpy as np
import pytest

from segfast import MeshIndex, SegmentIndex
from segfast._camera import views
from segfast.camera import Vantage, best_view, bounding_sphere, fit_points

from support.families import nudge

NOTHING = MeshIndex(np.empty((0, 3)), np.empty((0, 3), int))
CUBE = list(itertools.product((-1.0, 1.0), repeat=3))
OCTAHEDRON = np.concatenate([np.eye(3), -np.eye(3)])
FACES = np.array(list(itertools.product((0, 3), (1, 4), (2, 5))))


def as_mesh(panels):
    """A panel is (axis, centre, half its side): a square across that axis."""
    vertices = [
        np.add(center, np.roll([0, u * half, v * half], axis))
        for axis, center, half in panels
        for u, v in itertools.product((-1, 1), repeat=2)
    ]
    pair = np.array([(0, 1, 2), (1, 3, 2)])
    return MeshIndex(vertices, np.concatenate([pair + 4 * i for i in range(len(panels))]))


def hides(panel, eye, point, fov):
    axis, center, half = panel
    eye, point = np.array([[Fraction(c) for c in p] for p in (eye, point)])
    if eye[axis] == point[axis]:
        return False
    t = (center[axis] - eye[axis]) / (point[axis] - eye[axis])
    return 0 < t <= 1 - min(fov, 1) / 2**16 and max(abs(eye + (point - eye) * t - center)) <= half


def squared_gap(panel, eye):
    axis, center, half = panel
    offsets = [abs(Fraction(x) - c) for x, c in zip(eye, center, strict=True)]
    return sum(max(x - half * (k != axis), 0) ** 2 for k, x in enumerate(offsets))


@pytest.mark.parametrize("seed", range(20))
def test_equals_brute_force(seed, monkeypatch):
    monkeypatch.setattr(views, "_BLOCK", 7)  # so that losing views are given up part of the way
    rng = random.Random(seed)
    panels = [(rng.randrange(3), [rng.randint(-3, 3) for _ in "xyz"], 2) for _ in range(4)]
    points, directions = (
        [tuple(rng.uniform(-3, 3) for _ in "xyz") for _ in range(count)] for count in (20, 6)
    )
    fov = rng.uniform(0.2, 2)
    options = {"up": (0, 1, rng.random()), "aspect": rng.choice([0.5, 2]), "margin": rng.random()}

    def vantage(direction):
        shot = fit_points(points, direction, fov, **options)
        seen = [not any(hides(panel, shot.position, p, fov) for panel in panels) for p in points]
        return Vantage(direction, shot, sum(seen) / len(seen))

    found = best_view(points, as_mesh(panels), fov, directions=directions, **options)
    ranked = sorted(map(vantage, directions), key=lambda each: -each.visible)
    assert found == ranked[0]

    # Of the floats about a shot's own distance, some allow it and some do not.
    gaps = [min(squared_gap(panel, each.shot.position) for panel in panels) for each in ranked]
    for clearance in (nudge(math.sqrt(gap), ulps) for gap in gaps for ulps in (-1, 0, 1)):
        options.update(directions=directions, clearance=clearance)
        allowed = [
            x for x, gap in zip(ranked, gaps, strict=True) if gap >= Fraction(clearance) ** 2
        ]
        if allowed:
            assert best_view(points, as_mesh(panels), fov, **options) == allowed[0]
        else:
            with pytest.raises(ValueError, match=r"clearance of .* rules out 6 of the 6 shots; "):
                best_view(points, as_mesh(panels), fov, **options)


def test_a_shot_may_stand_exactly_at_the_clearance():
    wall = as_mesh([(0, (3, 0, 0), 9)])
    assert best_view([(1, 0, 0)], wall, 1, clearance=2).shot.position == (1, 0, 0)
    with pytest.raises(ValueError, match="rules out 73 of the 73 shots"):
        best_view([(1e-30, 0, 0)], wall, 1, clearance=3)  # though the distance rounds to 3
    assert best_view(CUBE, NOTHING, 1, clearance=1.7e308) == best_view(CUBE, NOTHING, 1)


def test_clear_shots_that_see_nothing_are_no_best_view():
    """The cameras that are inside this low room are too near its floor, or its ceiling."""
    floors = [(2, (0, 0, z), 50) for z in (-0.25, 0.25)]
    room, rug = as_mesh(floors), [(x, y, 0) for x, y, _ in CUBE]
    assert best_view(rug, room, 0.5, clearance=0.2).visible == 1
    with pytest.raises(ValueError, match="rules out 20 of the 73 shots, and the others see none"):
        best_view(rug, room, 0.5, clearance=0.3)
    assert best_view(rug, room, 0.5, directions=[(0, 1, 0), (0, 1, -1)], clearance=0.3).visible == 0


@pytest.mark.parametrize("fov", [1e-4, 0.1, 1.2])
@pytest.mark.parametrize(("offset", "dtype"), [(0, float), (1e9, float), (3, np.float32)])
def test_a_mesh_hides_only_its_far_side(fov, offset, dtype):
    rng = np.random.default_rng(0)
    for _ in range(10):
        turn = np.linalg.qr(rng.normal(size=(3, 3)))[0]
        vertices = (OCTAHEDRON @ turn + offset).astype(dtype)
        mesh, facing = MeshIndex(vertices, FACES), [np.array([1, 0.1, 0.2]) @ turn]
        centers = vertices[FACES].mean(axis=1)
        assert best_view(vertices, mesh, fov, directions=facing, margin=0.5).visible == 5 / 6
        assert best_view(centers, mesh, fov, directions=facing, margin=0.5).visible == 4 / 8


@pytest.mark.parametrize("opening", [(0, -1), (0, 1), (1, -1), (1, 1), (2, 1)])
def test_default_directions_find_the_open_side_of_a_box(opening):
    sides = [side for side in itertools.product(range(3), (-1, 1)) if side != opening]
    box = as_mesh([(axis, np.roll([3 * sign, 0, 0], axis), 3) for axis, sign in sides])
    found = best_view(CUBE, box, 0.3)
    assert found.visible == 1
    assert found.direction[opening[0]] * opening[1] < -0.7
    assert found.shot == fit_points(CUBE, found.direction, 0.3)


@pytest.mark.parametrize("seed", range(5))
def test_a_room_that_is_too_tight_for_the_camera_is_refused(seed):
    room = MeshIndex(OCTAHEDRON * random.Random(seed).uniform(5, 6), FACES)
    with pytest.raises(ValueError, match=r"obstacles hide all the points.*widen fov"):
        best_view(CUBE, room, 0.3)
    assert best_view(CUBE, room, 2).visible == 1
    assert best_view(CUBE, room, 0.3, directions=[(0, 1, 0)]).visible == 0


@pytest.mark.parametrize("up", [(0, 0, 1), (0, 1, 0), (1e-5, 2e-5, -3e-5), (1e308, 0, 1e308)])
def test_default_directions_cover_the_lower_half_evenly(up, monkeypatch):
    tried, default_directions = [], views.default_directions
    monkeypatch.setattr(
        views, "default_directions", lambda v: tried.extend(default_directions(v)) or tried
    )
    best_view(CUBE, NOTHING, 1, up=up)
    tried, upward = np.array(tried), np.divide(up, math.hypot(*up))
    assert np.allclose(np.linalg.norm(tried, axis=1), 1)
    assert (tried @ upward).max() < 1e-15
    assert (tried @ tried.T - np.eye(len(tried))).max() < math.cos(math.radians(17))
    probes = np.random.default_rng(0).normal(size=(3000, 3))
    probes = (probes / np.linalg.norm(probes, axis=1, keepdims=True))[probes @ upward < 0]
    assert (probes @ tried.T).max(axis=1).min() > math.cos(math.radians(18.1))


def test_a_camera_sees_the_point_that_it_stands_on():
    mesh = MeshIndex(OCTAHEDRON, FACES)
    assert best_view([(1, 0, 0)], mesh, 1).visible == 1
    row = [(1, 0, 0), (0, 0, 0), (-2, 0, 0)]
    assert best_view(row, mesh, 1, directions=[(-1, 0, 0)]).visible == 2 / 3


@pytest.mark.parametrize(
    ("error", "name", "value", "message"),
    [
        (ValueError, "points", [], "must not be empty"),
        (ValueError, "points", [(0, 0), (1, 1)], "must be 3D"),
        (TypeError, "obstacles", None, "must be a MeshIndex, not NoneType"),
        (TypeError, "obstacles", SegmentIndex([]), "must be a MeshIndex, not SegmentIndex"),
        (ValueError, "directions", [], "must not be empty"),
        (ValueError, "directions", [(0, 1)], "must be 3D"),
        (ValueError, "directions", [(0, 1, 0), (0, 0, 0)], r"\[1\] must not be zero"),
        (ValueError, "directions", [(0, 1, 0), (0, math.nan, 0)], r"\[1\] must be finite"),
        (TypeError, "directions", (0, 1, 0), "must be a list of 3D"),
        (ValueError, "fov", 60, "must be in radians"),
        (ValueError, "up", (0, 0, 0), "must not be zero"),
        (ValueError, "aspect", 0, "must be positive"),
        (ValueError, "margin", 1, "must be at least 0 and below 1"),
        (ValueError, "clearance", -1, "must not be negative"),
        (ValueError, "clearance", math.nan, "must be finite"),
        (ValueError, "clearance", math.inf, "must be finite"),
        (TypeError, "clearance", "1", "needs a real number"),
    ],
)
def test_bad_argument_is_named(error, name, value, message):
    with pytest.raises(error, match=f"{name} ?{message}"):
        best_view(**{"points": CUBE, "obstacles": NOTHING, "fov": 1, name: value})


def test_a_flat_array_is_read_as_points():
    points = np.random.default_rng(0).random((20, 3), np.float32)
    assert best_view(points.ravel(), NOTHING, 1) == best_view(points, NOTHING, 1)
    with pytest.raises(ValueError, match="reshape a flat array"):
        bounding_sphere(points.ravel())
    with pytest.raises(TypeError, match=r"pass \[direction\]"):
        best_view(points, NOTHING, 1, directions=(0, 1, 0))
