"""The pygame example of guards, played offscreen."""

import collections
import random
import runpy
from types import SimpleNamespace

import numpy as np
import pytest

from segfast import SegmentIndex

from support.examples import EXAMPLES, offscreen_pygame, run_example

run = pytest.fixture(run_example, name="run")
pygame = pytest.fixture(offscreen_pygame, name="pygame")


@pytest.fixture
def guards(pygame):
    """The game's module, with its window not opened."""
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / "pygame_guards.py")))


def walk(guards, game, way, frames):
    for _ in range(frames):
        game.update(guards.Vector2(way))


def test_the_game_hears_its_keys_and_its_mouse(pygame, run, monkeypatch):
    held = collections.defaultdict(bool, {pygame.K_d: True})
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE))
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(70, 0), button=1))
    assert run("pygame_guards.py", "--frames", 12, "--screenshot", "shot.png")[0] == 0
    screen = pygame.image.load("shot.png")
    pixels = pygame.surfarray.array3d(screen)
    assert screen.get_at((104, 450)) == pygame.Color("white")
    assert (pixels[:, 300:400] == pygame.Color("palegreen")[:3]).all(axis=2).any()
    assert (pixels[545:] == pygame.Color("peru")[:3]).all(axis=2).any()
    assert pygame.display.get_caption()[0] == "Gold: 0, caught: 0"


def test_the_lamp_is_round_and_passes_only_glass_and_an_open_door(pygame, guards):
    game, screen = guards.Game(), pygame.Surface(guards.SIZE)
    game.guards = []

    def lit(thief, *places):
        game.thief = guards.Vector2(thief)
        guards.draw(screen, game)
        return [screen.get_at(place)[:3] == guards.LAMPLIGHT for place in places]

    assert lit((400, 160), (580, 160), (400, 340), (250, 310)) == [True, True, False]
    assert lit((480, 380), (560, 380)) == [False]
    game.door_opens = True
    walk(guards, game, (0, 0), 60)
    assert lit((480, 380), (560, 380), (560, 280)) == [True, False]


def test_the_thief_slides_along_a_wall_into_the_corner(guards):
    game = guards.Game()
    walk(guards, game, (1, 1), 260)
    assert tuple(game.thief) == pytest.approx((510, 490))


def test_the_door_waits_for_the_thief(guards):
    game = guards.Game()
    game.guards, game.thief, game.door_opens = [], guards.Vector2(570, 380), True
    walk(guards, game, (0, 0), 60)
    assert -45 < game.door_angle < -30 and tuple(game.thief) == (570, 380)


def test_a_guard_catches_the_thief_unless_dazed_or_behind_a_wall(guards):
    def caught(thief, throws=False):
        game = guards.Game()
        game.thief = guards.Vector2(thief)
        game.guards[0].position = guards.Vector2(120, 115)
        if throws:
            game.pebbles, game.motions = np.array([(120.0, 115.0)]), np.array([(2.0, 0.0)])
        walk(guards, game, (0, 0), 1)
        return game.caught

    assert [caught((260, 100)), caught((260, 100), throws=True), caught((260, 170))] == [1, 0, 0]


def test_the_gold_can_be_stolen(guards):
    game = guards.Game()
    game.guards, game.door_opens = [], True
    for goal in (400, 450), (520, 380), (735, 380), guards.GOLD:
        for _ in range(150):
            if not game.stolen:
                game.update(goal - game.thief)
    assert game.stolen == 1


def test_in_wild_play_nothing_escapes_and_the_thief_stays_clear(guards):
    game, rng = guards.Game(), random.Random(0)
    game.guards = game.guards[:1]
    room, *pillars = (SegmentIndex.from_polylines([line]) for _, line in guards.OUTLINES[:3])
    most = touches = 0
    for frame in range(1500):
        if frame % 300 == 0:
            game.thief = guards.Vector2(490, 380)
        if frame % 20 == 0:
            way = rng.uniform(-0.7, 1), rng.uniform(-1, 1)
            game.throw(guards.Vector2(rng.uniform(0, 800), rng.uniform(0, 520)))
            game.door_opens ^= rng.random() < 0.4
        walk(guards, game, way, 1)
        bodies = np.vstack([game.pebbles, game.thief])
        assert room.raycast_many(bodies[:, None], [(1, 0), (-1, 0)]).hit.all()
        for pillar in pillars:
            assert not pillar.raycast_many(bodies[:, None], [(1, 0), (-1, 0)]).hit.all(axis=1).any()
        gap = game.index.nearest(game.thief).distance
        assert gap >= guards.RADIUS
        most, touches = max(most, len(game.pebbles)), touches + (gap < guards.RADIUS + 1e-3)
    assert most == guards.MAX_PEBBLES and touches > 100
