"""The program that ends the first tutorial, played offscreen."""

import collections
from types import SimpleNamespace

import pytest
from drawing.tutorial_level import PAGE, tutorial

from support.examples import offscreen_pygame
from support.manual import FENCED

pygame = pytest.fixture(offscreen_pygame, name="pygame")


@pytest.fixture
def play(pygame, monkeypatch):
    """Run the program with some keys held, close its window, and give its variables."""
    blocks = FENCED.findall(PAGE.read_text(encoding="utf-8"))
    (program,) = [code for language, code in blocks if language == "python"]
    monkeypatch.setattr(pygame.time, "Clock", lambda: SimpleNamespace(tick=lambda rate: None))

    def run(frames, *keys):
        events = iter([*[[]] * frames, [pygame.event.Event(pygame.QUIT)]])
        held = collections.defaultdict(bool, dict.fromkeys(keys, True))
        monkeypatch.setattr(pygame.event, "get", lambda: next(events))
        monkeypatch.setattr(pygame.key, "get_pressed", lambda: held)
        names = {"__name__": "__main__"}
        exec(program, names)
        return SimpleNamespace(**names)

    return run


def test_the_program_has_the_level_that_the_steps_built(play):
    game, steps = play(0), tutorial()
    assert game.walls.segments.tolist() == steps.mended.tolist()
    assert (steps.spawn, steps.den) == (game.SPAWN, game.DEN)


def test_the_player_moves_until_a_wall_stops_it(pygame, play):
    game = play(60, pygame.K_UP)
    assert tuple(game.player) == pytest.approx((560, 32 + game.RADIUS))


def test_the_enemy_closes_in_round_the_pillar(play):
    game = play(200)
    left = game.navigator.distance(game.enemy, game.player)
    assert left < game.navigator.distance(game.DEN, game.SPAWN) - 350


def test_a_catch_starts_the_game_again(pygame, play):
    game = play(300, pygame.K_UP)
    assert game.enemy.x < 200


def test_the_bodies_the_light_and_a_shadow_are_drawn(pygame, play):
    game = play(1)
    shown = [game.screen.get_at(place) for place in (game.SPAWN, game.DEN, (300, 160), (350, 110))]
    assert shown == [*map(pygame.Color, ("skyblue", "tomato", "khaki4", "gray10"))]
