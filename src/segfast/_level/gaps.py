"""Finding gaps: vertices with a segment nearby that is not linked to them nearby."""

from __future__ import annotations

from segfast import batch
from segfast._grid import pairing
from segfast._grid.scene import Scene
from segfast._input.arrays import Array, np
from segfast._level.links import label_neighbours
from segfast._level.mesh import first_of_runs, scene_of_points, vertices


def find_gaps(
    segments: Array, scene: Scene, gap: float, limit: int
) -> tuple[Array, Array, Array, Array]:
    """For each gap: a segment, the nearest one across the gap, the first's vertex, the distance."""
    points, owner = vertices(segments)
    vertex, segment = pairing.near(scene, points, gap, limit)
    labels = _label(len(segments), scene, vertex, segment, owner, limit)

    # A candidate is a vertex and the nearest segment that it is not linked to.
    apart = np.flatnonzero(labels >= 0)
    across = segments[segment[apart]]
    distance = batch.closest_point(points[vertex[apart]], across[:, 0], across[:, 1]).distance
    order = np.lexsort((distance, vertex[apart]))
    order = order[first_of_runs(vertex[apart][order])]
    order = order[np.argsort(distance[order], kind="stable")]
    entries, distance = apart[order], distance[order]

    sides = []
    starts = np.searchsorted(vertex, np.arange(len(points) + 1))
    for entry in entries:
        around = slice(starts[vertex[entry]], starts[vertex[entry] + 1])
        near, label = segment[around], labels[around]
        sides.append((set(near[label < 0].tolist()), set(near[label == labels[entry]].tolist())))
    kept = _one_for_each_gap(points[vertex[entries]], sides, gap, limit)
    entries = entries[kept]
    return owner[vertex[entries]], segment[entries], points[vertex[entries]], distance[kept]


def _label(
    count: int, scene: Scene, vertex: Array, segment: Array, owner: Array, limit: int
) -> Array:
    first, second = pairing.meeting(scene, joints=True, limit=limit)
    ends, linked = np.concatenate([first, second]), np.concatenate([second, first])
    order = np.argsort(ends, kind="stable")
    starts = np.searchsorted(ends[order], np.arange(count + 1)).astype(np.int64)
    labels, spare = np.empty_like(vertex), np.full((2, count), -1, np.int64)
    label_neighbours(vertex, segment, owner.astype(np.int64), starts, linked[order], labels, spare)
    return labels


def _one_for_each_gap(
    points: Array, sides: list[tuple[set[int], set[int]]], gap: float, limit: int
) -> list[int]:
    """Candidates within `gap` of each other, between the same two sides, are one fault.

    They come narrowest first, and the first of each fault is kept.
    """
    leader = list(range(len(sides)))

    def find(i: int) -> int:
        while leader[i] != i:
            leader[i] = leader[leader[i]]
            i = leader[i]
        return i

    first, second = pairing.near(scene_of_points(points), points, gap, limit)
    for i, j in zip(first[first < second].tolist(), second[first < second].tolist(), strict=True):
        (mine, far), (theirs, beyond) = sides[i], sides[j]
        if (mine & beyond and far & theirs) or (mine & theirs and far & beyond):
            low, high = sorted((find(i), find(j)))
            leader[high] = low
    return [i for i in range(len(sides)) if leader[i] == i]
