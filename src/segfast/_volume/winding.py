"""From a mesh as an artist made it to one whose winding number says what is inside.

Copies of faces are left out, each sheet is wound one way, and mirrored shells are turned. The edges
that are then still open are the *rim*. Areas and volumes in plain doubles guide these choices, with
the same bits on every platform. A closed mesh has no rim whatever they say, so its answer is exact.
"""

from __future__ import annotations

from typing import NamedTuple

from segfast._input.arrays import Array, np
from segfast._volume.doubles import wound_once
from segfast._volume.numbering import is_collapsed, lowest_equal
from segfast._volume.shells import turned_alike
from segfast._volume.surface import Surface


class Winding(NamedTuple):
    """The fields of a `Volume`, in _tree/volumes.pxd."""

    mask: int
    weights: Array
    rim: Array
    is_even_odd: bool


def winding_of(vertices: Array, triangles: Array, layers: Array, mask: int, rule: str) -> Winding:
    """For the triangles that the mask sees. Call it in the default floating-point mode."""
    weights = np.zeros(len(triangles), np.int8)
    seen = np.flatnonzero(layers & np.uint32(mask))
    corners = lowest_equal(vertices).take(triangles[seen])
    is_proper = ~is_collapsed(corners)
    seen, surface = seen[is_proper], Surface(vertices, corners[is_proper])
    if rule == "even_odd":
        _refuse_open(surface)
        weights[seen] = 1
        return Winding(mask, weights, np.empty((0, 2, 3)), True)

    with np.errstate(under="ignore"):
        weights[seen] = turned_alike(surface, wound_once(surface))
    runs = surface.boundary(weights[seen])
    edges = np.flatnonzero(runs)
    if len(edges) and not (runs % 2).any():
        # It is closed, but its sheets disagree where they meet. Parity needs no winding.
        return Winding(mask, weights, np.empty((0, 2, 3)), True)
    edges = edges.repeat(abs(runs[edges]).astype(np.intp))
    ends = surface.ends(edges)
    return Winding(mask, weights, np.where(runs[edges, None, None] < 0, ends[:, ::-1], ends), False)


def _refuse_open(surface: Surface) -> None:
    edges = np.flatnonzero(surface.uses % 2)
    if len(edges):
        start, end = map(tuple, surface.ends(edges[:1])[0].tolist())
        raise ValueError(
            f'rule="even_odd" needs a closed mesh, but {len(edges)} edges are open, such as that '
            f"from {start} to {end}; leave rule out, or close its cracks with mesh.stitch"
        )
