"""Writing small Tiled maps in the current folder, and reading or checking them."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from segfast import tiled
from segfast.__main__ import main

FLIP_X, FLIP_Y, TRANSPOSE, TURN_120 = 1 << 31, 1 << 30, 1 << 29, 1 << 28
BLOCK, WEDGE, GRASS, WATER = 11, 12, 13, 14
TILES = """
<tileset name="cave" tilewidth="16" tileheight="16" tilecount="4" columns="4" {attributes}>
 <tile id="0"><objectgroup><object id="1" x="0" y="0" width="16" height="16"/></objectgroup></tile>
 <tile id="1"><objectgroup><object id="1" x="2" y="1"><polygon points="0,0 8,0 0,4"/></object>
 </objectgroup></tile>
 <tile id="3" type="water"><properties><property name="deep" type="bool" value="true"/></properties>
 </tile>{extra}
</tileset>"""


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


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """A test module imports this, to run each of its tests in a folder of its own."""
    monkeypatch.chdir(tmp_path)


def write_json(name, values):
    Path(name).write_text(json.dumps(values), encoding="utf-8")


def write_json_map(*layers, **fields):
    common = {"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16}
    write_json("map.tmj", common | {"layers": layers} | fields)


def json_things(*items):
    numbered = [{"id": number} | item for number, item in enumerate(items, 1)]
    return {"type": "objectgroup", "name": "Walls", "objects": numbered}


def json_points(*points):
    return [{"x": x, "y": y} for x, y in points]


def properties(**values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    each = (
        f'<property name="{name}" type="{kinds[type(value)]}" value="{str(value).lower()}"/>'
        for name, value in values.items()
    )
    return f"<properties>{''.join(each)}</properties>"


FLOOR = things(line("0,200 100,200"), attributes='name="Floor"')


def run(*arguments):
    """The exit status of `segfast check`, and the lines that it prints."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(printed):
        status = main(["check", *map(str, arguments)])
    return status, printed.getvalue().splitlines()


def check(layers, *arguments, **options):
    write_map(layers, **options)
    return run("map.tmx", *arguments)


def corners_in(path, **choices):
    """Those of every solid of a map, and then of every line."""
    found = tiled.load(path, **choices)
    return [tuple(point) for shape in found.solids + found.lines for point in shape.tolist()]


def corners(layers, solid=(), **options):
    write_map(layers, **options)
    return corners_in("map.tmx", solid=solid)
