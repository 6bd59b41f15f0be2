"""What `load` gives, and how names choose it."""

import random
from pathlib import Path

import pytest

from segfast import SegmentIndex, level, tiled

from support.manual import ROOT
from support.tiled_maps import (
    FLOOR,
    GRASS,
    WATER,
    block,
    corners_in,
    json_things,
    line,
    properties,
    ring,
    run,
    thing,
    things,
    tiles,
    write_json_map,
    write_map,
)
from support.tiled_maps import in_empty_folder as in_empty_folder

seeds = pytest.mark.parametrize("seed", range(8))

CELLAR = ROOT / "examples" / "cellar.tmx"


def test_the_parts_go_straight_into_the_level_tools():
    cellar = tiled.load(CELLAR, layer="Collision")
    assert repr(cellar) == "<Map: solids: 4, lines: 3, points: 1, skipped: 0>"
    assert set(level.outline(cellar.solids).source.tolist()) == {0, 1, 2, 3}
    assert len(SegmentIndex.from_polylines(cellar.lines)) == 12
    assert SegmentIndex(cellar.walls()).raycast(cellar.point("start"), (-1, 0)).point == (16, 48)
    assert not level.check(cellar.walls())


def test_the_class_points_to_load():
    with pytest.raises(TypeError, match=r"tiled\.load\(path\)"):
        tiled.Map(CELLAR)


def test_the_walls_have_no_gap_that_saving_opened():
    write_map(things(line("0,0 -9,0 -9,50 0,50", 1033.33), line("0,0 9,0 9,50 0,50", 1033.34)))
    assert len(level.rooms(tiled.load("map.tmx").walls())) == 1


def test_walls_that_may_be_incomplete_are_refused():
    write_map(FLOOR + tiles(ring(GRASS)))
    found = tiled.load("map.tmx")
    assert found.skipped == [tiled.Skipped("Ground", "tiles without collision shapes", 8)]
    with pytest.raises(ValueError, match=r"skipped 8 in layer 'Ground': .* solid="):
        found.walls()
    assert len(tiled.load("map.tmx", ignore="Ground").walls()) == 1
    walls = tiled.load("map.tmx", layer="Ground", solid="Ground").walls()
    assert sorted(room.area for room in level.rooms(walls)) == [16 * 16, 8 * 16 * 16]


def test_walls_that_may_hold_triggers_are_refused():
    with pytest.raises(ValueError, match="layer 'Crates'; layer 'Gameplay'; layer 'Walls'"):
        tiled.load(CELLAR).walls()


def test_a_map_without_walls_has_none():
    write_map("")
    assert tiled.load("map.tmx").walls().shape == (0, 2, 2)


def test_points():
    coins = [thing(x, 5, 'type="coin"', "<point/>") for x in (1, 2)]
    marker, hero = thing(7, 8, 'name="exit"'), block(0, 0, 4, 6, 'name="hero"')
    write_map(FLOOR + things(*coins, marker, hero))
    found = tiled.load("map.tmx", layer="Floor", spawn="hero")
    points = {name: some.tolist() for name, some in found.points.items()}
    assert points == {"coin": [[1, 5], [2, 5]], "exit": [[7, 8]], "hero": [[2, 3]]}
    assert found.point("exit") == (7, 8)
    with pytest.raises(ValueError, match="has 2 points 'coin'"):
        found.point("coin")
    with pytest.raises(ValueError, match="has no point 'door'"):
        found.point("door")
    assert [*tiled.load("map.tmx", ignore="coin").points] == ["exit"]


@pytest.mark.parametrize(
    ("value", "other", "typed"),
    [("static", "dynamic", "static"), (3, 4, "3"), (2.0, 2.5, "2"), (False, True, "false")],
)
@pytest.mark.parametrize("path", ["map.tmx", "map.tmj"])
def test_a_propertys_value_chooses(value, other, typed, path):
    values = [other, value]
    listed = (f'<tile id="{n}">{properties(bodyType=v)}</tile>' for n, v in enumerate(values))
    write_map(f'<tileset firstgid="1" name="a">{"".join(listed)}</tileset>' + tiles([[2, 1]]))
    listed = [
        {"id": n, "properties": [{"name": "bodyType", "value": v}]} for n, v in enumerate(values)
    ]
    write_json_map(
        {"type": "tilelayer", "width": 2, "height": 1, "data": [2, 1]},
        tilesets=[{"firstgid": 1, "name": "a", "tiles": listed}],
    )
    assert corners_in(path, solid=f"bodyType={typed}") == [(0, 0), (16, 0), (16, 16), (0, 16)]
    assert run(path, "--solid", f"bodyType={typed}")[1][-1].startswith("objects: 0, tiles: 1,")


