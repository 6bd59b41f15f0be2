"""The Tiled checker, on small maps written here."""

import base64
import importlib
import json
import zlib
from pathlib import Path

import numpy as np
import pytest

from support.examples import EXAMPLES, needs, run_example

run = pytest.fixture(run_example, name="run")

FLIP_X, FLIP_Y, TRANSPOSE = 1 << 31, 1 << 30, 1 << 29
BLOCK, WEDGE, GRASS, WATER = 11, 12, 13, 14
TILES = """
<tileset name="cave" tilewidth="16" tileheight="16" tilecount="4" columns="4" {attributes}>
 <tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
 <tile id="1"><objectgroup><object id="1" x="2" y="1"><polygon points="0,0 8,0 0,4"/></object>
 </objectgroup></tile>
 <tile id="3" type="water"><properties><property name="deep" type="bool" value="true"/></properties>
 </tile>{extra}
</tileset>"""


@pytest.fixture(autouse=True)
def _imports(monkeypatch):
    needs("pytiled_parser")
    monkeypatch.syspath_prepend(EXAMPLES)  # as Python does for a script


def write_map(layers, orientation="orthogonal", tile=(16, 16), attributes="", extra="", grid=""):
    Path("cave.tsx").write_text(TILES.format(attributes=attributes, extra=extra).strip())
    Path("map.tmx").write_text(
        f'<map version="1.10" tiledversion="1.10.2" orientation="{orientation}" infinite="0" '
        f'renderorder="right-down" width="9" height="9" tilewidth="{tile[0]}" '
        f'tileheight="{tile[1]}" nextlayerid="9" nextobjectid="99" {grid}>'
        f'<tileset firstgid="{BLOCK}" source="cave.tsx"/>{layers}</map>',
        encoding="utf-8",
    )


def thing(x, y, attributes="", shape=""):
    return f'<object id="#" x="{x}" y="{y}" {attributes}>{shape}</object>'


def line(points, x=0, y=0, attributes=""):
    return thing(x, y, attributes, f'<polyline points="{points}"/>')


def block(x, y, width, height, attributes=""):
    return thing(x, y, f'width="{width}" height="{height}" {attributes}')


def start(x, y):
    return thing(x, y, 'name="start"', "<point/>")


def things(*items, attributes='name="Walls"'):
    numbered = (item.replace("#", str(number), 1) for number, item in enumerate(items, 1))
    return f"<objectgroup {attributes}>{''.join(numbered)}</objectgroup>"


def tiles(rows, attributes='name="Ground"'):
    data = ",".join(str(gid) for row in rows for gid in row)
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    return f'<layer {attributes} {size}><data encoding="csv">{data}</data></layer>'


def ring(wall, floor=0):
    return [[wall] * 3, [wall, floor, wall], [wall] * 3]


@pytest.fixture
def check(run):
    def check(layers, *arguments, **options):
        write_map(layers, **options)
        return run("check_tiled.py", "map.tmx", *arguments)

    return check


@pytest.fixture
def corners(run):
    """Those of every shape of a map."""

    def corners(layers, solid=(), **options):
        write_map(layers, **options)
        reader = importlib.import_module("tiled_map")
        shapes = reader.Shapes(Path("map.tmx"), reader.Choice([], [], [*solid], [], []))
        return [tuple(p) for wall in shapes.walls for p in wall.copies.reshape(-1, 2).tolist()]

    return corners


def test_the_cellar_is_as_the_manual_shows(run):
    arguments = ["--layer", "Collision", "--gap", "2", "--spawn", "start"]
    status, lines = run("check_tiled.py", EXAMPLES / "cellar.tmx", *arguments)
    page = (EXAMPLES.parent / "docs" / "tiled.md").read_text(encoding="utf-8")
    assert status == 1
    assert "\n".join([" ".join(["examples/cellar.tmx", *arguments]), *lines, "```"]) in page
    assert Path("cellar.svg").read_text().count('class="finding"') == 2


def test_offsets_add_up_and_objects_turn_about_their_position(corners):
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
def test_a_tiles_shapes_are_flipped_with_it(corners, flips, expected):
    assert corners(tiles([[0, WEDGE | flips]])) == [(x + 16, y) for x, y in expected]


def test_a_large_tile_stands_on_its_cells_bottom_left_corner(corners):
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
def test_tile_objects(corners, attributes, of_tileset, expected):
    assert corners(things(thing(100, 100, attributes)), attributes=of_tileset)[0] == expected


