"""The pictures of regions and of paths."""

import re

import numpy as np

from segfast import Navigator, Region, SegmentIndex, level
from segfast._svg.frame import TEXT, Frame, text


def regions() -> str:
    """Two rows of panels. Each shows a result in colour, and what it was made from in grey."""
    square = np.array([(0, 0), (6, 0), (6, 6), (0, 6)])
    a, b = Region([[square, square / 3 + 1.5]]), Region.around((6, 3.5), 2.2, tol=0.04)
    c = Region([[(0, 0), (8, 0), (8, 3), (4.5, 2), (3, 4), (5, 6), (0, 6)]])
    line = [(0.5, 1, 3, 5), (3, 5, 7.5, 2)]
    both = np.concatenate([a.segments, b.segments])
    panels = {
        "a | b": (a | b, both),
        "a & b": (a & b, both),
        "a - b": (a - b, both),
        "a ^ b": (a ^ b, both),
        "c.offset(0.7)": (c.offset(0.7), c.segments),
        "c.offset(-0.7)": (c.offset(-0.7), c.segments),
        "around(walls, 1)": (Region.around(line, 1), np.reshape(line, (-1, 2, 2))),
        "(a - b).triangulate()": (a - b, (a - b).segments),
    }
    view = np.array([(-1, -12), (41.5, 6)])
    results, walls, captions = [], [], ""
    for number, (name, (region, source)) in enumerate(panels.items()):
        corner = np.array([11 * (number % 4), -10 * (number // 4)])
        results.append(moved(region, corner))
        walls.append(source + corner)
        x, y = Frame(view, y_down=False).pixels(corner - (0, 1.8)).round().astype(int)
        captions += text(x, y, name, 14, TEXT) + "\n"
    triangles = results[-1].triangulate()
    picture = level.to_svg(np.concatenate(walls), regions=results, triangles=triangles, view=view)
    picture = re.sub(r"<text[^>]*>\d+ of \d+ segments.*\n", "", picture)  # the caption of one level
    return picture.replace("</svg>", captions + "</svg>")


def moved(region: Region, by: np.ndarray) -> Region:
    return Region([[ring + by for ring in (part.outline, *part.holes)] for part in region.polygons])


def paths() -> str:
    """A point slips through a crack, a small body takes the door, and a large one the gate."""
    hall = [(0, 0), (40, 0), (40, 18), (0, 18), (0, 0)]
    partition = [[(20, 18), (20, 14.3)], [(20, 13.7), (20, 10)], [(20, 8), (20, 4)]]
    pillar = [(8, 10), (11, 9), (12, 15), (9, 15.5), (8, 10)]
    screen = [(28, 18), (28, 12.5), (31, 11)]
    walls = SegmentIndex.from_polylines([hall, *partition, pillar, screen])
    start, goal = (3, 14), (36, 15)
    radii = {"a point": 0, "radius 0.6": 0.6, "radius 1.5": 1.5}
    ways = {name: Navigator(walls, radius).path(start, goal) for name, radius in radii.items()}
    swept = {name: Region.around(way, radii[name]) for name, way in ways.items() if way}
    return level.to_svg(walls, regions=swept, paths=ways, labels={"start": start, "goal": goal})


PICTURES = {"regions.svg": regions, "paths.svg": paths}