@seeds
def test_a_value_chooses_only_the_objects_that_have_it(seed):
    kinds = ["static", *random.Random(seed).choices(["static", "dynamic", "static2"], k=9)]
    bodies = (thing(9 * n, 0, 'width="4"', properties(bodyType=k)) for n, k in enumerate(kinds))
    write_map(things(*bodies))
    left = [x for x, _ in corners_in("map.tmx", ignore="bodyType=static")[::2]]
    assert left == [9 * n for n, kind in enumerate(kinds) if kind != "static"]


def test_a_member_of_a_class_chooses():
    body = f'<properties><property name="body" type="class">{properties(sensor=True)}</property>'
    write_map(things(thing(0, 0, 'width="5"', f"{body}</properties>")))
    body = {"name": "body", "type": "class", "value": {"sensor": True}}
    write_json_map(json_things({"width": 5, "properties": [body]}))
    for path in "map.tmx", "map.tmj":
        assert corners_in(path) and not corners_in(path, ignore="body.sensor")


def test_an_objects_own_property_overrides_its_tiles_and_its_templates():
    Path("pool.tx").write_text(
        f'<template><object width="4" height="4">{properties(deep=True)}</object></template>'
    )
    for source in f'gid="{WATER}"', 'template="pool.tx"':
        write_map(things(thing(0, 0, source), thing(50, 0, source, properties(deep=False))))
        found = corners_in("map.tmx", solid="Walls", ignore="deep")
        assert len(found) == 4 and min(found)[0] == 50


def test_one_collision_shape_can_be_left_out():
    shapes = '<object width="3"/><object width="9" type="sensor"/>'
    write_map(tiles([[GRASS]]), extra=f'<tile id="2"><objectgroup>{shapes}</objectgroup></tile>')
    assert corners_in("map.tmx", ignore="sensor") == [(0, 0), (3, 0)]


@pytest.mark.parametrize(
    ("choice", "words"),
    [
        ({"layer": "walls"}, r"no layer 'walls', only \['Walls'\]"),
        ({"spawn": "Walls"}, "no object 'Walls'"),
        ({"solid": "crate 7 "}, r"no name 'crate 7 '; the nearest are \['crate 7',"),
        ({"ignore": ["cave:4"]}, "no name 'cave:4'"),
        ({"hollow": "deep=no"}, "no name 'deep=no'"),
    ],
)
def test_a_name_that_the_map_lacks(choice, words):
    write_map(things(*(block(9 * n, 0, 4, 4, f'name="crate {n}"') for n in range(20))))
    with pytest.raises(ValueError, match=words):
        tiled.load("map.tmx", **choice)


@pytest.mark.parametrize("keyword", ["solid", "hollow"])
def test_a_layer_cannot_be_called_a_wall_and_left_out(keyword):
    crate = '<object x="9" width="4" height="4"/>'
    layers = [f'<objectgroup name="{name}">{crate}</objectgroup>' for name in "AB"]
    write_map("".join(layers))
    with pytest.raises(ValueError, match=r"layer 'B' is named as a wall.*\['A'\]"):
        tiled.load("map.tmx", layer="A", **{keyword: "B"})
    assert len(tiled.load("map.tmx", layer="A", ignore="B").solids) == 1
    both = tiled.load("map.tmx", layer=["A", "B"], **{keyword: "B"})
    assert len(both.solids) + len(both.lines) == 2


@pytest.mark.parametrize("names", [None, 3, [3], b"Walls"])
def test_names_are_text(names):
    with pytest.raises(TypeError, match="layer must be a name or a list of names"):
        tiled.load(CELLAR, layer=names)
