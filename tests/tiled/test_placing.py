"""Where objects, cells and collision shapes are."""

import base64
import math
import random
import zlib
from pathlib import Path

import numpy as np
import pytest

from segfast import level, tiled

from support.tiled_maps import (
    BLOCK,
    FLIP_X,
    FLIP_Y,
    GRASS,
    TRANSPOSE,
    TURN_120,
    WEDGE,
    block,
    check,
    corners,
    line,
    start,
    thing,
    things,
    tiles,
    write_map,
)
from support.tiled_maps import in_empty_folder as in_empty_folder

seeds = pytest.mark.parametrize("seed", range(8))


def test_offsets_add_up_and_objects_turn_about_their_position():
    inner = things(block(3, 0.3, 4, 2, 'rotation="90"'), attributes='offsetx="0.5" offsety="-0.2"')
    found = corners(f'<group offsetx="10" offsety="-0.1">{inner}</group>')
    assert found == [(13.5, 0), (13.5, 4), (11.5, 4), (11.5, 0)]


@pytest.mark.parametrize(
    ("flips", "expected"),
    [
        (0, [(2, 1), (10, 1), (2, 5)]),
        (FLIP_X, [(14, 1), (6, 1), (14, 5)]),
        (FLIP_Y, [(2, 15), (10, 15), (2, 11)]),
        (TRANSPOSE, [(1, 2), (1, 10), (5, 2)]),
        (TRANSPOSE | FLIP_X, [(15, 2), (15, 10), (11, 2)]),  # a quarter turn clockwise
    ],
)
def test_a_tiles_shapes_are_flipped_with_it(flips, expected):
    assert corners(tiles([[0, WEDGE | flips]])) == [(x + 16, y) for x, y in expected]


def test_a_large_tile_stands_on_its_cells_bottom_left_corner():
    found = corners(tiles([[WEDGE]]), tile=(8, 8), extra='<tileoffset x="3" y="1"/>')
    assert found[0] == (5, -6)
    assert corners(tiles([[WEDGE]]), tile=(8, 8), attributes='tilerendersize="grid"')[0] == (1, 0.5)


@pytest.mark.parametrize(
    ("attributes", "of_tileset", "expected"),
    [
        (f'gid="{WEDGE}"', "", (102, 85)),
        (f'gid="{WEDGE | FLIP_X}" width="32" height="16"', "", (128, 85)),
        (f'gid="{WEDGE}" rotation="90"', "", (115, 102)),
        (f'gid="{WEDGE}"', 'objectalignment="center"', (94, 93)),
        (f'gid="{WEDGE}" width="32" height="16"', 'fillmode="preserve-aspect-fit"', (110, 85)),
    ],
)
def test_tile_objects(attributes, of_tileset, expected):
    assert corners(things(thing(100, 100, attributes)), attributes=of_tileset)[0] == expected


def test_the_chunks_of_an_infinite_map():
    data = base64.b64encode(zlib.compress(np.array([0, 0, 0, WEDGE], "<u4").tobytes())).decode()
    chunk = f'<chunk x="-4" y="2" width="2" height="2">{data}</chunk>'
    data = f'<data encoding="base64" compression="zlib">{chunk}</data>'
    assert corners(f'<layer width="9" height="9">{data}</layer>')[0] == (-46, 49)


def test_an_isometric_map_is_checked_in_its_objects_coordinates():
    post = things(line("0,0 8,0", 5, 5), attributes='offsetx="0" offsety="3"')
    found = corners(tiles([[0, GRASS]]) + post, ["Ground"], orientation="isometric", tile=(32, 16))
    assert found == [(16, 0), (32, 0), (32, 16), (16, 16), (8, 8), (16, 8)]


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize(("orientation", "area"), [("hexagonal", 192), ("staggered", 128)])
def test_staggered_cells_fit_together(axis, index, orientation, area):
    grid = f'staggeraxis="{axis}" staggerindex="{index}" hexsidelength="8"'
    rows = [[0 if (x, y) == (2, 2) else GRASS for x in range(5)] for y in range(5)]
    centre = [48 if index == "even" else 40, 32 if orientation == "hexagonal" else 24]
    layers = tiles(rows) + things(start(*centre[:: 1 if axis == "y" else -1]))
    flags = "--solid", "Ground", "--spawn", "start"
    status, lines = check(layers, *flags, orientation=orientation, grid=grid)
    assert status == 0 and lines[0].endswith(f"is sealed in a room of area {area}")


@seeds
def test_any_angle_turns_clockwise(seed):
    degrees = random.Random(seed).uniform(-720, 720)
    end = corners(things(line("0,0 1e6,0", attributes=f'rotation="{degrees}"')))[1]
    radians = math.radians(degrees)
    assert end == pytest.approx((1e6 * math.cos(radians), 1e6 * math.sin(radians)), abs=1e-6, rel=0)


def on_the_sides(found):
    """Points all along a polygon."""
    shares = np.linspace(0, 1, 9)[:, None, None]
    return (shares * np.array(found) + (1 - shares) * np.roll(found, 1, axis=0)).reshape(-1, 2)


