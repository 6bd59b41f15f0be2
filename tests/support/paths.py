"""Shortest paths by brute force, written from the contract of `Navigator` and sharing no code.

A point's are exact. Where walls meet, they part the directions into *sectors*, and a path must
leave a point in the sector by which it came. A leg along a wall keeps to one *side* of it.
A body's are found among all tangents to circles at the walls' ends, in floating point.
"""

import heapq
import itertools
import math
from collections import defaultdict
from fractions import Fraction

import numpy as np

LEFT, RIGHT = True, False


def dijkstra(links, sources, goals):
    """The least cost from any source to any goal. `links[node]` lists (cost, node)."""
    waiting, done = [(0.0, source) for source in sources], set()
    while waiting:
        cost, node = heapq.heappop(waiting)
        if node in goals:
            return cost
        if node not in done:
            done.add(node)
            for more, other in links[node]:
                heapq.heappush(waiting, (cost + more, other))
    return math.inf


def as_integers(walls, points):
    """Both as tuples, scaled by one power of two, and that factor. Posts are kept."""
    rows = np.concatenate([np.reshape(walls, (-1, 2)), np.reshape(points, (-1, 2))]).tolist()
    unit = max(Fraction(x).denominator for row in rows for x in row)
    whole = [(int(Fraction(x) * unit), int(Fraction(y) * unit)) for x, y in rows]
    ends = whole[: 2 * len(walls)]
    return list(zip(ends[::2], ends[1::2], strict=True)), whole[len(ends) :], unit


