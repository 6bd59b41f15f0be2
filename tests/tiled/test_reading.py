"""The forms that files come in, and the errors for damaged ones."""

import base64
import gzip
import json
import math
import random
import re
import struct
import sys
import tracemalloc
import zlib
from pathlib import Path

import numpy as np
import pytest

from segfast import tiled

from support.tiled_maps import (
    BLOCK,
    FLIP_X,
    FLIP_Y,
    FLOOR,
    GRASS,
    block,
    check,
    corners,
    corners_in,
    json_points,
    json_things,
    line,
    run,
    thing,
    things,
    tiles,
    write_json,
    write_json_map,
    write_map,
)
from support.tiled_maps import in_empty_folder as in_empty_folder

seeds = pytest.mark.parametrize("seed", range(8))


SQUARE = [(0, 0), (16, 0), (16, 16), (0, 16)]
ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"


def packed(raw, compression):
    modules = {"zlib": zlib, "gzip": gzip}
    if compression:
        raw = (modules.get(compression) or pytest.importorskip(ZSTD)).compress(raw)
    return base64.b64encode(raw).decode()


def layer_of(text, attributes, size='width="2" height="2"'):
    return f'<layer name="A" {size}><data {attributes}>{text}</data></layer>'


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("form", ["elements", "csv", "", "zlib", "gzip", "zstd"])
def test_each_form_of_tile_data(seed, form):
    rng = np.random.default_rng(seed)
    height, width = rng.integers(2, 9, 2).tolist()
    gids = rng.choice([0, BLOCK, BLOCK | FLIP_X | FLIP_Y], (height, width)).astype("<u4")
    data = gids.ravel().tolist()
    if form == "elements":
        fields, text = {}, "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in data)
    elif form == "csv":
        fields, text = {"encoding": "csv"}, ",\n".join(map(str, data))
    else:
        fields = {"encoding": "base64", "compression": form}
        data = text = packed(gids.tobytes(), form)
    attributes = " ".join(f'{key}="{value}"' for key, value in fields.items())
    write_map(layer_of(f"\n  {text}\n", attributes, f'width="{width}" height="{height}"'))
    write_json_map(
        {"type": "tilelayer", "width": width, "height": height, "data": data} | fields,
        tilesets=[{"firstgid": BLOCK, "source": "cave.tsx"}],
    )
    for path in "map.tmx", "map.tmj":
        found = sorted(solid.min(axis=0)[::-1].tolist() for solid in tiled.load(path).solids)
        assert found == (16 * np.argwhere(gids)).tolist()


@seeds
def test_what_geometry_does_not_need_may_be_missing(seed):
    write_map(tiles([[BLOCK, GRASS]]) + "<imagelayer/>", extra='<image source="absent.png"/>')
    optional = ["tilecount", "infinite", "nextlayerid", "columns", "version", "renderorder"]
    for path in Path("map.tmx"), Path("cave.tsx"):
        names = random.Random(seed).sample(optional, 6 - seed % 4)
        path.write_text(re.sub(f' ({"|".join(names)})="[^"]*"', "", path.read_text()))
    assert corners_in("map.tmx") == SQUARE
    assert tiled.load("map.tmx").skipped == []


def test_a_tileset_without_a_count_has_as_many_tiles_as_its_image():
    sheet = (
        '<tileset firstgid="1" name="old" tilewidth="16" tileheight="16" margin="1" spacing="2">'
        '<image source="old.png" width="54" height="36"/></tileset>'
    )
    write_map(sheet + tiles([[6, 7]]))
    found = tiled.load("map.tmx", solid="old")
    assert len(found.solids) == 1
    assert found.skipped == [tiled.Skipped("Ground", "tiles that are in no tileset", 1)]


def test_json_from_before_tiled_1_2():
    tileset = {
        "firstgid": 1,
        "name": "old",
        "tilewidth": 16,
        "tileheight": 16,
        "tiles": {"0": {"objectgroup": {"objects": [{"width": 16, "height": 16}]}}},
        "tileproperties": {"1": {"wall": "true"}},
    }
    layer = {"type": "tilelayer", "width": 3, "height": 1, "data": [1, 2, 3]}
    write_json_map(layer, tilesets=[tileset])
    assert corners_in("map.tmj", solid="wall") == SQUARE + [(x + 16, y) for x, y in SQUARE]


