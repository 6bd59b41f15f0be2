"""Bodies that follow a field through a map, frame by frame, and checks of their paths.

Clearance is judged by `line_of_sight_many`. Which bodies must have a path is judged by `Region`,
which knows nothing of the navigator's search.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

import segfast

from . import data

WIDER = 1.001  # a body this much wider has room, so the body itself is promised a path
SLOWEST, FASTEST = 0.5, 4.0  # radii a frame


def legs_of(paths: list[Any]) -> np.ndarray:
    legs = [np.stack([path.points[:-1], path.points[1:]], axis=1) for path in paths if path]
    return np.concatenate([np.empty((0, 2, 2)), *legs])


def blocked(navigator: Any, legs: np.ndarray) -> np.ndarray:
    """Which legs come nearer than the radius to a wall, or for a point, cross one."""
    walls, radius = navigator.walls, navigator.radius
    if radius:
        return ~walls.line_of_sight_many(legs[:, 0], legs[:, 1], radius=radius)
    pairs = segfast.SegmentIndex(legs).pairs(walls)
    return np.isin(np.arange(len(legs)), pairs.first[pairs.kind == segfast.Contact.CROSS])


def floor_of(walls: np.ndarray, room: Any, radius: float, tol: float | None = None) -> Any:
    """The largest part of the room in which a slightly wider body can get everywhere."""
    floor = segfast.Region([room]) - segfast.Region.around(walls, WIDER * radius, tol=tol)
    return max(floor.polygons, key=lambda part: part.area)


def follow(
    navigator: Any, goal: np.ndarray, starts: np.ndarray, speeds: np.ndarray, frames: np.ndarray
) -> Iterator[tuple[str, int, np.ndarray]]:
    """Each body's faults: their kind, the body, and where it was. A body has its own `frames`."""
    field, walls, radius = navigator.toward(goal), navigator.walls, navigator.radius
    bodies, at, frame = np.arange(len(starts)), starts, 0
    while len(bodies):
        step = field.step_many(at)
        lost = ~step.hit | (frame > frames[bodies])
        yield from (("stranded", *each) for each in zip(bodies[lost], at[lost], strict=True))
        going = ~lost & (step.distance > radius * 1e-6)
        bodies, at, ahead = bodies[going], at[going], step.point[going]

        # A body that starts over a wall cannot have a clear first step.
        legs = np.stack([at, ahead], axis=1)
        bad = blocked(navigator, legs) & walls.line_of_sight_many(at, at, radius=radius)
        yield from (("blocked", *each) for each in zip(bodies[bad], at[bad], strict=True))

        share = speeds[bodies] / np.maximum(np.hypot(*(ahead - at).T), speeds[bodies])
        at = walls.slide_many(at, (ahead - at) * share[:, None], radius).position
        frame += 1


def chase(rng: np.random.Generator, walls: np.ndarray, radius: float, n: int) -> Counter[str]:
    """Send 2n bodies to one goal: half from the goal's floor, and half from anywhere in its room.

    The second half may start over a wall, or behind a gap that is too narrow.
    """
    room, navigator = data.largest_room(walls), segfast.Navigator(walls, radius)
    goal, *sure = data.points_in(rng, floor_of(walls, room, radius), 1 + n)
    starts = np.concatenate([sure, data.points_in(rng, room, n)])
    paths = [navigator.path(start, goal) for start in starts]
    counts = Counter(no_path=paths[:n].count(None))

    starts, paths = starts[[path is not None for path in paths]], [*filter(None, paths)]
    speeds = radius * rng.uniform(SLOWEST, FASTEST, len(paths))
    # A body stops at each corner, and so loses part of a frame there. It is given twice its need.
    frames = 2 * ([path.length for path in paths] / speeds + [len(path.points) for path in paths])
    counts.update(kind for kind, *_ in follow(navigator, goal, starts, speeds, frames))

    for_points = segfast.Navigator(navigator.walls)
    point_paths = [for_points.path(start, goal) for start in sure]
    counts["no_path"] += point_paths.count(None)
    for each, legs in (navigator, legs_of(paths)), (for_points, legs_of(point_paths)):
        counts.update(legs=len(legs), blocked=int(blocked(each, legs).sum()))
    counts["bodies"] += len(paths)
    return counts