@pytest.mark.parametrize(
    "scale", [1, 10, 0.1, *(random.Random(n).randint(2, 90) for n in range(5))]
)
def test_an_ellipse_is_as_close_in_a_scaled_tile(scale):
    ball = thing(0, 0, 'width="16" height="16"', "<ellipse/>").replace("#", "1")
    size = 16 * scale
    found = corners(
        things(thing(0, size, f'gid="{GRASS}" width="{size}" height="{size}"')),
        extra=f'<tile id="2"><objectgroup>{ball}</objectgroup></tile>',
    )
    assert np.hypot(*(np.array(found) - size / 2).T) == pytest.approx(size / 2, abs=1e-5)
    assert np.hypot(*(on_the_sides(found) - size / 2).T).min() >= size / 2 - 0.05
    assert len(found) <= 8 + 8 * math.sqrt(size)


@seeds
def test_a_capsule_is_all_within_a_radius_of_its_axis(seed):
    width, height = random.Random(seed).choices([4, 9, 30, 30, 200], k=2)
    found = corners(things(thing(5, 7, f'width="{width}" height="{height}"', "<capsule/>")))
    radius = min(width, height) / 2
    low, high = np.add((5, 7), radius), np.add((5 + width, 7 + height), -radius)
    points = on_the_sides(found)
    distances = np.hypot(*(points - points.clip(low, high)).T)
    assert radius - 0.05 <= distances.min() <= distances.max() <= radius + 1e-5
    assert np.ptp(found, axis=0).tolist() == [width, height]
    assert len(set(found)) == len(found)


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize(
    ("height", "side", "row_10"),
    [(33, 17, 250), (32, 16, 240), (33, 16, 240), (32, 17, 240), (21, 5, 130)],
)
def test_hexagons_of_odd_sizes(axis, height, side, row_10):
    rows = np.array([[0]] * 10 + [[GRASS]])
    order = 1 if axis == "y" else -1
    found = corners(
        tiles(rows if axis == "y" else rows.T),
        "Ground",
        orientation="hexagonal",
        tile=(30, height)[::order],
        grid=f'hexsidelength="{side}" staggeraxis="{axis}"',
    )
    assert np.min(found, axis=0).tolist() == [0, row_10][::order]


@seeds
def test_hexagons_of_any_size_leave_no_gaps(seed):
    rng = random.Random(seed)
    width, height, side = rng.randint(20, 60), rng.randint(20, 60), rng.randint(1, 17)
    grid = f'hexsidelength="{side}"'
    write_map(tiles([[GRASS] * 3] * 11), "hexagonal", (width, height), grid=grid)
    found = tiled.load("map.tmx", solid="Ground")
    assert found.solids[-1][:, 1].min() == 10 * ((height + side) // 2)
    assert len(level.rooms(found.walls())) == 1


@pytest.mark.parametrize("sixths", range(4))
def test_a_hexagonal_map_turns_tiles_by_sixths(sixths):
    gid = WEDGE | TRANSPOSE * (sixths & 1) | TURN_120 * (sixths >> 1)
    found = corners(tiles([[gid]]), orientation="hexagonal", grid='hexsidelength="8"')
    turn = complex(0.5, math.sqrt(0.75)) ** sixths
    expected = [(z - 8 - 8j) * turn + 8 + 8j for z in (2 + 1j, 10 + 1j, 2 + 5j)]
    assert [complex(*point) for point in found] == pytest.approx(expected, abs=1e-5)


@seeds
def test_a_fitted_images_offset_is_scaled_as_the_image_is(seed):
    rng = random.Random(seed)
    width, height = (32, 16) if seed == 0 else (rng.randint(4, 64), rng.randint(4, 64))
    dx, dy = (4, 0) if seed == 0 else (rng.randint(-9, 9), rng.randint(-9, 9))
    found = corners(
        things(thing(0, height, f'gid="{BLOCK}" width="{width}" height="{height}"')),
        attributes='fillmode="preserve-aspect-fit"',
        extra=f'<tileoffset x="{dx}" y="{dy}"/>',
    )
    side = min(width, height)
    x, y = (width - side) / 2 + dx * side / 16, (height - side) / 2 + dy * side / 16
    assert found == [(x, y), (x + side, y), (x + side, y + side), (x, y + side)]


def test_shapes_on_an_isometric_grid_lie_on_the_tiles_base():
    Path("cubes.tsx").write_text(
        '<tileset name="cubes" tilewidth="32" tileheight="40">'
        '<grid orientation="isometric" width="32" height="16"/>'
        f'<tile id="0"><objectgroup>{block(0, 0, 16, 16).replace("#", "1")}</objectgroup></tile>'
        "</tileset>"
    )
    layers = '<tileset firstgid="1" source="cubes.tsx"/>' + tiles([[0, 1]])
    found = corners(layers, orientation="isometric", tile=(32, 16))
    assert found == [(16, 0), (32, 0), (32, 16), (16, 16)]


def test_an_old_layer_is_moved_by_whole_tiles():
    assert corners(tiles([[BLOCK]], 'x="2" y="-1"'))[0] == (32, -16)


@seeds
def test_a_rectangle_without_height_or_width_is_a_line(seed):
    x, y, length = random.Random(seed).sample(range(1, 99), 3)
    side, end = ("height", (x, y + length)) if seed % 2 else ("width", (x + length, y))
    write_map(things(thing(x, y, f'{side}="{length}"')))
    found = tiled.load("map.tmx")
    assert (found.solids, found.skipped) == ([], [])
    assert [shape.tolist() for shape in found.lines] == [[[x, y], [*end]]]
