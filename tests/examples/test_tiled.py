"""The Tiled checker."""

from pathlib import Path

import pytest

from support.examples import EXAMPLES, needs, run_example

run = pytest.fixture(run_example, name="run")


@pytest.fixture
def check_tiled(run):
    """Check a map with these layers beside one that holds object 1, a floor from x = 0 to 100."""
    needs("pytmx")

    def check(layers, *arguments, attributes=""):
        floor = '<objectgroup><object id="1"><polyline points="0,0 100,0"/></object></objectgroup>'
        Path("map.tmx").write_text(f"<map {attributes}>{floor}{layers}</map>", encoding="utf-8")
        return run("check_tiled.py", "map.tmx", *arguments)

    return check


def test_the_cellar(run):
    needs("pytmx")
    status, lines = run("check_tiled.py", EXAMPLES / "cellar.tmx", "--layer", "Collision")
    assert status == 1
    assert lines[0] == "skipped object 7 'barrel': ellipse"
    assert lines[-1] == "objects: 6, walls: 24, faults: 8; see cellar.svg"
    assert {
        "t_junction at (112, 16): object 1 'cellar' and object 2 'partition'",
        "gap of 1.5 at (17.5, 80): object 2 'partition' and object 1 'cellar'",
        "zero_length at (216, 72): object 3 'stairs'",
        "overlap at (80, 144): object 4 'crate' and object 5 'bench'",
        "crossing at (277.646171, 154.353829): object 1 'cellar' and object 6 'ladder'",
    } <= set(lines)
    assert Path("cellar.svg").read_text().count('class="finding"') == 8


POST = '<polyline points="0,0 0,10"/>'


@pytest.mark.parametrize(
    ("layers", "fault"),
    [
        (
            '<group offsetx="10" offsety="-0.1"><group offsety="-0.2"><objectgroup offsetx="0.5">'
            f'<object id="2" x="3" y="0.3">{POST}</object></objectgroup></group></group>',
            "t_junction at (13.5, 0): object 1 and object 2",
        ),
        (
            f'<objectgroup visible="0"><object id="2" x="7" y="10" rotation="180">{POST}</object>'
            "</objectgroup>",
            "t_junction at (7, 0): object 1 and object 2",
        ),
        (
            '<objectgroup><object id="2" name="é" x="7" y="1"><properties><property name="x" '
            f'type="class" propertytype="Door"/></properties>{POST}</object></objectgroup>',
            "gap of 1 at (7, 1): object 2 'é' and object 1",
        ),
        (
            '<objectgroup><object id="2" y="10"><polygon points="0,0 20,20 20,0 0,20"/></object>'
            "</objectgroup>",
            "crossing at (10, 20): object 2",
        ),
    ],
)
def test_objects_land_where_the_editor_shows_them(check_tiled, layers, fault):
    status, lines = check_tiled(layers)
    assert (status, lines[:-1]) == (1, [fault])


@pytest.mark.parametrize(
    ("rest", "reason"),
    [
        ('width="9" height="9"><ellipse/>', "ellipse"),
        ('width="9" height="9"><text>Exit</text>', "text"),
        ("><point/>", "point"),
        ('gid="2147483649" width="9" height="9">', "tile object"),
        ('template="crate.tx">', "template instance"),
        ('><polygon points="0,0"/>', "fewer than two points"),
        (">", "no size"),
        ('width="9" height="9" rotation="10">', "rotated or offset on an isometric map"),
    ],
)
def test_what_is_not_checked_is_named(check_tiled, rest, reason):
    layers = f'<objectgroup><object id="2" x="5" y="-5" {rest}</object></objectgroup>'
    status, lines = check_tiled(layers, attributes='orientation="isometric"')
    assert status == 0
    assert lines[0].startswith(f"skipped object 2: {reason}")


def test_tiles_and_their_collision_shapes_are_not_walls(check_tiled):
    status, lines = check_tiled(
        f'<tileset><tile id="0"><objectgroup><object id="1" x="5">{POST}</object></objectgroup>'
        '</tile></tileset><tileset source="absent.tsx"/>'
        '<layer name="Floor"><data encoding="csv"><chunk>1</chunk></data></layer>'
    )
    assert status == 0
    assert lines == ["skipped layer 'Floor': tiles", "objects: 1, walls: 1, faults: 0; see map.svg"]


@pytest.mark.parametrize(
    ("layers", "arguments", "cause"),
    [
        ("<objectgroup>", [], "not XML"),
        ('<objectgroup name="Walls"/>', ["--layer", "walls"], "no layer 'walls'"),
        ('<objectgroup name="Walls"/>', ["--layer", "Walls"], "no polygon, polyline or rectangle"),
        ('<objectgroup><object id="2" x="1,5" width="2"/></objectgroup>', [], "object 2: "),
        ('<objectgroup><object id="2" x="nan" width="2"/></objectgroup>', [], "object 2: "),
        ("", ["--gap", "-1"], "gap"),
        ("", ["--svg", "absent/map.svg"], "absent"),
    ],
)
def test_a_map_that_cannot_be_checked(check_tiled, layers, arguments, cause):
    status, lines = check_tiled(layers, *arguments)
    assert status == 2
    assert lines[-1].startswith("cannot check map.tmx: ") and cause in lines[-1]
