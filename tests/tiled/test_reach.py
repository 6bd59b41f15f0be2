"""`segfast check --radius --reach`."""

import random
from pathlib import Path
from xml.etree import ElementTree

import pytest

from support.manual import ROOT
from support.pictures import parts
from support.tiled_maps import BLOCK, block, check, line, run, start, thing, things, tiles
from support.tiled_maps import in_empty_folder as in_empty_folder

ROOM = line("0,0 200,0 200,100 0,100 0,0")
GOAL = 'name="goal"'


def point(x, y, attributes=GOAL):
    return thing(x, y, attributes, "<point/>")


def partition(door):
    return line(f"100,0 100,{50 - door / 2}"), line(f"100,{50 + door / 2} 100,100")


def verdict(walls, play, radius, *flags):
    """The status, and what is said of the spawns and the targets without their places."""
    layers = things(ROOM, *walls) + things(*play, attributes='name="Play"')
    flags = "--layer", "Walls", "--spawn", "start", "--radius", radius, *flags
    status, lines = check(layers, *flags)
    return status, [each.partition(": ")[2] for each in lines[:-1]]


def is_reached(walls, play, radius):
    status, lines = verdict(walls, [start(30, 50), *play], radius, "--reach", "goal")
    assert lines[-1].endswith(["can be reached", "out of reach of object 1 'start'"][status])
    return status == 0


def test_the_keep_is_as_the_manual_shows():
    page = (ROOT / "docs" / "tiled.md").read_text(encoding="utf-8")
    flags, *shown = page.split("check examples/keep.tmx")[1].split("\n```")[0].splitlines()
    assert run(ROOT / "examples" / "keep.tmx", *flags.split()) == (1, shown)
    assert Path("keep.svg").read_text() == (ROOT / "docs" / "pictures" / "keep.svg").read_text()


@pytest.mark.parametrize(
    "goal",
    [
        point(170, 50),
        point(200, 50),  # on the wall
        block(160, 0, 40, 100, GOAL),
        block(190, 40, 90, 20, GOAL),  # whose centre is outside the room
        block(200, 40, 20, 20, GOAL + ' rotation="20"'),
        thing(150, 20, GOAL + ' width="30" height="9"', "<ellipse/>"),
        thing(150, 20, GOAL + ' width="30" height="9"', "<text>Exit</text>"),
        thing(150, 20, GOAL, '<polygon points="0,0 20,0 0,20"/>'),
        thing(150, 20, GOAL, '<polygon points="0,0 20,0 10,0"/>'),  # without area
        thing(150, 20, GOAL + f' gid="{BLOCK}" width="16" height="16"'),
        line("0,0 0,100", 180, 0, GOAL),
    ],
)
def test_any_shape_is_reached_if_the_body_fits_the_door(goal):
    assert [is_reached(partition(16), [goal], r) for r in (0, 8, 8.001)] == [True, True, False]


@pytest.mark.parametrize("radius", [0, 0.01, 8])
def test_a_solid_is_reached_by_touching_it(radius):
    chest = block(150, 0, 50, 30, GOAL)
    assert is_reached([*partition(16), chest], [], radius)
    assert not is_reached([line("100,0 100,100"), chest], [], radius)
    assert not is_reached([block(140, 0, 60, 40), block(150, 9, 9, 9, GOAL)], [], radius)


@pytest.mark.parametrize("radius", [0, 8])
def test_nothing_is_touched_through_a_thin_wall(radius):
    wall, against = line("100,0 100,100"), block(100, 40, 20, 20, GOAL)
    assert not is_reached([wall], [against], radius)
    assert not is_reached([wall, against], [], radius)
    assert not is_reached([wall], [point(101, 50)], radius)
    assert is_reached([wall], [block(99, 40, 20, 20, GOAL)], radius)
    assert is_reached([block(100, 0, 50, 100)], [against], radius)  # as a switch in a wall


def test_a_hollow_target_must_be_entered():
    layers = things(ROOM, block(150, 20, 30, 30, GOAL), start(30, 50))
    flags = "--layer", "Walls", "--spawn", "start", "--radius", 4, "--reach", "goal"
    assert [check(layers, *flags, kind, "goal")[0] for kind in ("--solid", "--hollow")] == [0, 1]


def test_a_body_reaches_into_a_niche_only_so_far():
    """With radius 10 at an opening of 12, its centre stays 8 outside and it reaches 2 inside."""
    niche = [block(100, 0, 100, 44), block(100, 56, 100, 44)]
    assert [is_reached(niche, [point(x, 50)], 10) for x in (102, 102.1)] == [True, False]