def turn(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def lies_on(p, a, b):
    return min(a, b) <= p <= max(a, b) and turn(a, b, p) == 0


def cross(a, b, c, d):
    """Whether two segments cross at a point that is inside both."""
    return turn(a, b, c) * turn(a, b, d) < 0 and turn(c, d, a) * turn(c, d, b) < 0


def bearing(p, q):
    """A number that grows from 0 to 4 as the direction from p to q turns counter-clockwise."""
    x, y = q[0] - p[0], q[1] - p[1]
    share = Fraction(x, abs(x) + abs(y))
    return 1 - share if y >= 0 else 3 + share


def spokes_at(p, walls):
    return {bearing(p, end) for wall in walls if lies_on(p, *wall) for end in wall if end != p}


def sector(spokes, heading, side):
    """The sector just to one side of a bearing."""
    passed = sum(spoke <= heading if side == LEFT else spoke < heading for spoke in spokes)
    return passed % max(len(spokes), 1)


def sectors_joined(p, q, spokes):
    """For a leg that passes no wall's end: its sectors at p and at q, for each of its sides."""
    out, back = bearing(p, q), bearing(q, p)
    return {
        (sector(spokes[p], out, side), sector(spokes[q], back, not side)) for side in (LEFT, RIGHT)
    }


def point_may_follow(walls, points):
    """Whether a path neither crosses a wall nor slips between two that touch."""
    walls, points, _ = as_integers(walls, points)
    ends, stops = {end for wall in walls for end in wall}, points[:1]
    for a, b in itertools.pairwise(points):
        if any(cross(a, b, *wall) for wall in walls):
            return False
        stops += sorted({b, *(end for end in ends if lies_on(end, a, b))} - {a}, reverse=b < a)
    spokes = {p: spokes_at(p, walls) for p in stops}
    possible = set(range(len(spokes[stops[0]]) + 1))
    for p, q in itertools.pairwise(stops):
        possible = {there for here, there in sectors_joined(p, q, spokes) if here in possible}
    return bool(possible)


def point_distances(walls, pairs):
    """The shortest length for each start and goal, on a visibility graph of sectors."""
    walls, given, unit = as_integers(walls, pairs)
    points = {*given, *(end for wall in walls for end in wall)}
    spokes, links = {p: spokes_at(p, walls) for p in points}, defaultdict(list)
    for p, q in itertools.combinations(points, 2):
        if any(cross(p, q, *wall) for wall in walls):
            continue
        if not any(lies_on(other, p, q) for other in points - {p, q}):
            length = math.hypot((q[0] - p[0]) / unit, (q[1] - p[1]) / unit)
            for here, there in sectors_joined(p, q, spokes):
                links[p, here].append((length, (q, there)))
                links[q, there].append((length, (p, here)))
    nodes = [[(p, k) for k in range(max(len(spokes[p]), 1))] for p in given]
    return [dijkstra(links, *pair) for pair in zip(nodes[::2], nodes[1::2], strict=True)]


def squared_gap(p, a, b):
    (x, y), (dx, dy) = (p[0] - a[0], p[1] - a[1]), (b[0] - a[0], b[1] - a[1])
    along, whole = x * dx + y * dy, dx * dx + dy * dy
    if 0 < along < whole:
        return Fraction(turn(a, b, p) ** 2, whole)
    return x * x + y * y if along <= 0 else (x - dx) ** 2 + (y - dy) ** 2


def body_may_follow(walls, points, radius):
    """Whether every leg keeps at least the radius from every wall, exactly."""
    walls, points, unit = as_integers(walls, points)
    least = (Fraction(radius) * unit) ** 2
    return not any(
        cross(a, b, c, d)
        or min(squared_gap(*each) for each in [(a, c, d), (b, c, d), (c, a, b), (d, a, b)]) < least
        for a, b in itertools.pairwise(points)
        for c, d in walls
    )


# From here on a point is a complex number, and a segment is two.


def as_complex(points):
    return np.asarray(points, float) @ np.array([1, 1j])


def feet(p, a, b):
    """The point of ab that is nearest to p."""
    whole = np.where(a == b, 1, b - a)
    return a + (b - a) * np.clip(((p - a) / whole).real, 0, 1)


def clearances(p, q, a, b):
    """For each segment pq, its distance from the nearest wall ab."""
    p, q = p[:, None], q[:, None]
    gaps = [abs(x - feet(x, y, z)) for x, y, z in [(p, a, b), (q, a, b), (a, p, q), (b, p, q)]]

    def parts(p, q, a, b):
        return ((a - p) * np.conj(q - p)).imag * ((b - p) * np.conj(q - p)).imag < 0

    near = abs(p + q - a - b) <= abs(q - p) + abs(b - a)  # or rounding could join two in a line
    crossing = near & parts(p, q, a, b) & parts(a, b, p, q)
    return np.where(crossing, 0, np.min(gaps, axis=0)).min(axis=1, initial=math.inf)


def tangents(centers, radii):
    """Each common tangent of two circles: their numbers, and where it touches them."""
    i, j = np.triu_indices(len(centers), 1)
    found = []
    for side, inner in itertools.product([1, -1], repeat=2):
        with np.errstate(all="ignore"):
            apart = centers[j] - centers[i]
            cos = (radii[i] - inner * radii[j]) / abs(apart)
            normal = apart / abs(apart) * (cos + 1j * side * np.sqrt(1 - cos * cos))
        ends = centers[i] + radii[i] * normal, centers[j] + inner * radii[j] * normal
        found.append([each[np.isfinite(normal)] for each in (i, j, *ends)])
    return [np.concatenate(each) for each in zip(*found, strict=True)]


def body_distances(walls, pairs, radius, slack):
    """The shortest length for each start and goal. Gaps may be too narrow by `slack`."""
    (a, b), given = as_complex(walls).T, as_complex(pairs).ravel()
    corners = np.unique([a, b])
    centers = np.concatenate([given, corners])
    i, j, p, q = tangents(centers, np.repeat([0, radius], [len(given), len(corners)]))
    clear = clearances(p, q, a, b) >= radius - slack
    circle, touch = np.concatenate([i[clear], j[clear]]), np.concatenate([p[clear], q[clear]])
    node = np.where(circle < len(given), circle, len(given) + np.arange(len(circle)))
    joins = [*zip(*np.split(node, 2), abs(q - p)[clear], strict=True)]
    for k in np.unique(circle[circle >= len(given)]):
        # What a wall covers of a circle is one arc, which holds the way to its foot or to an end.
        ways = np.angle(np.concatenate([feet(centers[k], a, b), a, b]) - centers[k])
        probes = centers[k] + radius * np.exp(1j * ways)
        blocked = ways[clearances(probes, probes, a, b) < radius - slack]
        stops = sorted(
            zip(np.angle(touch[circle == k] - centers[k]), node[circle == k], strict=True)
        )
        for (start, one), (stop, other) in zip(stops, stops[1:] + stops[:1], strict=True):
            arc = (stop - start) % math.tau
            if not ((blocked - start) % math.tau < arc).any():
                joins.append((one, other, radius * arc))
    links = defaultdict(list)
    for one, other, length in joins:
        links[int(one)].append((float(length), int(other)))
        links[int(other)].append((float(length), int(one)))
    fits = clearances(given, given, a, b) >= radius - slack
    return [
        0.0 if fits[k] and given[k] == given[k + 1] else dijkstra(links, [k], [k + 1])
        for k in range(0, len(given), 2)
    ]
