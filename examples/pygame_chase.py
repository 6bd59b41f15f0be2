"""Run from rats and ogres, in pygame (pip install pygame).

The arrows move you, Space works the door, and a click blasts a hole in the rock. A rat fits
through a crack, but an ogre needs the door, or a hole.

How it works:

- The rock is a `Region`, so that pieces can be cut out of it. A blast subtracts a disc, made by
  `Region.around`. That changes the walls, so the index and the navigators are built again. In a
  level of thin walls, `disc.clip(walls, inside=False)` would give what is left of them.
- The door is one more wall, on a layer of its own. It opens when the mask leaves that layer out,
  so nothing has to be built again.
- A `Navigator` serves bodies of one radius. There is one for the rats and one for the ogre, and
  they share the walls.
- All the enemies of one size have the same goal, so they share one field. It is made in every
  frame, because the player moves. An enemy asks it for the next point to head for, and slides
  towards that point. `step` returns None while there is no way, and the enemy then waits.
- For a crowd, `step_many` and `slide_many` would move every body in two calls.
"""

from dataclasses import dataclass

import pygame
from pygame import Rect, Vector2

from segfast import Navigator, Region, SegmentIndex, closest_point

SIZE = (720, 400)
STONE, WOOD = 1, 2  # layers
BEDROCK = Region([Rect(0, 0, 720, 400)]) - Region([Rect(16, 16, 688, 368)])
ROCKS = [
    Rect(340, 0, 40, 50),  # the crack is below this, 24 high
    Rect(340, 74, 40, 216),
    Rect(340, 350, 40, 50),
    [(140, 130), (230, 150), (200, 240), (120, 210)],
    [(470, 230), (570, 210), (540, 310)],
]
DOOR = (360, 290), (360, 350)

# Lengths are in pixels, and speeds in pixels a frame.
PLAYER, RAT, OGRE, BLAST = 10, 7, 20, 44  # radii
SPEEDS = {PLAYER: 3.0, RAT: 1.8, OGRE: 1.2}
COLOURS = {PLAYER: "white", RAT: "gold", OGRE: "tomato"}
STARTS = [(PLAYER, (630, 150)), (RAT, (50, 60)), (RAT, (60, 270)), (OGRE, (70, 170))]


@dataclass
class Body:
    radius: int
    position: Vector2


class Game:
    """The rules. They need no window, so a test or a server can run them."""

    def __init__(self) -> None:
        self.mask, self.caught = STONE | WOOD, 0
        self.build(Region(ROCKS))
        self.restart()

    def restart(self) -> None:
        self.player, *self.enemies = (Body(radius, Vector2(at)) for radius, at in STARTS)

    def build(self, rock: Region) -> None:
        self.rock = rock | BEDROCK
        stone = self.rock.segments
        self.walls = SegmentIndex([*stone, DOOR], layers=[STONE] * len(stone) + [WOOD])
        self.navigators = {radius: Navigator(self.walls, radius) for radius in (RAT, OGRE)}

    def blast(self, at: Vector2) -> None:
        self.build(self.rock - Region.around(at, BLAST))

    def work_door(self) -> None:
        """Only the mask changes. The door does not shut on anybody."""
        bodies = self.player, *self.enemies
        if all(closest_point(body.position, *DOOR).distance >= body.radius for body in bodies):
            self.mask ^= WOOD

    def move(self, body: Body, way: Vector2) -> None:
        """Go along `way` as far as one frame allows."""
        speed = SPEEDS[body.radius]
        motion = way * (speed / max(way.length(), speed))
        moved = self.walls.slide(body.position, motion, body.radius, mask=self.mask)
        body.position = Vector2(moved.position)

    def update(self, steering: Vector2) -> None:
        self.move(self.player, steering * SPEEDS[PLAYER])
        goal = self.player.position
        for radius, navigator in self.navigators.items():
            field = navigator.toward(goal, mask=self.mask)
            for enemy in self.enemies:
                if enemy.radius == radius and (step := field.step(enemy.position)):
                    self.move(enemy, Vector2(step.point) - enemy.position)
        if any(self.touches_player(enemy) for enemy in self.enemies):
            self.caught += 1
            self.restart()

    def touches_player(self, enemy: Body) -> bool:
        return enemy.position.distance_to(self.player.position) < enemy.radius + PLAYER


def draw(screen: pygame.Surface, game: Game) -> None:
    screen.fill("gray10")
    mesh = game.rock.triangulate()  # pygame cannot fill a polygon that has holes
    for corners in mesh.vertices[mesh.triangles].tolist():
        pygame.draw.polygon(screen, "slategray", corners)
    pygame.draw.line(screen, "peru", *DOOR, 6 if game.mask & WOOD else 1)
    for enemy in game.enemies:
        navigator = game.navigators[enemy.radius]
        if path := navigator.path(enemy.position, game.player.position, mask=game.mask):
            pygame.draw.lines(screen, COLOURS[enemy.radius], False, path.points.tolist())
    for body in *game.enemies, game.player:
        pygame.draw.circle(screen, COLOURS[body.radius], body.position, body.radius)


def main() -> None:
    pygame.display.init()
    screen, clock, game = pygame.display.set_mode(SIZE), pygame.time.Clock(), Game()
    while True:
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                return
            if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                game.blast(Vector2(event.pos))
            elif key == pygame.K_SPACE:
                game.work_door()
        held = pygame.key.get_pressed()
        right = held[pygame.K_RIGHT] - held[pygame.K_LEFT]
        game.update(Vector2(right, held[pygame.K_DOWN] - held[pygame.K_UP]))
        draw(screen, game)
        pygame.display.set_caption(f"Caught: {game.caught}")
        pygame.display.flip()
        clock.tick(60)


if __name__ == "__main__":
    main()