@pytest.mark.parametrize("wrap", ["{}", "<group>{}</group>"])
def test_templates(corners, wrap):
    Path("wedge.tx").write_text(
        '<template><tileset firstgid="1" source="cave.tsx"/><object gid="2"/></template>'
    )
    Path("post.tx").write_text('<template><object><polyline points="0,0 0,5"/></object></template>')
    layer = things(
        thing(0, 16, 'template="wedge.tx"'), thing(9, 9, 'template="post.tx" rotation="90"')
    )
    assert corners(wrap.format(layer)) == [(2, 1), (10, 1), (2, 5), (9, 9), (4, 9)]


def test_a_template_may_bring_its_own_tileset(check):
    Path("own.tsx").write_text(TILES.format(attributes="", extra="").strip().replace("cave", "own"))
    Path("wedge.tx").write_text(
        '<template><tileset firstgid="1" source="own.tsx"/><object gid="2"/></template>'
    )
    assert check(things(thing(0, 16, 'template="wedge.tx"'))) == (
        0,
        ["objects: 0, tiles: 1, walls: 3, skipped: 0, faults: 0; see map.svg"],
    )


def test_the_chunks_of_an_infinite_map(corners):
    data = base64.b64encode(zlib.compress(np.array([0, 0, 0, WEDGE], "<u4").tobytes())).decode()
    chunk = f'<chunk x="-4" y="2" width="2" height="2">{data}</chunk>'
    data = f'<data encoding="base64" compression="zlib">{chunk}</data>'
    assert corners(f'<layer width="9" height="9">{data}</layer>')[0] == (-46, 49)


def test_an_isometric_map_is_checked_in_its_objects_coordinates(corners):
    post = things(line("0,0 8,0", 5, 5), attributes='offsetx="0" offsety="3"')
    found = corners(tiles([[0, GRASS]]) + post, ["Ground"], orientation="isometric", tile=(32, 16))
    assert found == [(16, 0), (32, 0), (32, 16), (16, 16), (8, 8), (16, 8)]


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("index", ["odd", "even"])
@pytest.mark.parametrize(("orientation", "area"), [("hexagonal", 192), ("staggered", 128)])
def test_staggered_cells_fit_together(check, axis, index, orientation, area):
    grid = f'staggeraxis="{axis}" staggerindex="{index}" hexsidelength="8"'
    rows = [[0 if (x, y) == (2, 2) else GRASS for x in range(5)] for y in range(5)]
    centre = [48 if index == "even" else 40, 32 if orientation == "hexagonal" else 24]
    layers = tiles(rows) + things(start(*centre[:: 1 if axis == "y" else -1]))
    flags = "--solid", "Ground", "--spawn", "start"
    status, lines = check(layers, *flags, orientation=orientation, grid=grid)
    assert status == 0 and lines[0].endswith(f"is sealed in a room of area {area}")


def test_an_ellipse_is_a_close_polygon(corners):
    found = np.array(corners(things(thing(0, 0, 'width="200" height="200"', "<ellipse/>"))))
    middles = (found + np.roll(found, 1, axis=0)) / 2
    assert np.allclose(np.hypot(*(found - 100).T), 100)
    assert np.hypot(*(middles - 100).T).min() > 99.95


def test_json_and_a_rectangle_without_height(run):
    common = {"name": "", "visible": True, "rotation": 0, "y": 0, "height": 0}
    items = [common | {"id": 1, "x": 0, "width": 9}, common | {"id": 2, "x": 10, "width": 9}]
    layer = {"type": "objectgroup", "draworder": "index", "opacity": 1, "objects": items}
    sizes = dict.fromkeys(["width", "height", "tilewidth", "tileheight", "nextobjectid"], 9)
    level = {"version": "1.10", "orientation": "orthogonal", "renderorder": "right-down", **sizes}
    text = json.dumps(level | {"tilesets": [], "layers": [layer | {"name": "", "visible": True}]})
    Path("map.tmj").write_text(text, encoding="utf-8-sig")
    assert run("check_tiled.py", "map.tmj") == (
        1,
        [
            "gap of 1 at a loose end at (9, 0): object 1 and object 2",
            "objects: 2, tiles: 0, walls: 2, skipped: 0, faults: 1; see map.svg",
        ],
    )
    Path("map.tmj").write_text(text.replace('"x": 10', '"x": null'))
    status, lines = run("check_tiled.py", "map.tmj")
    assert status == 2 and "not the kind of number" in lines[-1]
    Path("map.tmj").write_text(text[:-1])
    status, lines = run("check_tiled.py", "map.tmj")
    assert status == 2 and f"line 1 column {len(text)}" in lines[-1]