@pytest.mark.parametrize(
    ("of_tile", "of_image", "top"),
    [
        ("", 'width="8" height="40"', -24),
        ('width="4" height="20"', 'width="8" height="40"', -4),
        ("", "", -14),
    ],
)
def test_a_tile_of_a_collection_has_its_own_size(of_tile, of_image, top):
    Path("tree.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", 8, 30))
    trees = (
        f'<tileset firstgid="1" name="trees" tilewidth="99" tileheight="99"><tile id="3" {of_tile}>'
        f'<image source="tree.png" {of_image}/><objectgroup><object width="2"/></objectgroup>'
        "</tile></tileset>"
    )
    assert corners(trees + tiles([[4]])) == [(0, top), (2, top)]
    if not of_image:
        Path("tree.png").unlink()
        assert tiled.load("map.tmx").skipped[0].reason == "tiles whose size is not known"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_marked_encodings_and_a_namespace(encoding):
    write_map(things(block(0, 0, 16, 16, 'name="é"')))
    text = Path("map.tmx").read_text("utf-8").replace("<map", '<map xmlns="http://mapeditor.org"')
    Path("map.tmx").write_text(text, encoding)
    write_json_map(json_things({"width": 16, "height": 16, "name": "é", "ellipse": False}))
    Path("map.tmj").write_text(Path("map.tmj").read_text(), encoding)
    assert corners_in("map.tmx", solid="é") == corners_in("map.tmj", solid="é") == SQUARE


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_inflation_stops_at_the_layers_size(compression):
    data = packed(bytes(20_000_000), compression)
    write_map(layer_of(data, f'encoding="base64" compression="{compression}"'))
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="layer 'A': its tile data inflates past its size"):
            tiled.load("map.tmx")
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_zstandard_without_its_module_says_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, ZSTD, None)
    write_map(layer_of("AAAA", 'encoding="base64" compression="zstd"'))
    with pytest.raises(ValueError, match=r"Zstandard .* 'pip install backports\.zstd'"):
        tiled.load("map.tmx")


ZLIB = 'encoding="base64" compression="zlib"'
DAMAGED = [
    ("<objectgroup>", "not valid XML (mismatched tag"),
    (things(thing(0, 0, 'template="absent.tx"')), "there is no template file 'absent.tx'"),
    (things(thing(0, 0, 'template="cave.tsx"')), "not a Tiled template, but a 'tileset'"),
    ('<tileset firstgid="1" source="absent.tsx"/>', "there is no tileset file 'absent.tsx'"),
    ('<tileset firstgid="1" source="."/>', "there is no tileset file '.'"),
    ('<tileset firstgid="1" source=":/automap-tiles.tsx"/>', "are not supported"),
    ('<tileset source="cave.tsx"/>', "firstgid must be at least 1"),
    ('<tileset firstgid="1" name="a" fillmode="tile"/>', "the fillmode 'tile' is not supported"),
    (things(block("nan", 0, 2, 2)), "layer 'Walls': object 1: x must be a number"),
    (things(block(0, "1,5", 2, 2)), "object 1: y must be a number"),
    (things(block(0, 0, 1e300, 2)), "object 1: width must be a number"),
    (things(block(4e9, 0, 4e9, 2)), "object 1 is more than 4294967296 pixels from the origin"),
    (things(line("0,0 inf,0")), "object 1: x must be a number"),
    (things(line("0,0 5")), "object 1: y must be a number"),
    (tiles([[BLOCK], [BLOCK, BLOCK]]), "does not hold 1 by 2 tiles, but 3"),
    (tiles([[-1]]), "holds -1, which is no tile's gid"),
    (tiles([["x"]]), "not a list of numbers"),
    (layer_of("AAAA", 'encoding="base64"'), "does not hold 2 by 2 tiles, but 3 bytes"),
    (layer_of("A", 'encoding="base64"'), "not base64"),
    (layer_of("AAAA", ZLIB), "zlib tile data is damaged"),
    (layer_of(packed(bytes(16), "zlib")[:12], ZLIB), "cut short"),
    (layer_of("AAAA", 'encoding="base64" compression="lzma"'), "'lzma' is not supported"),
    (layer_of("AAAA", ZLIB, 'width="999999" height="999999"'), "past the limit"),
    (layer_of("AAAA", ZLIB, 'width="-2" height="-2"'), "width must be zero or more"),
    ("<group>" * 5000 + "</group>" * 5000, "nested too deeply"),
]


@pytest.mark.parametrize(("layers", "cause"), DAMAGED, ids=[cause for _, cause in DAMAGED])
def test_a_damaged_map_is_refused_with_the_cause(layers, cause):
    status, lines = check(FLOOR + layers)
    assert status == 2 and len(lines) == 1
    assert lines[0].startswith("cannot check map.tmx: ") and cause in lines[0]


