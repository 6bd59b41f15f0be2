"""Templates, and what an instance overrides."""

import random
from pathlib import Path

import pytest

from segfast import tiled

from support.tiled_maps import (
    FLIP_X,
    GRASS,
    TILES,
    WEDGE,
    check,
    corners,
    json_points,
    json_things,
    line,
    run,
    start,
    thing,
    things,
    tiles,
    write_json,
    write_json_map,
    write_map,
)
from support.tiled_maps import in_empty_folder as in_empty_folder

seeds = pytest.mark.parametrize("seed", range(8))


@pytest.mark.parametrize("wrap", ["{}", "<group>{}</group>"])
def test_templates(wrap):
    Path("wedge.tx").write_text(
        '<template><tileset firstgid="1" source="cave.tsx"/><object gid="2"/></template>'
    )
    Path("post.tx").write_text('<template><object><polyline points="0,0 0,5"/></object></template>')
    layer = things(
        thing(0, 16, 'template="wedge.tx"'), thing(9, 9, 'template="post.tx" rotation="90"')
    )
    assert corners(wrap.format(layer)) == [(2, 1), (10, 1), (2, 5), (9, 9), (4, 9)]


def test_a_template_may_bring_its_own_tileset():
    Path("own.tsx").write_text(TILES.format(attributes="", extra="").strip().replace("cave", "own"))
    Path("wedge.tx").write_text(
        '<template><tileset firstgid="1" source="own.tsx"/><object gid="2"/></template>'
    )
    assert check(things(thing(0, 16, 'template="wedge.tx"'))) == (
        0,
        ["objects: 0, tiles: 1, walls: 3, skipped: 0, faults: 0; see map.svg"],
    )


def room_with_doorway(width):
    """The doorway runs from (20, 0) along x."""
    return [(20, 0), (0, 0), (0, 60), (99, 60), (99, 0), (20 + width, 0)]


def spawn_verdict(path):
    status, lines = run(path, "--spawn", "start")
    return status, lines[-2].partition("'start' ")[2][:13]


SEALED, OPEN = (0, "is sealed in "), (1, "is not sealed")


@seeds
@pytest.mark.parametrize("template", ["door.tj", "door.tx"])
def test_a_door_that_is_resized_or_turned_in_json(seed, template):
    rng = random.Random(seed)
    width = rng.randint(20, 60)
    write_json("door.tj", {"type": "template", "object": {"width": width, "height": 4}})
    Path("door.tx").write_text(f'<template><object width="{width}" height="4"/></template>')
    for own, verdict in [
        ({}, SEALED),
        ({"width": width - rng.randint(5, 15), "height": 4}, OPEN),
        ({"rotation": -rng.randint(30, 90)}, OPEN),
        ({"width": width + rng.randint(5, 15), "height": 4, "rotation": 0}, SEALED),
    ]:
        walls = {"polyline": json_points(*room_with_doorway(width))}
        door = {"template": template, "x": 20, "y": 0} | own
        spawn = {"name": "start", "point": True, "x": 50, "y": 30}
        write_json_map(json_things(walls, door, spawn))
        assert spawn_verdict("map.tmj") == verdict


@seeds
def test_a_door_with_its_own_points_in_xml(seed):
    width = random.Random(seed).randint(20, 60)
    Path("door.tx").write_text(
        f'<template><object><polyline points="0,0 {width},0"/></object></template>'
    )
    walls = line(" ".join(f"{x},{y}" for x, y in room_with_doorway(width)))
    for own, verdict in ("", SEALED), (f'<polyline points="0,0 {width - 9},0"/>', OPEN):
        write_map(things(walls, thing(20, 0, 'template="door.tx"', own), start(50, 30)))
        assert spawn_verdict("map.tmx") == verdict


@seeds
def test_a_capsule_does_not_fill_its_rectangles_corners(seed):
    width = random.Random(seed).randint(30, 60)
    walls = line(" ".join(f"{x},{y}" for x, y in room_with_doorway(width)))
    for shape, verdict in ("", SEALED), ("<capsule/>", OPEN):
        door = thing(20, -20, f'width="{width}" height="20"', shape)
        write_map(things(walls, door, start(50, 30)))
        assert spawn_verdict("map.tmx") == verdict


def test_an_instances_gid_is_the_maps_and_the_templates_is_its_own():
    Path("block.tx").write_text(
        '<template><tileset firstgid="1" source="cave.tsx"/>'
        '<object gid="1" width="32" height="16" rotation="90"/></template>'
    )
    flipped = thing(0, 16, f'template="block.tx" gid="{WEDGE | FLIP_X}" rotation="0"')
    assert corners(things(flipped)) == [(28, 1), (12, 1), (28, 5)]


@seeds
def test_a_templates_paths_start_at_its_own_folder_and_may_have_backslashes(seed):
    folders = random.Random(seed).choices(["props", "new art", "t"], k=1 + seed % 3)
    Path(*folders).mkdir(parents=True)
    tileset = {"firstgid": 5, "source": "..\\" * len(folders) + "cave.tsx"}
    write_json(Path(*folders, "wedge.tj"), {"tileset": tileset, "object": {"gid": 6}})
    path = "\\".join([*folders, "wedge.tj"])
    assert corners(things(thing(0, 16, f'template="{path}"')))[0] == (2, 1)


def test_a_collision_shape_may_be_an_instance():
    Path("bar.tx").write_text('<template><object width="3"/></template>')
    extra = '<tile id="2"><objectgroup><object template="bar.tx" x="1"/></objectgroup></tile>'
    assert corners(tiles([[GRASS]]), extra=extra) == [(1, 0), (4, 0)]


@pytest.mark.parametrize("length", [1, 2, 5])
def test_a_template_that_includes_itself(length):
    for number in range(length):
        following = f"./{(number + 1) % length}.tx"
        Path(f"{number}.tx").write_text(f'<template><object template="{following}"/></template>')
    write_map(things(thing(0, 0, 'template="0.tx"')))
    with pytest.raises(ValueError, match=r"template '0\.tx': it includes itself"):
        tiled.load("map.tmx")


def test_a_template_that_includes_itself_through_its_tileset():
    Path("a.tx").write_text(
        '<template><tileset firstgid="1" source="cave.tsx"/><object gid="1"/></template>'
    )
    write_map("", extra='<tile id="2"><objectgroup><object template="a.tx"/></objectgroup></tile>')
    with pytest.raises(ValueError, match=r"tileset 'cave\.tsx': it includes itself"):
        tiled.load("map.tmx")
