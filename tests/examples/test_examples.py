"""The quickstart, the pygame example and the Tiled checker."""

import ast
import runpy
import sys
import warnings
from pathlib import Path

import pytest

from support.manual import ROOT, definitions

EXAMPLES = ROOT / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run an example as a script in an empty folder. Return its exit status and its lines."""
    monkeypatch.chdir(tmp_path)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, *map(str, arguments)])
        capsys.readouterr()
        status = 0
        try:
            runpy.run_path(str(EXAMPLES / name), run_name="__main__")
        except SystemExit as stop:
            status = stop.code
        return status, "".join(capsys.readouterr()).splitlines()

    return run


def needs(name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # pygame uses the deprecated pkg_resources
        return pytest.importorskip(name)


def test_the_quickstart_draws_the_readmes_picture(run):
    status, lines = run("quickstart.py")
    assert status == 0
    assert "gap at (18.0, 4.5): vault and vault door" in lines
    assert "A ray from the lamp hits the turned pillar at (12.5, 7.5)" in lines
    assert Path("light.svg").read_text() == (ROOT / "docs" / "light.svg").read_text()


def test_the_pygame_example_has_the_manuals_laser():
    def bodies(source):
        functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
        return {f.name: [ast.dump(node) for node in f.args.defaults + f.body] for f in functions}

    printed, used = (
        bodies(definitions("index.md")),
        bodies((EXAMPLES / "pygame_guards.py").read_text()),
    )
    assert "laser" in printed and printed.items() <= used.items()


@pytest.fixture
def pygame(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    module = needs("pygame")
    module.display.init()
    yield module
    module.quit()


def play(pygame, run, thief, *keys):
    """The screen after a few frames, and the window's title."""
    pygame.event.post(pygame.event.Event(pygame.MOUSEMOTION, pos=thief))
    for key in keys:
        pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=key))
    assert run("pygame_guards.py", "--frames", 3, "--screenshot", "shot.png")[0] == 0
    return pygame.image.load("shot.png"), pygame.display.get_caption()[0]


def is_lit(screen, place):
    return screen.get_at(place)[:3] == (84, 72, 44)


def test_light_and_sight_pass_glass_but_not_stone(pygame, run):
    screen, title = play(pygame, run, (400, 180))
    assert title == "Seen by 2 of 3 guards"  # one of them through the glass
    assert is_lit(screen, (600, 180)) and not is_lit(screen, (100, 180))
    assert screen.get_at((400, 60)) == pygame.Color("green")


def test_space_opens_the_door(pygame, run):
    screen, title = play(pygame, run, (480, 340))
    assert not is_lit(screen, (560, 360))
    screen, open_title = play(pygame, run, (480, 340), pygame.K_SPACE)
    assert is_lit(screen, (560, 360))
    assert (title, open_title) == ("Seen by 0 of 3 guards", "Seen by 1 of 3 guards")


@pytest.mark.parametrize("thief", [(20, 20), (520, 330), (70, 70), (0, 0), (190, 170)])
def test_the_thief_can_stand_on_a_wall_or_a_guard_or_out_of_bounds(pygame, run, thief):
    screen, _ = play(pygame, run, thief)
    assert screen.get_at(thief) == pygame.Color("gold")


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
