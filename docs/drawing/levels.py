"""The pictures of the level tools: faults, mending, rooms and tiles."""

import numpy as np

from drawing.canvas import BLUE, DIM, GREEN, PURPLE, RED, WALL, YELLOW, Canvas
from segfast import Region, SegmentIndex, level


def faults() -> str:
    """One panel for each kind of finding, named and marked by `level.check`."""
    floor = (0, 1, 4, 1)
    cases = [
        ([floor, (1.5, 0, 2.5, 4)], "walls cross"),
        ([floor, (2, 1, 2, 4)], "ends on a wall"),
        ([(0, 0, 3, 3), (1, 1, 4, 4)], "shared stretch"),
        ([(2, 2, 2, 2)], "only a point"),
        ([floor, (2, 1.5, 2, 4)], "almost meets"),
    ]
    canvas = Canvas(230)
    for number, (walls, words) in enumerate(cases):
        report = level.check(walls, gap=0.6)
        (found,) = report
        canvas.column(number, len(cases), [(0, 0), (4, 4.8)], words)
        canvas.lines(report.segments[:1], WALL, 7 if found.kind == "overlap" else 3)
        if found.second >= 0:
            canvas.lines(report.segments[1:], BLUE, 3)
        else:
            canvas.dot(found.point, WALL)
        canvas.circle(found.point, 0.35, RED, 0.15)
        canvas.label((2, 4.8), f'"{found.kind}"', RED)
    return canvas.svg()


def mending() -> str:
    """The same two gaps, closed by mending and by snapping."""
    drawn = np.array([(0, 0, 7, 0), (3, 0.7, 3, 5), (7.6, 0.6, 7.6, 5)]).reshape(-1, 2, 2)
    view = [(0, -1), (8, 5)]
    canvas = Canvas(250)

    canvas.column(0, 3, view, "as drawn").lines(drawn, width=3)
    for found in level.check(drawn, gap=1):
        canvas.circle(found.point, 0.3, RED, 0.15)
        canvas.label(found.point, found.kind, RED, (-14, -8), "end")

    mended = level.mend(drawn, gap=1)
    canvas.column(1, 3, view, "mend(gap=1)").lines(mended.segments, GREEN, 3)
    canvas.lines(drawn, width=3)
    canvas.label((3, 0), "lengthened", GREEN, (0, 22))
    canvas.label(mended.segments[-1].mean(axis=0), "bridged", GREEN, (0, 30))

    canvas.column(2, 3, view, "split(snap=1)").lines(drawn, DIM, dashed=True)
    canvas.lines(level.split(drawn, snap=1).segments, YELLOW, 3)
    canvas.label((3, 0), "bent", YELLOW, (0, 22))
    canvas.label((7, 0), "welded", YELLOW, (0, 22))
    return canvas.svg()


def rooms() -> str:
    """The level of the guide: its walls, and the rooms that they enclose."""
    hall, pillar = [(0, 0), (8, 0), (8, 6), (0, 6)], [(1, 1), (2, 1), (2, 2), (1, 2)]
    walls = SegmentIndex.from_polylines([hall, pillar, [(5, 0), (5, 7)]], closed=True)
    found = level.rooms(walls)
    view = [(-0.5, 0), (9.5, 7.4)]
    canvas = Canvas(320)
    canvas.column(0, 2, view, "walls").lines(walls.segments, width=3)
    canvas.column(1, 2, view, "level.rooms(walls)")
    for room, color in zip(found, (BLUE, PURPLE, GREEN), strict=True):
        canvas.area([room.outline, *room.holes], color, 0.3)
    canvas.lines(found.segments, width=3)
    for point in (2.5, 3.8), (6.5, 3.8):
        number = found.locate(point)
        canvas.label(point, f"room {number}", shift=(0, 0))
        canvas.label(point, f"area {found[number].area:g}", shift=(0, 20))
    canvas.label((2, 1.5), f"room {found.locate((1.5, 1.5))}", PURPLE, (8, 5), "start")
    canvas.label((2, 6.5), f"outside: {found.locate((2, 6.5))}", shift=(0, 0))
    return canvas.svg()


def tiles() -> str:
    """A tile map, its walls with their directions, and the polylines that those make."""
    solid = np.array([[tile == "#" for tile in row] for row in ("####", "#..#", "####")])
    walls = level.from_grid(solid)
    loops = level.chains(walls)
    view = [(0, 0), (4, 3)]
    canvas = Canvas(230)

    canvas.column(0, 3, view, f"{solid.sum()} solid tiles")
    for corner in np.argwhere(solid)[:, ::-1]:
        canvas.area([corner + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])], DIM, 0.4, WALL)

    canvas.column(1, 3, view, f"from_grid: {len(walls)} walls")
    for part in Region.from_grid(solid).polygons:
        canvas.area([part.outline, *part.holes], DIM, 0.4)
    for start, end in walls:
        canvas.arrow(start, end)

    canvas.column(2, 3, view, f"chains: {len(loops)} polylines")
    for loop, color in zip(loops, (GREEN, YELLOW), strict=True):
        canvas.lines([loop], color)
        for point in loop[:-1]:
            canvas.dot(point, color)
    return canvas.svg()


PICTURES = {
    "wall-faults.svg": faults,
    "mending.svg": mending,
    "rooms.svg": rooms,
    "tiles.svg": tiles,
}
