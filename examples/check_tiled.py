"""Find the gaps in a Tiled map's walls, and whether a spawn point is sealed in.

It needs `pip install pytiled-parser`, and tiled_map.py and tiled_shapes.py beside it. The exit
status is 0 for a clean map, 1 for faults, 2 for a map that is unreadable or has no walls, and 3 for
one without faults of which something was skipped.
"""

import argparse
import math
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from tiled_map import Choice, Shapes

from segfast import SegmentIndex, batch, level

CLEAN, FAULTY, UNREADABLE, INCOMPLETE = 0, 1, 2, 3


class Walls:
    """The outline of all solids together, then the lines, and the label of each wall."""

    def __init__(self, shapes: Shapes) -> None:
        solids, solid_labels, lines, line_labels = [], [], [], []
        for label, _, copies, closed, solid in shapes.walls:
            path = np.concatenate([copies, copies[:, :1]], axis=1) if closed else copies
            edges = np.stack([path[:, :-1], path[:, 1:]], axis=2)
            if solid:
                solids += list(copies)
                solid_labels += [label] * len(copies)
            if not solid or level.check(edges[0]):  # merging would hide a polygon's own faults
                lines.append(edges.reshape(-1, 2, 2))
                line_labels += [label] * len(lines[-1])
        outline = level.outline(solids)
        self.segments = np.concatenate([outline.segments, *lines])
        self.labels = [solid_labels[i] for i in outline.source] + line_labels
        self.first_line = len(outline.segments)
        group_of = {shape.label: shape.group for shape in shapes.walls if shape.solid}
        seen = {group_of[solid_labels[i]] for i in outline.source}
        self.buried = len(set(group_of.values()) - seen)
        # Then the cause is a room or a camera's bounds, which would hide every gap within.
        self.mostly_buried = self.buried >= len(seen)
        self._faces = level.rooms(outline.segments)

        # Tiled saves six digits. A corner is the sum of two such numbers, each off by up to half
        # a unit, so two corners that met in the editor can be two units apart along each axis.
        unit = 10.0 ** (math.floor(math.log10(max(shapes.largest_fraction, 1))) - 5)
        self.rounding = 2 * math.sqrt(2) * unit
        self.joined = level.mend(self.segments, gap=self.rounding)
        self.rooms = level.rooms(self.joined.segments)

    def in_solid(self, points: np.ndarray) -> np.ndarray:
        return np.isin(self._faces.locate_many(points), self._faces.left)

    def open_rooms(self) -> list[level.Room]:
        wall = self.joined.source[self.rooms.source]
        solid = set(self.rooms.left[(wall >= 0) & (wall < self.first_line)].tolist())
        return [room for number, room in enumerate(self.rooms) if number not in solid]

    def loose_ends(self) -> np.ndarray:
        ends, uses = np.unique(self.joined.segments.reshape(-1, 2), axis=0, return_counts=True)
        return ends[uses == 1]

    def owners(self, fault: level.Finding) -> str:
        rows = [row for row in (fault.first, fault.second) if row >= 0]
        return " and ".join(dict.fromkeys(self.labels[row] for row in rows))


def find_faults(walls: Walls, gap: float) -> tuple[level.Report, int]:
    """The findings that are not just how designers draw, and how many gaps are only rounding."""
    report = level.check(walls.segments, gap=gap)
    first, second = walls.segments[report.first], walls.segments[report.second]
    is_gap = report.kind == "gap"
    hairline = is_gap & (report.distance <= walls.rounding)

    # Within a solid there is no gap: not between its own sides, nor at a line that sinks into it.
    # A line that is wholly inside is still checked, since that solid may be meant as a room.
    across = batch.closest_point(report.point, second[:, 0], second[:, 1]).point
    indoors = walls.in_solid(walls.segments).all(axis=1)
    indoors[: walls.first_line] = False
    filled = walls.in_solid((report.point + across) / 2)
    filled &= ~indoors[report.first] & ~indoors[report.second]

    # Anything may touch a solid or sink into it, and a line may end on a line, or a hair past it.
    of_lines = np.minimum(report.first, report.second) >= walls.first_line
    to_ends = np.linalg.norm(np.hstack([first, second]) - report.point[:, None], axis=2)
    crossed = (report.kind == "crossing") & (to_ends.min(axis=1) > walls.rounding)
    low = np.maximum(first.min(axis=1), second.min(axis=1))
    high = np.minimum(first.max(axis=1), second.max(axis=1))
    doubled = (report.kind == "overlap") & ((high - low).max(axis=1) > walls.rounding)

    real = (is_gap & ~hairline & ~filled) | (of_lines & (crossed | doubled))
    return report[real | (report.kind == "zero_length")], int(hairline.sum())


def print_faults(walls: Walls, faults: level.Report, gap: float) -> None:
    """Gaps at loose ends, then other gaps, then the rest. Repeats of a fault share a line."""
    loose = walls.loose_ends()
    to_loose = SegmentIndex(np.hstack([loose, loose])).nearest_many(faults.point).distance
    places = defaultdict(list)
    for fault, distance in zip(faults, to_loose, strict=True):
        if fault.kind != "gap":
            rank, what = 2, fault.kind
        elif distance <= gap:
            rank, what = 0, f"gap of {fault.distance:.3g} at a loose end"
        else:
            rank, what = 1, f"gap of {fault.distance:.3g}"
        places[rank, what, walls.owners(fault)].append(fault.point)
    for (_, what, owners), points in sorted(places.items(), key=lambda item: item[0][0]):
        more = f" (and {len(points) - 1} more like it)" if len(points) > 1 else ""
        print(f"{what} at {in_words(points[0])}: {owners}{more}")