@pytest.mark.parametrize(
    "items",
    [
        [block(0, 0, 50, 10), block(20, 10, 10, 10), block(45, 5, 20, 20)],
        [block(0, 0, 50, 10), line("0,0 9,-9", 20, 0), line("0,5 9,-9", 35, 0)],
        [block(0, 0, 50, 8), line("0,-20 0,7", 20, 0), line("0,-20 0,4", 1, 0)],  # sunk deep
        [line("0,0 50,0"), line("20,0 20,9")],
        [block(0, 0, 50, 10), block(20, -20, 10, 21), block(10, 9, 60, 0.5)],
        [thing(0, 0, "", '<polygon points="0,0 40,0 40,20 20,1 0,20"/>')],  # a thin neck
    ],
)
def test_how_designers_draw_is_no_fault(check, items):
    status, lines = check(things(*items))
    assert (status, lines[:-1]) == (0, [])


def test_a_room_drawn_as_a_solid_does_not_hide_its_contents_in_silence(check):
    layer = things(block(0, 0, 50, 50, 'name="hall"'), block(1, 9, 9, 9))
    status, lines = check(layer)
    assert status == 3 and "inside other solids (see --hollow" in lines[0]
    assert check(layer, "--hollow", "hall")[1][0].startswith("gap of 1 at (1, ")


def test_a_line_in_a_room_drawn_as_a_solid_is_still_checked(check):
    status, lines = check(things(block(0, 0, 50, 50), line("20,0 20,49")))
    assert status == 1 and lines[0].startswith("gap of 1 at a loose end at (20, 49)")


def test_a_cameras_bounds_do_not_pass_the_tiles_within(check):
    layers = tiles([[BLOCK, 0, BLOCK]]) + things(block(-9, -9, 99, 99, 'name="camera"'))
    status, lines = check(layers)
    assert status == 3 and "skipped: 1, faults: 0" in lines[-1]
    assert check(layers, "--ignore", "camera")[0] == 0


def test_one_buried_solid_among_many_is_a_note(check):
    status, lines = check(things(block(0, 0, 50, 50), block(9, 9, 9, 9), block(60, 0, 9, 9)))
    assert status == 0 and lines[0].startswith("note: objects or tile layers wholly inside")


def test_gaps_at_loose_ends_come_first(check):
    knot = thing(0, 50, "", '<polygon points="0,0 20,20 20,0 0,20"/>')
    solids = block(0, 0, 20, 20), thing(21, 10, "", '<polygon points="0,0 9,-9 9,9"/>')
    status, lines = check(things(knot, *solids, line("0,0 0,-9", 10, -1.5, 'name="post"')))
    assert status == 1
    assert lines[:-1] == [
        "gap of 1.5 at a loose end at (10, -1.5): object 4 'post' and object 2",
        "gap of 1 at (21, 10): object 3 and object 2",
        "crossing at (10, 60): object 1",
    ]


def test_repeats_share_a_line(check):
    status, lines = check(tiles([[BLOCK, 0, BLOCK, 0, BLOCK]]), "--gap", "16")
    assert status == 1 and len(lines) == 2 and lines[0].endswith("more like it)")


@pytest.mark.parametrize("end", ["66.6667", "66.6567", "66.6767"])
def test_six_digits_are_no_gap_and_no_leak(check, end):
    hall = line("0,0 -100,0 -100,50 0,50", 1033.33), line(f"0,0 {end},0", 1033.33)
    rest = line("0,-0.001 0,50 -66.6667,50", 1100), start(1000, 20)
    status, lines = check(things(*hall, *rest), "--spawn", "start")
    assert status == 0 and "is sealed in" in lines[-2]


@pytest.mark.parametrize(
    ("layers", "flags", "status", "words"),
    [
        (tiles(ring(BLOCK, GRASS)), [], 0, "is sealed in a room of area 256"),
        (tiles(ring(GRASS)), ["--solid", "Ground"], 0, "is sealed in a room of area 256"),
        (tiles(ring(GRASS), 'class="rock"'), ["--solid", "rock"], 0, "is sealed in"),
        (tiles(ring(WATER, GRASS)), ["--solid", "water"], 0, "is sealed in"),
        (tiles(ring(WATER, GRASS)), ["--solid", "deep"], 0, "is sealed in"),
        (tiles(ring(GRASS, WATER)), ["--solid", "cave:2"], 0, "is sealed in"),
        (tiles(ring(BLOCK)[:2]), [], 1, "is not sealed in"),
        (tiles(ring(BLOCK, BLOCK)), [], 1, "is inside a solid, by tile 0 of 'cave'"),
        (things(block(0, 0, 50, 50)), [], 1, "is inside a solid, by object 1"),
        (things(block(0, 0, 50, 50)), ["--hollow", "Walls"], 0, "sealed in a room of area 2500"),
        (things(block(0, 24, 50, 9), line("0,24 0,0 50,0 50,24")), [], 0, "is sealed in"),
        (things(line("24,0 24,50")), [], 1, "is on a wall of object 1"),
        (things(block(0, 0, 50, 24)), [], 1, "is on a wall of object 1"),  # a ceiling
        (
            things(line("0,1 0,50 50,50 50,0 0,0")),
            [],
            1,
            "would be with the gaps of up to 2 closed",
        ),
    ],
)
def test_a_spawn(check, layers, flags, status, words):
    found = check(layers + things(start(24, 24), attributes=""), "--spawn", "start", *flags)
    assert found[0] == status
    assert found[1][-2].startswith("spawn at (24, 24): object 1 'start' ") and words in found[1][-2]
    assert ("not sealed in" in Path("map.svg").read_text()) == bool(status)


