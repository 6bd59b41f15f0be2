"""Shortest paths: building a navigator, single paths, fields, and how each of those grows."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import segfast

from .. import chase, data, memory
from ..harness import Amount, Group, Result, Row, Run, each_row, race, require, within
from ..soak import turned

Work = Callable[[], Any]
RADIUS, HALL_RADIUS = 16.0, 1.0
PILLARS, TILES = 2_500, 20_000
PATHS, FEW_PATHS, BODIES = 300, 30, 10_000
LONGEST = 1.014  # a body's path, over the shortest


class Scene(NamedTuple):
    walls: np.ndarray
    radius: float

    def points(self, run: Run, n: int) -> np.ndarray:
        """Points that a body can all get between, so that no query ends early."""
        floor = data.largest_room(self.walls)
        if self.radius:
            floor = chase.floor_of(self.walls, floor, self.radius, tol=self.radius / 10)
        return data.points_in(run.rng(1), floor, n)


def level(radius: float, run: Run) -> Scene:
    return Scene(data.level_walls(run), radius)


def cave(radius: float, run: Run, tiles: int) -> Scene:
    return Scene(data.cave_walls(run, tiles), radius)


def hall(run: Run, pillars: int = PILLARS) -> Scene:
    return Scene(data.hall(run.rng(), run.size(pillars)), HALL_RADIUS)


def turning(make: Callable[[Run], Scene]) -> Callable[[Run], Scene]:
    def make_turned(run: Run) -> Scene:
        walls, radius = make(run)
        return Scene(turned(walls), radius)

    return make_turned


def checked_lengths(navigator: Any, starts: np.ndarray, goals: np.ndarray) -> np.ndarray:
    paths = each_row(navigator.path, starts, goals)()
    require([path is not None for path in paths], "there is a path")
    require(~chase.blocked(navigator, chase.legs_of(paths)), "each leg is clear")
    ends = np.array([path.points[[0, -1]] for path in paths])
    require(ends == np.stack([starts, goals], axis=1), "each path joins its start to its goal")
    lengths = np.array([path.length for path in paths])
    require(np.isclose(lengths, [length_of(path.points) for path in paths]), "its length is right")
    return lengths


def length_of(points: Any) -> float:
    return float(np.hypot(*np.diff(points, axis=0).T).sum())


def building(run: Run, scene: Scene) -> Work:
    """With the first query, since a navigator may put off work until then."""
    start, goal = scene.points(run, 2)
    checked_lengths(segfast.Navigator(*scene), start[None], goal[None])
    return lambda: segfast.Navigator(*scene).path(start, goal)


def ends_of(run: Run, scene: Scene, n: int) -> np.ndarray:
    return scene.points(run, 2 * run.size(n)).reshape(2, -1, 2)


def routing(run: Run, scene: Scene, n: int = FEW_PATHS) -> Work:
    navigator, ends = segfast.Navigator(*scene), ends_of(run, scene, n)
    checked_lengths(navigator, *ends)
    return each_row(navigator.path, *ends)


def stepping(run: Run, scene: Scene, bodies: int) -> tuple[Any, np.ndarray, np.ndarray]:
    """A navigator, a goal, and bodies whose steps towards it have been checked."""
    navigator, points = segfast.Navigator(*scene), scene.points(run, 1 + bodies)
    goal, starts = points[0], points[1:]
    step = navigator.toward(goal).step_many(starts)
    require(step.hit, "each body has a step")
    require(~chase.blocked(navigator, np.stack([starts, step.point], axis=1)), "each is clear")
    few = starts[: run.size(FEW_PATHS)]
    lengths = checked_lengths(navigator, few, np.broadcast_to(goal, few.shape))
    share = step.distance[: len(few)] / lengths
    require((share > 1 / LONGEST) & (share < LONGEST), "the way left is as long as the path")
    return navigator, goal, starts


def heading(run: Run, scene: Scene) -> Work:
    navigator, goal, starts = stepping(run, scene, FEW_PATHS)
    return lambda: navigator.toward(goal).step_many(starts)


def jupedsim_paths(run: Run, scene: Scene) -> Work:
    """The peer's paths between the same points as ours. It knows no radius."""
    import jupedsim
    import shapely

    room, ends = data.largest_room(scene.walls), ends_of(run, scene, PATHS)
    engine = jupedsim.RoutingEngine(shapely.Polygon(room.outline, room.holes))
    theirs = each_row(engine.compute_waypoints, *ends)
    for_points = segfast.Navigator(data.sides_of(room.outline, *room.holes))
    share = checked_lengths(for_points, *ends) / [*map(length_of, theirs())]
    require(share <= 1 + 1e-9, "jupedsim finds no shorter path")
    require(np.median(share) > 0.9, "the peer does the same job")
    return theirs


