"""Steal the gold from under the guards' eyes, in pygame (pip install pygame).

The arrows or WASD move the thief. A click throws a handful of pebbles, which daze the guards that
they hit. Space works the door, and Escape quits.
"""

import argparse
import math
from dataclasses import dataclass

import numpy as np
import pygame
from pygame import Vector2

from segfast import SegmentIndex, closest_point

SIZE = (800, 520)
STEP = 1 / 60  # seconds to a frame; lengths are in pixels

STONE, GLASS, WOOD = 1, 2, 4  # layers: all stop a body, but light and sight pass through glass
OPAQUE = STONE | WOOD
COLOURS = {STONE: "gray80", GLASS: "skyblue", WOOD: "peru"}
OUTLINES = [
    (STONE, [(20, 20), (700, 20), (780, 100), (780, 500), (20, 500), (20, 20)]),
    (STONE, [(150, 130), (230, 130), (230, 210), (150, 210), (150, 130)]),
    (STONE, [(220, 330), (330, 370), (190, 410), (220, 330)]),
    (STONE, [(640, 230), (690, 260), (640, 290)]),
    (STONE, [(520, 20), (520, 110)]),
    (GLASS, [(520, 110), (520, 220)]),
    (STONE, [(520, 220), (520, 330)]),
    (STONE, [(520, 420), (520, 500)]),
]
HINGE, DOOR = Vector2(520, 330), Vector2(0, 90)
DOOR_OPEN, DOOR_SPEED = -100, 120  # degrees, and degrees a second

START, GOLD = (70, 450), (735, 130)
PATROLS = [[(90, 70), (400, 70), (400, 270), (90, 270)], [(590, 70), (730, 200), (730, 450)]]
RADIUS, THIEF_SPEED, LAMP = 10, 170, 190
GUARD_SPEED, GUARD_TURN, SIGHT, FIELD, DAZE = 60, 4, 220, math.radians(60), 3
PEBBLE_RADIUS, PEBBLE_SPEED, PEBBLE_DRAG, HANDFUL, MAX_PEBBLES = 2, 600, 0.992, 100, 400
LAMPLIGHT, GAZE = (84, 72, 44), (70, 20, 30)


@dataclass
class Guard:
    route: list[Vector2]  # the first point is where it is going
    position: Vector2
    heading: float = 0.0  # in radians
    dazed: float = 0.0  # seconds left

    def walk(self, index: SegmentIndex) -> None:
        if self.position.distance_to(self.route[0]) < RADIUS:
            self.route.append(self.route.pop(0))
        way = self.route[0] - self.position
        self.heading += self.angle_to(self.route[0]) * GUARD_TURN * STEP
        step = way.normalize() * GUARD_SPEED * STEP
        self.position = Vector2(index.slide(self.position, step, RADIUS).position)

    def angle_to(self, point: Vector2) -> float:
        x, y = point - self.position
        return math.remainder(math.atan2(y, x) - self.heading, math.tau)

    def sees(self, index: SegmentIndex, point: Vector2) -> bool:
        return (
            not self.dazed
            and self.position.distance_to(point) < SIGHT
            and abs(self.angle_to(point)) < FIELD / 2
            and index.line_of_sight(self.position, point, mask=OPAQUE)
        )