@pytest.mark.parametrize("seed", range(6))
def test_a_body_one_tile_wide_goes_where_a_flood_fill_does(seed):
    rng, inner = random.Random(seed), [(x, y) for x in range(1, 8) for y in range(1, 8)]
    free = rng.sample(inner, 29)
    seen = [free[0]]
    for x, y in seen:
        seen += {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & {*free} - {*seen}
    ground = tiles([[0 if (x, y) in free else BLOCK for x in range(9)] for y in range(9)])
    goals = [block(16 * x + 4, 16 * y + 4, 8, 8, GOAL) for x, y in free]
    play = things(start(*(16 * k + 8 for k in free[0])), *goals, attributes='name="Play"')
    flags = "--layer", "Ground", "--spawn", "start", "--radius", 8, "--reach", "goal"
    lines = [each for each in check(ground + play, *flags)[1] if each.startswith("target")]
    assert [each.endswith("can be reached") for each in lines] == [at in seen for at in free]


def test_names_are_matched_as_for_a_spawn_and_each_spawn_must_get_there():
    play = [start(30, 50), start(60, 50), start(170, 50)]
    play += [point(20, 20, 'type="coin"'), point(180, 20, 'name="key"'), point(9, 9)]
    status, lines = verdict(partition(9), play, 8, "--reach", "coin", "--reach", "key")
    assert status == 1 and lines[3:] == [
        "object 4 is out of reach of object 3 'start'",
        "object 5 'key' is out of reach of object 1 'start' and 1 other spawn",
    ]
    assert verdict(partition(16), play, 8, "--reach", "start")[0] == 0
    assert verdict(partition(9), play, 8, "--reach", "start")[0] == 1


def test_a_spawn_needs_room_but_may_be_pushed_clear():
    cell = line("50,40 62,40 62,52 50,52 50,40")
    assert verdict([cell], [start(1, 1)], 8)[0] == 0
    assert verdict([cell], [start(56, 46)], 6)[0] == 0
    assert verdict([cell], [start(56, 46), point(9, 9)], 8, "--reach", "goal") == (
        1,
        [
            "object 1 'start' has no room for the body",
            "object 2 'goal' is not tried, having no spawn to start from",
        ],
    )
    assert "no room" in Path("map.svg").read_text()


def test_a_trigger_that_bars_the_way_is_a_doubt_and_no_fault():
    ground = tiles([[BLOCK] * 7, [BLOCK, 0, 0, 0, 0, 0, BLOCK], [BLOCK] * 7])
    layers = ground + things(start(24, 24), block(48, 16, 16, 16, 'name="trap"'), point(88, 24))
    flags = "--spawn", "start", "--reach", "goal"
    status, lines = check(layers, *flags)
    assert status == 3 and lines[-2].endswith("unless some of the objects are no walls")
    assert lines[0].startswith("unsure of the target at (88, 24)")
    assert check(layers, *flags, "--ignore", "trap")[0] == 0
    assert check(layers, *flags, "--solid", "trap")[0] == 1


def test_the_picture_shows_the_way_and_what_is_out_of_reach():
    play = [start(30, 50), block(70, 70, 9, 9, GOAL), block(170, 70, 9, 9, GOAL)]
    verdict(partition(9), play, 8, "--reach", "goal")
    picture = ElementTree.parse("map.svg").getroot()
    labels = [label.findtext("{*}text") for label in parts(picture, "label")]
    assert labels == ["object 1 'start'", "object 2 'goal'", "object 3 'goal': out of reach"]
    floor, *targets = (region.findtext("{*}title") for region in parts(picture, "region"))
    assert float(floor.rpartition(" ")[2]) == pytest.approx(84 * 84, rel=0.01)
    assert targets == ["reached, area 81", "out of reach, area 81"]
    assert len(parts(picture, "path")) == 1

    verdict(partition(9), [*play, *(point(20, y) for y in range(30))], 8, "--reach", "goal")
    assert len(parts(ElementTree.parse("map.svg").getroot(), "label")) == 2


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--spawn start --reach gaol", "the map has no object 'gaol', only ['goal', 'start']"),
        ("--reach goal", "--reach needs --spawn"),
        ("--radius 3", "--radius needs --spawn"),
        *((f"--spawn start --radius={bad}", "--radius must") for bad in (-1, "nan", "inf", 1e10)),
    ],
)
def test_a_wrong_flag_is_named(flags, words):
    status, lines = check(things(ROOM, start(9, 9), point(20, 20)), *flags.split())
    assert status == 2 and words in lines[0] and not Path("map.svg").exists()


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        (line("0,0", 9, 9, GOAL), "object 3 'goal' cannot be a target"),
        (thing(9, 9, GOAL + ' gid="99"'), "tile whose size is not known"),
        (block(0, 0, 9, 9, GOAL).replace('x="0"', 'x="4294967290"'), "pixels from the origin"),
    ],
)
def test_a_target_that_cannot_be_placed_is_an_error(goal, words):
    status, lines = check(things(ROOM, start(9, 9), goal), "--spawn", "start", "--reach", "goal")
    assert status == 2 and words in lines[0]


def test_a_large_map_is_drawn_with_coarse_arcs_unless_the_view_is_close():
    def floor_corners(*flags):
        posts = [block(x, y, 16, 16) for x in range(40, 3000, 400) for y in range(40, 3000, 400)]
        walls = things(line("0,0 3200,0 3200,3200 0,3200 0,0"), *posts, start(20, 20))
        assert check(walls, "--spawn", "start", "--radius", 8, *flags)[0] == 0
        floor = parts(ElementTree.parse("map.svg").getroot(), "region")[0]
        return floor.find("{*}path").get("d").count(",")

    assert floor_corners() <= 10 * 64
    assert floor_corners("--view", 0, 0, 100, 100) > 32
