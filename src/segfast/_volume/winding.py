"""From a mesh as an artist made it to one whose winding number says what is inside.

Copies of faces are left out, each sheet is wound one way, the ground is set apart, and mirrored
shells are turned. The edges that are then still open are the *rim*. Areas and volumes in plain
doubles guide these choices, with the same bits on every platform. A closed mesh has no rim whatever
is chosen, so its answer is exact.
"""

from __future__ import annotations

from segfast._core.machine import guarded
from segfast._core.numbering import lowest_equal
from segfast._input.arrays import Array, np
from segfast._volume.cap import cap_of
from segfast._volume.doubles import wound_once
from segfast._volume.edge_keys import is_collapsed
from segfast._volume.ground import is_ground
from segfast._volume.shells import turned_alike
from segfast._volume.surface import Surface
from segfast._volume.volume import GROUND, Rim, Winding


@guarded
def winding_of(vertices: Array, triangles: Array, layers: Array, mask: int, rule: str) -> Winding:
    """The weights and the rim of the triangles that the mask sees."""
    weights = np.zeros(len(triangles), np.int8)
    seen = np.flatnonzero(layers & np.uint32(mask))
    corners = lowest_equal(vertices).take(triangles[seen])
    is_proper = ~is_collapsed(corners)
    seen, surface = seen[is_proper], Surface(vertices, corners[is_proper])
    if rule == "even_odd":
        _refuse_open(surface)
        weights[seen] = 1
        return Winding(mask, weights, is_even_odd=True)

    with np.errstate(under="ignore"):
        wound = wound_once(surface)
        ground = wound * is_ground(surface, wound)
        rest, way = turned_alike(surface, wound - ground)
    rest, ground = way * rest, way * ground  # if the solids are inside out, so is the ground
    weights[seen] = rest + GROUND * ground
    runs = surface.boundary(rest)
    if runs.any() and not (runs % 2).any() and not ground.any():
        # It is closed, but its sheets disagree where they meet. Parity needs no winding.
        return Winding(mask, weights, is_even_odd=True)
    ground_rim = _rim(surface, surface.boundary(ground)) if ground.any() else Rim()
    return Winding(mask, weights, ground_rim, _rim(surface, runs))


def _rim(surface: Surface, runs: Array) -> Rim:
    """The open edges, each as often as it is open, and as its triangles run along it."""
    edges = np.flatnonzero(runs)
    edges = edges.repeat(abs(runs[edges]).astype(np.intp))
    ends = surface.ends(edges)
    ends = np.ascontiguousarray(np.where(runs[edges, None, None] < 0, ends[:, ::-1], ends))
    return Rim(ends, *cap_of(ends))


def _refuse_open(surface: Surface) -> None:
    edges = np.flatnonzero(surface.uses % 2)
    if len(edges):
        start, end = map(tuple, surface.ends(edges[:1])[0].tolist())
        raise ValueError(
            f'rule="even_odd" needs a closed mesh, but {len(edges)} edges are open, such as that '
            f"from {start} to {end}; leave rule out, or close its cracks with mesh.stitch"
        )
