"""The verdicts of `segfast check`."""

import os
import random
import sys
from pathlib import Path

import pytest

import segfast

from support.manual import ROOT
from support.tiled_maps import (
    BLOCK,
    FLOOR,
    GRASS,
    WATER,
    block,
    check,
    json_things,
    line,
    ring,
    run,
    start,
    thing,
    things,
    tiles,
    write_json_map,
    write_map,
)
from support.tiled_maps import in_empty_folder as in_empty_folder

seeds = pytest.mark.parametrize("seed", range(8))


def test_the_cellar_is_as_the_manual_shows():
    arguments = ["--layer", "Collision", "--gap", "2", "--spawn", "start"]
    status, lines = run(ROOT / "examples" / "cellar.tmx", *arguments)
    page = (ROOT / "docs" / "tiled.md").read_text(encoding="utf-8")
    assert status == 1
    assert (
        "\n".join([" ".join(["$ segfast check examples/cellar.tmx", *arguments]), *lines, "```"])
        in page
    )
    assert Path("cellar.svg").read_text().count('class="finding"') == 2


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
def test_how_designers_draw_is_no_fault(items):
    status, lines = check(things(*items))
    assert (status, lines[:-1]) == (0, [])


def test_a_room_drawn_as_a_solid_does_not_hide_its_contents_in_silence():
    layer = things(block(0, 0, 50, 50, 'name="hall"'), block(1, 9, 9, 9))
    status, lines = check(layer)
    assert status == 3 and lines[0].endswith("solids inside object 1 'hall', which may be a room")
    assert check(layer, "--hollow", "hall")[1][0].startswith("gap of 1 at (1, ")


def test_a_line_in_a_room_drawn_as_a_solid_is_still_checked():
    status, lines = check(things(block(0, 0, 50, 50), line("20,0 20,49")))
    assert status == 1 and lines[0].startswith("gap of 1 at a loose end at (20, 49)")


def test_a_cameras_bounds_do_not_pass_the_tiles_within():
    layers = tiles([[BLOCK, 0, BLOCK]]) + things(block(-9, -9, 99, 99, 'name="camera"'))
    status, lines = check(layers)
    assert status == 3 and "skipped: 2, faults: 0" in lines[-1]
    assert check(layers, "--ignore", "camera")[0] == 0


def test_gaps_at_loose_ends_come_first():
    knot = thing(0, 50, "", '<polygon points="0,0 20,20 20,0 0,20"/>')
    solids = block(0, 0, 20, 20), thing(21, 10, "", '<polygon points="0,0 9,-9 9,9"/>')
    status, lines = check(things(knot, *solids, line("0,0 0,-9", 10, -1.5, 'name="post"')))
    assert status == 1
    assert lines[:-1] == [
        "gap of 1.5 at a loose end at (10, -1.5): object 4 'post' and object 2",
        "gap of 1 at (21, 10): object 3 and object 2",
        "crossing at (10, 60): object 1",
    ]


def test_repeats_share_a_line():
    status, lines = check(tiles([[BLOCK, 0, BLOCK, 0, BLOCK]]), "--gap", "16")
    assert status == 1 and len(lines) == 2 and lines[0].endswith("more like it)")


@pytest.mark.parametrize("end", ["66.6667", "66.6567", "66.6767"])
def test_six_digits_are_no_gap_and_no_leak(end):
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
def test_a_spawn(layers, flags, status, words):
    found = check(layers + things(start(24, 24), attributes=""), "--spawn", "start", *flags)
    assert found[0] == status
    assert found[1][-2].startswith("spawn at (24, 24): object 1 'start' ") and words in found[1][-2]
    assert ("not sealed in" in Path("map.svg").read_text()) == bool(status)


def test_a_spawn_with_a_size_is_its_centre_and_no_wall():
    hero = thing(16, 32, f'gid="{BLOCK}" type="hero"')
    status, lines = check(tiles(ring(BLOCK)) + things(hero), "--spawn", "hero")
    assert (status, lines[0]) == (0, "spawn at (24, 24): object 1 is sealed in a room of area 256")


@pytest.mark.parametrize(
    ("layer", "reason"),
    [
        (tiles([[GRASS, WATER]], 'name="A"'), "tiles without collision shapes"),
        (tiles([[99, 1]], 'name="A"'), "tiles that are in no tileset"),
        ('<meshlayer name="A"/>' * 2, "layers of the unknown type 'meshlayer'"),
        (
            f"""<group parallaxx="0.5">{tiles([[BLOCK, BLOCK]], 'name="A"')}</group>""",
            "things that move with parallax",
        ),
        *(
            (things(item, item, attributes='name="A"'), reason)
            for item, reason in [
                (thing(0, 0, f'gid="{GRASS}"'), "tiles without collision shapes"),
                (
                    thing(0, 0, 'width="5" height="5"', "<star/>"),
                    "shapes of the unknown kind 'star'",
                ),
                (line("0,0"), "shapes with fewer than two points"),
            ]
        ),
    ],
)
def test_what_is_skipped_is_in_the_verdict(layer, reason):
    status, lines = check(FLOOR + layer)
    assert status == 3 and lines[0].startswith(f"skipped 2 in layer 'A': {reason}")
    assert "skipped: 2, faults: 0" in lines[-1]
    for flags in ("--ignore", "A"), ("--layer", "Floor"):
        assert check(FLOOR + layer, *flags)[0] == 0