class Game:
    """The rules. They need no window, so a test or a server can run them."""

    def __init__(self) -> None:
        layers, lines = zip(*OUTLINES, strict=True)
        self.level = SegmentIndex.from_polylines(lines, layers=layers)
        self.door_angle, self.door_opens = 0.0, False
        self.index = self.with_door(self.door_angle)
        self.thief, self.stolen, self.caught = Vector2(START), 0, 0
        self.guards = [Guard(list(map(Vector2, route)), Vector2(route[0])) for route in PATROLS]
        self.pebbles, self.motions = np.empty((0, 2)), np.empty((0, 2))
        self.rng = np.random.default_rng(0)

    def with_door(self, angle: float) -> SegmentIndex:
        """An index never changes, and is quick enough to build in every frame."""
        door = [HINGE, HINGE + DOOR.rotate(angle)]
        return SegmentIndex([*self.level.segments, door], layers=[*self.level.layers, WOOD])

    def throw(self, target: Vector2) -> None:
        x, y = target - self.thief
        angles = self.rng.normal(math.atan2(y, x), 0.2, HANDFUL)
        speeds = self.rng.uniform(0.5, 1, (HANDFUL, 1)) * PEBBLE_SPEED * STEP
        motions = np.column_stack([np.cos(angles), np.sin(angles)]) * speeds
        starts = np.tile(np.array(self.thief), (HANDFUL, 1))
        self.pebbles = np.vstack([self.pebbles, starts])[-MAX_PEBBLES:]
        self.motions = np.vstack([self.motions, motions])[-MAX_PEBBLES:]

    def update(self, way: Vector2) -> None:
        self.swing_door()
        step = way.normalize() * THIEF_SPEED * STEP if way else way
        self.thief = Vector2(self.index.slide(self.thief, step, RADIUS).position)
        self.move_pebbles()
        for guard in self.guards:
            guard.dazed = max(guard.dazed - STEP, 0)
            offsets = self.pebbles - np.array(guard.position)
            if (np.hypot(*offsets.T) < RADIUS + PEBBLE_RADIUS).any():
                guard.dazed = DAZE
            if not guard.dazed:
                guard.walk(self.index)
        if any(guard.sees(self.index, self.thief) for guard in self.guards):
            self.thief, self.caught = Vector2(START), self.caught + 1
        elif self.thief.distance_to(GOLD) < 2 * RADIUS:
            self.thief, self.stolen = Vector2(START), self.stolen + 1

    def swing_door(self) -> None:
        """A body never passes a wall, but a wall that jumps can pass a body, or crush it.

        So the door waits for the thief. Its tip moves less than RADIUS in a frame, and so cannot
        jump them. Pebbles are too small for that, and it may.
        """
        turn = DOOR_SPEED * STEP * (-1 if self.door_opens else 1)
        angle = min(max(self.door_angle + turn, DOOR_OPEN), 0)
        if closest_point(self.thief, HINGE, HINGE + DOOR.rotate(angle)).distance >= RADIUS:
            self.door_angle = angle
        self.index = self.with_door(self.door_angle)

    def move_pebbles(self) -> None:
        """One call moves them all, and each one's reflected motion is its next."""
        moves = self.index.bounce_many(self.pebbles, self.motions, PEBBLE_RADIUS)
        rolling = np.hypot(*moves.motion.T) > GUARD_SPEED * STEP
        self.pebbles, self.motions = moves.position[rolling], moves.motion[rolling] * PEBBLE_DRAG


def draw(screen: pygame.Surface, game: Game) -> None:
    index = game.index
    screen.fill("gray8")
    lamplight = index.visibility(game.thief, LAMP, sides=64, mask=OPAQUE)
    pygame.draw.polygon(screen, LAMPLIGHT, lamplight.tolist())

    gazes = pygame.Surface(SIZE)
    for guard in game.guards:
        if not guard.dazed:
            cone = guard.heading, FIELD
            gaze = index.visibility(guard.position, SIGHT, cone=cone, sides=64, mask=OPAQUE)
            pygame.draw.polygon(gazes, GAZE, gaze.tolist())
    screen.blit(gazes, (0, 0), special_flags=pygame.BLEND_RGB_ADD)

    for (a, b), layer in zip(index.segments.tolist(), index.layers.tolist(), strict=True):
        pygame.draw.line(screen, COLOURS[layer], a, b, 3)
    for pebble in game.pebbles.tolist():
        pygame.draw.circle(screen, "palegreen", pebble, PEBBLE_RADIUS)
    for guard in game.guards:
        pygame.draw.circle(screen, "gray50" if guard.dazed else "tomato", guard.position, RADIUS)
    pygame.draw.circle(screen, "gold", GOLD, RADIUS, 4)
    pygame.draw.circle(screen, "white", game.thief, RADIUS)


def steering() -> Vector2:
    held = pygame.key.get_pressed()
    return Vector2(
        (held[pygame.K_RIGHT] or held[pygame.K_d]) - (held[pygame.K_LEFT] or held[pygame.K_a]),
        (held[pygame.K_DOWN] or held[pygame.K_s]) - (held[pygame.K_UP] or held[pygame.K_w]),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--frames", type=int, default=math.inf, help="quit after this many")
    parser.add_argument("--screenshot", metavar="PNG", help="save the last frame")
    options = parser.parse_args()

    pygame.display.init()
    screen, clock = pygame.display.set_mode(SIZE), pygame.time.Clock()
    game, frame = Game(), 0
    while frame < options.frames:
        for event in pygame.event.get():
            key = event.key if event.type == pygame.KEYDOWN else None
            if event.type == pygame.QUIT or key == pygame.K_ESCAPE:
                options.frames = 0
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                game.throw(Vector2(event.pos))
            elif key == pygame.K_SPACE:
                game.door_opens = not game.door_opens
        game.update(steering())
        draw(screen, game)
        pygame.display.set_caption(f"Gold: {game.stolen}, caught: {game.caught}")
        pygame.display.flip()
        clock.tick(1 / STEP)
        frame += 1
    if options.screenshot:
        pygame.image.save(screen, options.screenshot)


if __name__ == "__main__":
    main()