def build(make: Callable[[Run], Scene], run: Run) -> Result:
    scene = make(run)
    ours = building(run, scene)
    if run.alone:
        return race(run, ours)

    import triangle

    room = data.largest_room(scene.walls)
    sides = data.sides_of(room.outline, *room.holes).reshape(-1, 2)
    vertices, numbers = np.unique(sides, axis=0, return_inverse=True)
    graph = {"vertices": vertices, "segments": numbers.reshape(-1, 2)}
    theirs = partial(triangle.triangulate, graph, "p")
    require(len(theirs()["triangles"]) >= len(vertices) - 2, "Triangle fills the room")
    return race(run, ours, theirs)


def path(make: Callable[[Run], Scene], run: Run) -> Result:
    scene = make(run)
    peers = [] if run.alone else [jupedsim_paths(run, scene)]
    return race(run, routing(run, scene, PATHS), *peers, per=run.size(PATHS))


def step(make: Callable[[Run], Scene], run: Run) -> Result:
    scene, paths = make(run), run.size(PATHS)
    navigator, goal, starts = stepping(run, scene, run.size(BODIES))
    peers = [] if run.alone else [jupedsim_paths(run, scene)]
    times = race(run, partial(navigator.toward(goal).step_many, starts), *peers)
    counts = len(starts), paths
    return [Amount(t.value / n, spread=t.spread) for t, n in zip(times, counts, strict=False)]


def hall_build(make: Callable[[Run], Scene], run: Run) -> Result:
    return race(run, building(run, make(run)), building(run, level(RADIUS, run)))


def hall_path(make: Callable[[Run], Scene], run: Run) -> Result:
    contenders = (routing(run, scene, PATHS) for scene in (make(run), level(RADIUS, run)))
    return race(run, *contenders, per=run.size(PATHS))


def peak_memory(run: Run, scene: Scene) -> Amount:
    points = scene.points(run, 1 + run.size(FEW_PATHS))

    def work() -> Any:
        navigator = segfast.Navigator(*scene)
        navigator.distance_many(points[1:], points[0])
        return navigator.toward(points[0]).step_many(points[1:])

    require(work().hit, "each body has a step")
    return Amount(max(memory.growth(work).peak, 1), "B")


def growth_rows(name: str, make: Callable[[Run, int], Scene], size: int) -> list[Row]:
    def times(prepare: Callable[[Run, Scene], Work], run: Run) -> Result:
        return race(run, *(prepare(run, make(run, n)) for n in (10 * size, size)))

    def peaks(run: Run) -> Result:
        return [peak_memory(run, make(run, n)) for n in (10 * size, size)]

    name, peer = f"{name} of {10 * size:,}", f"segfast, {size:,}"
    works = {"`Navigator`": building, f"{FEW_PATHS} paths": routing, "`toward`": heading}
    return [
        *(
            Row(f"growth of {what}, {name}", partial(times, prepare), peer, within(20))
            for what, prepare in works.items()
        ),
        Row(f"growth of a navigator's memory, {name}", peaks, peer, within(12), timed=False),
    ]


def rows(
    name: str, measure: Callable[..., Result], make: Callable[[Run], Scene], peer: str, most: float
) -> list[Row]:
    return [
        Row(name, partial(measure, make), peer, within(most)),
        Row(f"{name}, turned", partial(measure, turning(make)), peer, within(most)),
    ]


POINT, BODY = partial(level, 0.0), partial(level, RADIUS)
GROUP = Group(
    "Paths",
    "Here *level* is only its 4,783 one-sided walls, and the peers get its largest room. *hall* is"
    " 2,500 small turned pillars, 30 apart, and a body in it has radius 1. In *cave* a tile is 64"
    " wide and a body has radius 16. Paths join random points between which there is a way."
    " jupedsim's are for a point, and are not always the shortest. A build includes the first"
    " path. `step_many` gets 10,000 bodies, and its time is for one.",
    [
        *rows("`Navigator`, level, radius 16", build, BODY, "Triangle", 12),
        *rows("`path`, level, a point", path, POINT, "jupedsim", 0.2),
        *rows("`path`, level, radius 16", path, BODY, "jupedsim", 0.3),
        *rows("`step_many`, level, a point", step, POINT, "a path by jupedsim", 0.03),
        *rows("`step_many`, level, radius 16", step, BODY, "a path by jupedsim", 0.03),
        *rows("`Navigator`, hall", hall_build, hall, "segfast, level", 2),
        *rows("`path`, hall", hall_path, hall, "segfast, level", 6),
        *growth_rows("a point in a cave", partial(cave, 0.0), TILES),
        *growth_rows("cave", partial(cave, RADIUS), TILES),
        *growth_rows("hall", hall, PILLARS),
    ],
)