def test_a_spawn_with_a_size_is_its_centre_and_no_wall(check):
    hero = thing(16, 32, f'gid="{BLOCK}" type="hero"')
    status, lines = check(tiles(ring(BLOCK)) + things(hero), "--spawn", "hero")
    assert (status, lines[0]) == (0, "spawn at (24, 24): object 1 is sealed in a room of area 256")


FLOOR = things(line("0,200 100,200"), attributes='name="Floor"')


@pytest.mark.parametrize(
    ("layer", "orientation", "reason"),
    [
        (tiles([[GRASS, WATER]], 'name="A"'), "orthogonal", "tiles without collision shapes"),
        (tiles([[99, 1]], 'name="A"'), "orthogonal", "tiles that are in no tileset"),
        (tiles([[WEDGE | TRANSPOSE] * 2], 'name="A"'), "hexagonal", "turned tiles of a hexagonal"),
        (
            f"""<group parallaxx="0.5">{tiles([[BLOCK, BLOCK]], 'name="A"')}</group>""",
            "orthogonal",
            "things that move with parallax",
        ),
        *(
            (things(item, item, attributes='name="A"'), "orthogonal", reason)
            for item, reason in [
                (thing(0, 0, f'gid="{GRASS}"'), "tiles without collision shapes"),
                (thing(0, 0, 'height="5"'), "shapes without a width"),
                (line("0,0"), "shapes with fewer than two points"),
            ]
        ),
    ],
)
def test_what_is_skipped_is_in_the_verdict(check, layer, orientation, reason):
    status, lines = check(FLOOR + layer, orientation=orientation)
    assert status == 3 and lines[0].startswith(f"skipped 2 in layer 'A': {reason}")
    assert "skipped: 2, faults: 0" in lines[-1]
    for flags in ("--ignore", "A"), ("--layer", "Floor"):
        assert check(FLOOR + layer, *flags, orientation=orientation)[0] == 0


def test_the_picture_can_be_a_close_look(check):
    assert check(FLOOR, "--svg", "close.svg", "--view", "-5", "190", "15", "210")[0] == 0
    assert "(-5, 190) to (15, 210)" in Path("close.svg").read_text()


@pytest.mark.parametrize(
    ("layers", "arguments", "cause"),
    [
        ("<objectgroup>", [], "cannot read it (mismatched tag"),
        (things(thing(0, 0, 'width="5"')), [], "the attribute 'height' is missing"),
        (things(thing(0, 0, 'template="absent.tx"')), [], "absent.tx"),
        (things(), ["--layer", "walls"], "no layer 'walls'"),
        (things(), ["--spawn", "start"], "no object 'start'"),
        (things(), ["--solid", "rock"], "no name 'rock'"),
        (things(), ["--layer", "Walls"], "no shape or solid tile"),
        (things(block("nan", 0, 2, 2)), [], "object 1: "),
        (things(line("0,0 inf,0")), [], "object 1: "),
        (tiles([[BLOCK], [BLOCK, BLOCK]]), [], "does not hold 1 by 2 tiles"),
        ("", ["--gap", "-1"], "gap"),
        ("", ["--svg", "absent/map.svg"], "absent"),
    ],
)
def test_a_map_that_cannot_be_checked(check, layers, arguments, cause):
    status, lines = check(FLOOR + layers, *arguments)
    assert status == 2
    assert lines[-1].startswith("cannot check map.tmx: ") and cause in lines[-1]


def test_the_picture_never_replaces_a_map(check):
    assert check(FLOOR, "--svg", "map.tmx")[0] == 2
    assert Path("map.tmx").read_text().startswith("<map")


def test_an_oblique_map_is_refused(check):
    assert check(FLOOR, orientation="oblique") == (
        2,
        ["cannot check map.tmx: oblique maps are not supported"],
    )