def test_too_many_corners_are_refused_before_they_are_made():
    vast = '<object width="1e9" height="1e9"><ellipse/></object>'
    write_map(
        tiles([[GRASS] * 100] * 100), extra=f'<tile id="2"><objectgroup>{vast}</objectgroup></tile>'
    )
    with pytest.raises(ValueError, match="past the limit of 16777216 corners"):
        tiled.load("map.tmx")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.tmx", "", "the file is empty"),
        ("a.tmj", "", "the file is empty"),
        ("a.json", " \n", "the file is empty"),
        ("a.tmj", '{"a": 1', "not valid JSON .* line 1 column 8"),
        ("a.tmj", "[]", "a map must be an object"),
        ("a.json", '{"name": "package"}', "not a Tiled map"),
        ("a.tmx", "<tileset/>", "not a Tiled map, but a 'tileset'"),
        ("a.tmx", '<?xml version="1.0" encoding="none"?><map/>', "not valid XML"),
        ("a.tmx", '<map orientation="oblique"/>', "'oblique' maps are not supported"),
        ("a.tmx", '<map orientation="isometric"/>', "tileheight must be at least 1"),
    ],
)
def test_a_file_that_is_no_map(name, text, cause):
    Path(name).write_text(text)
    with pytest.raises(ValueError, match=cause):
        tiled.load(name)


@pytest.mark.parametrize("item", [{"y": None}, {"polyline": json_points((0, 0), (9, None))}])
def test_a_null_coordinate_is_not_taken_for_zero(item):
    write_json_map(json_things(item))
    with pytest.raises(ValueError, match="object 1: y must be a number, not null"):
        tiled.load("map.tmj")


@seeds
def test_a_blank_file_is_named_as_the_cause(seed):
    name = ["map.tmx", "cave.tsx", "door.tx", "door.tj"][seed % 4]
    write_map(things(thing(0, 0, f'template="{name}"')))
    Path(name).write_text("".join(random.Random(seed).choices(" \t\n", k=seed // 4 * 9)))
    status, lines = run("map.tmx")
    assert status == 2 and re.search(f"{name}'?: the file is empty$", lines[0])


def test_a_missing_map():
    with pytest.raises(FileNotFoundError, match=r"there is no map file 'absent\.tmx'"):
        tiled.load("absent.tmx")


def places_in(values):
    for key, value in values.items() if isinstance(values, dict) else enumerate(values):
        yield values, key
        if isinstance(value, dict | list):
            yield from places_in(value)


@pytest.mark.parametrize(
    "wrong",
    [None, True, -1, 0, 0.5, 10**400, math.nan, "x", [], [[1]], {"x": {}}],
    ids=lambda x: repr(x)[:9],
)
def test_no_value_in_any_place_gives_a_traceback(wrong):
    tags = {"name": "a", "type": "b", "properties": [{"name": "c", "type": "float", "value": 1}]}
    shape = {"x": 1, "y": 1, "width": 4, "height": 4, "rotation": 9, "capsule": True}
    tile = {"id": 0, "image": "a.png", "imagewidth": 8, "imageheight": 8, **tags}
    tileset = {
        "firstgid": 1,
        "name": "set",
        "tileoffset": {"x": 1},
        "grid": {"orientation": "isometric", "width": 8, "height": 4},
        "tiles": [tile | {"objectgroup": {"objects": [shape]}}],
    }
    chunk = {"x": 0, "width": 2, "height": 1, "data": [1, 0]}
    binary = {"width": 1, "height": 1, "encoding": "base64", "data": "AQAAAA=="}
    layers = [{"type": "tilelayer", "chunks": [chunk]}, {"type": "tilelayer", **binary}]
    items = {"gid": 1, "width": 9, **tags}, {"polygon": json_points((0, 0), (9, 0), (0, 9))}
    group = {"type": "group", "offsetx": 1, "layers": [*layers, json_things(*items, {"gid": 1})]}
    write_json_map(group, tilesets=[tileset], orientation="hexagonal", hexsidelength=4)
    whole = json.loads(Path("map.tmj").read_text())
    statuses = set()
    for owner, key in list(places_in(whole)):
        right, owner[key] = owner[key], wrong
        write_json("map.tmj", whole)
        owner[key] = right
        statuses.add(run("map.tmj", "--spawn", "a")[0])
    assert {1, 2} <= statuses <= {0, 1, 2, 3}