def test_an_unknown_shape_in_json_is_skipped():
    write_json_map(json_things({"width": 9}, {"y": 9, "width": 5, "height": 5, "star": True}))
    status, lines = run("map.tmj")
    assert (status, lines[0]) == (
        3,
        "skipped 1 in layer 'Walls': shapes of the unknown kind 'star'",
    )


@seeds
def test_a_spawn_among_skipped_tiles_is_no_fault(seed):
    rng = random.Random(seed)
    layers = tiles(ring(GRASS)) + things(start(rng.randint(17, 31), rng.randint(17, 31)))
    status, lines = check(layers + FLOOR * (seed % 2), "--spawn", "start")
    assert status == 3 and lines[-2].endswith("is not sealed in, unless by what was skipped")
    assert "skipped: 8, faults: 0" in lines[-1]


def test_spawns_without_numbers_are_all_judged():
    spawns = (start(*at).replace('id="#"', "") for at in [(99, 24), (24, 24)])
    status, lines = check(tiles(ring(BLOCK)) + things(*spawns), "--spawn", "start")
    assert status == 1 and lines[0].endswith("'start' at (99, 24) is not sealed in")
    assert "is sealed in" in lines[1]


def test_one_room_drawn_as_a_solid_among_many_solids_is_not_passed():
    others = [block(60 + 20 * n, 0, 9, 9) for n in range(9)]
    layer = things(block(0, 0, 50, 50, 'name="hall"'), block(1, 9, 9, 9), *others)
    statuses = [check(layer, *flags)[0] for flags in ([], ["--hollow", "hall"])]
    assert statuses == [3, 1]
    assert check(layer, "--solid", "Walls")[0] == 0


def test_solids_that_are_doubled_or_surrounded_hide_nothing():
    heap = [block(9 * x, 9 * y, 9, 9) for x in range(3) for y in range(3)]
    assert check(things(*heap, *heap))[0] == 0


DOORWAY = [[BLOCK, 0, BLOCK], *ring(BLOCK)[1:]]


@pytest.mark.parametrize(
    "trigger", [block(16, 0, 16, 8), line("20,20 28,20 24,28 20,20")], ids=["exit", "patrol"]
)
def test_a_trigger_does_not_seal_a_room_in_silence(trigger):
    layers = tiles(DOORWAY) + things(trigger, start(24, 24), attributes='name="Play"')
    status, lines = check(layers, "--spawn", "start")
    assert (status, lines[0]) == (
        3,
        "unsure of the spawn at (24, 24): "
        "it is sealed in by objects that may be no walls, of layer 'Play'",
    )
    assert check(layers, "--spawn", "start", "--ignore", "Play")[0] == 1
    assert check(layers, "--spawn", "start", "--solid", "Play")[0] == 0
    assert check(layers, "--spawn", "start", "--layer", "Play", "--layer", "Ground")[0] == 0


def test_a_trigger_does_not_cover_a_gap_in_silence():
    layer = things(block(0, 0, 20, 9), block(21, 0, 20, 9), block(15, -5, 9, 20, 'type="exit"'))
    status, lines = check(layer)
    assert status == 3 and lines[0].startswith("unsure of the gap at (20, ")
    assert lines[0].endswith("may be no walls, of class 'exit' in layer 'Walls'")
    assert [check(layer, flag, "exit")[0] for flag in ("--ignore", "--solid")] == [1, 0]


def test_a_coin_in_a_sealed_room_is_no_doubt():
    layers = tiles(ring(BLOCK)) + things(block(20, 27, 2, 2), start(24, 24))
    assert check(layers, "--spawn", "start")[0] == 0


@pytest.mark.parametrize("far", [1234.56, 12345.6, 123456.7, 12345678.9])
@pytest.mark.parametrize("gap", [0.02, 1])
def test_a_far_object_excuses_no_gap(far, gap):
    room = line(f"0,{gap} 0,50 50,50 50,0 0,0")
    status, lines = check(things(room, block(far, 0, 9, 9), start(24, 24)), "--spawn", "start")
    assert status == 1 and lines[0].startswith(f"gap of {gap} at a loose end")
    assert "is not sealed in" in lines[1]


def test_a_gap_of_a_pixel_is_never_rounding():
    assert check(things(line("0,1 0,50 50,50 50,0 0,0", 1234567.5)))[0] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--layer", "walls"], "no layer 'walls'"),
        (["--layer", "Walls"], "no shape or solid tile"),
        (["--layer", "Ground"], "no shape or solid tile"),
        (["--gap", "-1"], "--gap must be"),
        (["--gap", "nan"], "--gap must be"),
        (["--svg", "absent/map.svg"], "absent"),
    ],
)
def test_a_check_that_cannot_be_made(arguments, cause):
    status, lines = check(FLOOR + things() + tiles([[GRASS]]), *arguments)
    assert status == 2
    assert lines[-1].startswith("cannot check map.tmx: ") and cause in lines[-1]


def test_the_module_is_the_command(run_python):
    variables = {"PYTHONPATH": os.pathsep.join(sys.path), "PYTHONIOENCODING": "ascii"}
    printed = run_python("-m", "segfast", "--version", **variables)
    assert printed.split() == ["segfast", segfast.__version__]
    write_map(tiles(ring(BLOCK)) + things(thing(24, 24, 'name="я" type="hero"', "<point/>")))
    arguments = "-m", "segfast", "check", "map.tmx", "--spawn", "hero"
    assert r"'\u044f' is sealed in" in run_python(*arguments, **variables)