def judge_spawn(walls: Walls, point: np.ndarray, gap: float) -> tuple[bool, str]:
    """Whether walls enclose the point, and where it is in words."""
    index = SegmentIndex(walls.segments)
    if (nearest := index.nearest(point)).distance <= walls.rounding:
        point = point - (0, 8 * walls.rounding)  # it may stand on a floor
        if index.nearest(point).distance <= walls.rounding or walls.in_solid([point])[0]:
            return False, f"is on a wall of {walls.labels[nearest.index]}"
    if walls.in_solid([point])[0]:
        owner = walls.labels[SegmentIndex(walls.segments[: walls.first_line]).nearest(point).index]
        return False, f"is inside a solid, by {owner}; if that is a room, see --hollow"
    if (room := walls.rooms.locate(point)) >= 0:
        return True, f"is sealed in a room of area {walls.rooms[room].area:.8g}"
    if level.rooms(level.mend(walls.segments, gap=gap).segments).locate(point) >= 0:
        return False, f"is not sealed in, but would be with the gaps of up to {gap:g} closed"
    return False, "is not sealed in"


def in_words(point: np.ndarray) -> str:
    return f"({point[0] + 0.0:.10g}, {point[1] + 0.0:.10g})"


def check_map(options: argparse.Namespace) -> int:
    try:
        shapes = Shapes(options.map, Choice(*(getattr(options, name) for name in Choice._fields)))
    except TypeError as error:  # the loader passes on whatever a JSON file holds
        raise ValueError(f"a value is not the kind of number that Tiled writes ({error})") from None
    for (layer, reason), count in shapes.skipped.items():
        print(f"skipped {count} in layer {layer!r}: {reason}")
    if not shapes.walls:
        raise ValueError("it has no shape or solid tile to check")
    walls = Walls(shapes)
    faults, hairlines = find_faults(walls, options.gap)
    for layer, count in shapes.open_tiles.items():
        print(f"note: tiles of layer {layer!r} taken as open, having no collision shape: {count}")
    skipped = shapes.skipped.total()
    if walls.buried:
        what = "objects or tile layers wholly inside other solids (see --hollow and --ignore)"
        print(f"{'skipped' if walls.mostly_buried else 'note'}: {what}: {walls.buried}")
        skipped += walls.buried * walls.mostly_buried
    if hairlines:
        print(f"note: gaps taken as rounding, being under {walls.rounding:.2g}: {hairlines}")
    print_faults(walls, faults, options.gap)
    count, labels = len(faults), {}
    for label, point in shapes.spawns.items():
        sealed, where = judge_spawn(walls, point, options.gap)
        print(f"spawn at {in_words(point)}: {label} {where}")
        count += not sealed
        labels[label if sealed else f"{label}: not sealed in"] = point

    picture = level.to_svg(
        walls.segments,
        report=faults,
        rooms=walls.open_rooms(),
        labels=labels,
        view=options.view,
        y_down=True,
    )
    target = options.svg or Path(f"{options.map.stem}.svg")
    target.write_text(picture)
    print(
        f"objects: {shapes.objects}, tiles: {shapes.tiles}, walls: {len(walls.segments)}, "
        f"skipped: {skipped}, faults: {count}; see {target}"
    )
    return FAULTY if count else INCOMPLETE if skipped else CLEAN


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path, help="a .tmx, .tmj or .json file")
    parser.add_argument("--gap", type=float, default=2, help="the widest gap to find (2 pixels)")
    parser.add_argument("--svg", type=Path, help="where to draw (the map's name with .svg, here)")
    parser.add_argument(
        "--view", type=float, nargs=4, metavar=("X0", "Y0", "X1", "Y1"), help="draw only this box"
    )
    names = parser.add_argument_group(
        "names",
        "Each flag can be repeated. A NAME is that of a layer, group, object, tileset or class, "
        "a property that is true, or one tile as TILESET:ID.",
    )
    for flag, meaning in {
        "--layer": "check only this layer or group",
        "--ignore": "leave this out",
        "--solid": "here, a tile without collision shapes is a solid block",
        "--hollow": "here, a closed shape is the wall round a room, not a solid",
        "--spawn": "say whether each such object is sealed in",
    }.items():
        names.add_argument(flag, action="append", default=[], metavar="NAME", help=meaning)
    options = parser.parse_args()
    if options.svg and options.svg.suffix.lower() not in (".svg", ""):  # it may be another map
        parser.error(f"--svg would overwrite {options.svg}; give a name that ends in .svg")
    sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    try:
        return check_map(options)
    except (OSError, ValueError, RuntimeError) as error:
        print(f"cannot check {options.map}: {error}", file=sys.stderr)
        return UNREADABLE


if __name__ == "__main__":
    sys.exit(main())
