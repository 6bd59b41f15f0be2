"""The pygame example of a chase, played offscreen."""

import collections
import random
import runpy
from types import SimpleNamespace

import pytest

from support.examples import EXAMPLES, offscreen_pygame, run_example

run = pytest.fixture(run_example, name="run")
pygame = pytest.fixture(offscreen_pygame, name="pygame")


@pytest.fixture
def chase(pygame):
    """The game's module, with its window not opened."""
    return SimpleNamespace(**runpy.run_path(str(EXAMPLES / "pygame_chase.py")))


def crossing(chase, game, radius):
    """The y at which one enemy passes the partition on its way to catch the player, or None."""
    enemy = next(enemy for enemy in game.enemies if enemy.radius == radius)
    game.enemies, y = [enemy], None
    for _ in range(700):
        game.update(chase.Vector2())
        y = enemy.position.y if y is None and enemy.position.x >= 360 else y
        if game.caught:
            return y
    return None


def test_a_rat_takes_the_crack_and_an_ogre_waits(chase):
    assert 50 < crossing(chase, chase.Game(), chase.RAT) < 74
    assert crossing(chase, chase.Game(), chase.OGRE) is None


def test_the_door_lets_an_ogre_in_without_a_new_build(chase):
    game = chase.Game()
    navigators = dict(game.navigators)
    game.work_door()
    assert 290 < crossing(chase, game, chase.OGRE) < 350 and game.navigators == navigators


def test_a_blast_lets_an_ogre_in(chase):
    game = chase.Game()
    game.blast(chase.Vector2(360, 180))
    assert 140 < crossing(chase, game, chase.OGRE) < 220


def test_in_wild_play_every_body_stays_clear_and_in_the_level(chase):
    game, rng, doors = chase.Game(), random.Random(0), set()
    for frame in range(900):
        if frame % 30 == 0:
            way = chase.Vector2(rng.randint(-1, 1), rng.randint(-1, 1))
            game.blast(
                game.player.position + chase.Vector2(rng.uniform(-250, 60), rng.uniform(-99, 99))
            )
            game.work_door()
        game.update(way)
        doors.add(game.mask)
        for body in game.player, *game.enemies:
            assert game.walls.nearest(body.position, mask=game.mask).distance >= body.radius
            assert 16 < body.position.x < 704 and 16 < body.position.y < 384
    assert game.caught and len(doors) == 2


def test_the_door_does_not_shut_on_a_body(chase):
    game = chase.Game()
    game.work_door()
    game.player.position = chase.Vector2(365, 320)
    game.work_door()
    assert game.mask == chase.STONE


def test_the_game_hears_its_keys_and_its_mouse(pygame, run, monkeypatch):
    first = [
        pygame.event.Event(pygame.KEYDOWN, key=pygame.K_SPACE),
        pygame.event.Event(pygame.MOUSEBUTTONDOWN, pos=(360, 130), button=1),
    ]
    frames = iter([first, *[[]] * 9, [pygame.event.Event(pygame.QUIT)]])
    held = collections.defaultdict(bool, {pygame.K_DOWN: True})
    monkeypatch.setattr(pygame.event, "get", lambda: next(frames))
    monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
    assert run("pygame_chase.py")[0] == 0
    screen = pygame.display.get_surface()
    places = (630, 187), (345, 105), (362, 345), (360, 250)
    colours = "white", "gray10", "gray10", "slategray"
    assert [screen.get_at(place) for place in places] == [*map(pygame.Color, colours)]
