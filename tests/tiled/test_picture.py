"""The checker's picture, and the files that it leaves alone."""

import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from segfast import level

from support.tiled_maps import (
    BLOCK,
    FLOOR,
    check,
    json_points,
    json_things,
    run,
    tiles,
    write_json_map,
)
from support.tiled_maps import in_empty_folder as in_empty_folder


def test_the_picture_can_be_a_close_look():
    assert check(FLOOR, "--svg", "close.svg", "--view", "-5", "190", "15", "210")[0] == 0
    assert "(-5, 190) to (15, 210)" in Path("close.svg").read_text()


def test_the_picture_never_replaces_a_map():
    assert check(FLOOR, "--svg", "map.tmx")[0] == 2
    assert Path("map.tmx").read_text().startswith("<map")


def drawing():
    return b'<svg xmlns="http://www.w3.org/2000/svg"><circle r="9"/></svg>'


def from_the_library():
    return level.to_svg([(0, 0, 1, 1)]).encode()


def retouched():
    check(FLOOR, "--svg", "first.svg")
    return Path("first.svg").read_bytes().replace(b"</svg>", b'<circle r="9"/></svg>')


@pytest.mark.parametrize("make", [drawing, from_the_library, retouched])
def test_someone_elses_picture_is_never_replaced(make):
    art = make()
    Path("map.svg").write_bytes(art)
    for _ in range(2):
        status, lines = check(FLOOR)
        assert status == 0 and lines[-1].endswith("see map.check.svg")
    Path("map.check.svg").write_bytes(art)
    for flags in [], ["--svg", "map.svg"]:
        status, lines = check(FLOOR, *flags)
        assert status == 2 and "delete it if it is not needed, or give another name" in lines[-1]
    assert Path("map.svg").read_bytes() == Path("map.check.svg").read_bytes() == art


@pytest.mark.parametrize("seed", range(8))
def test_one_changed_byte_makes_a_picture_someone_elses(seed):
    check(FLOOR)
    art = bytearray(Path("map.svg").read_bytes())
    art[random.Random(seed).randrange(len(art))] ^= 1
    Path("map.svg").write_bytes(art)
    assert check(FLOOR)[1][-1].endswith("see map.check.svg")
    assert Path("map.svg").read_bytes() == art


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
@pytest.mark.parametrize("flags", [[], ["--svg", "map.svg"]])
def test_its_own_picture_is_replaced(line_end, flags):
    check(FLOOR)
    Path("map.svg").write_bytes(Path("map.svg").read_bytes().replace(b"\n", line_end))
    assert check(tiles([[BLOCK]]), *flags)[0] == 0
    assert "4 segments" in Path("map.svg").read_text()


def test_names_stay_text():
    name = "</text><script>&\x1b[2J\n\ud800"
    room = {"polyline": json_points((0, 1), (0, 9), (9, 9), (9, 0), (0, 0)), "name": name}
    spawn = {"point": True, "x": 4, "y": 4, "name": name, "type": "hero"}
    write_json_map(json_things(room, spawn), {"type": name, "name": name})
    status, lines = run("map.tmj", "--spawn", "hero")
    assert status == 1 and len(lines) == 5 and all(map(str.isprintable, lines))
    picture = ElementTree.parse("map.svg").getroot()
    assert repr(name) in "".join(picture.itertext())
    assert not picture.findall(".//{*}script")
