"""The report of `mesh.check`: the searches decide what the faults are, and this measures them."""

from __future__ import annotations

from segfast import batch
from segfast._input.arrays import Array, np
from segfast._mesh.faults import Faults
from segfast._mesh.report import KINDS, Report


def check_edges(vertices: Array, edges: Array, tol: float, limit: int) -> Report:
    faults = Faults(vertices, tol, limit)
    # Doubles come first: a heap of equal vertices is then refused before its edges are compared.
    doubles = faults.doubles()
    junctions = faults.junctions(edges)
    crossings = faults.crossings(edges)
    pairs = doubles, junctions, crossings

    def ends(rows: Array) -> tuple[Array, Array]:
        return vertices[edges[rows, 0]], vertices[edges[rows, 1]]

    double, twin, junction = vertices[doubles[0]], vertices[doubles[1]], vertices[junctions[0]]
    to_twin = batch.closest_point(double, twin, twin)
    to_edge = batch.closest_point(junction, *ends(junctions[1]))
    across = batch.closest_approach(*ends(crossings[0]), *ends(crossings[1]))
    return Report(
        np.repeat(KINDS, [len(first) for first, _ in pairs]),
        np.concatenate([first for first, _ in pairs]),
        np.concatenate([second for _, second in pairs]),
        np.concatenate([double, junction, across.point_a]) + 0.0,
        np.concatenate([to_twin.t, to_edge.t, across.t]),
        np.concatenate([to_twin.distance, to_edge.distance, across.distance]),
        vertices,
        edges.astype(np.int64),
        tol,
    )
