"""The visibility polygon."""

from cpython.exc cimport PyErr_NoMemory
from libc.limits cimport INT_MAX
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memmove, memset

from segfast._core.buffer cimport Buffer, contents, release, reserve
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY
from segfast._exact.predicates.walls cimport (
    against, bearing_turn, is_within, landing, meets, side_of,
)
from segfast._exact.questions cimport TwoShapes
from segfast._exact.shapes cimport (
    CROSSING, SEGMENT, STRAIGHT, Bearing, Point, Wall, end_of, is_origin, same, same_wall, start_of,
    tidy, wall_between,
)
from segfast._grid.cells cimport NO_WALL, Box, box_of, common, least, most, overlap
from segfast._grid.scene cimport JUDGING, Scene, Walls
from segfast._input.points cimport read_mask, read_point

from segfast._core.machine import guarded
from segfast._input.points import as_point

include "segfast/_grid/offers/outward.pxi"
include "headings.pxi"
include "envelope.pxi"
include "mount.pxi"
include "view.pxi"
include "sector.pxi"
include "slivers.pxi"
include "polygon.pxi"


cdef int set_rim(Light *v, double reach, bytes ring) except -1:
    """Refuse a rim that overflows, or that rounding has brought onto the origin."""
    cdef double x = v.eye.origin.x, y = v.eye.origin.y
    v.square = Box([x - reach, y - reach], [x + reach, y + reach])
    if not (-INFINITY < v.square.lo[0] < x < v.square.hi[0] < INFINITY
            and -INFINITY < v.square.lo[1] < y < v.square.hi[1] < INFINITY):
        raise ValueError(f"reach must be positive, and give a square about {(x, y)} that "
                         f"doubles can hold, but is {reach}")
    v.reach, v.ring, v.sides = reach, <const char *>ring, len(ring) // (2 * sizeof(double))
    # Rounding keeps the order of the corners' x and of their y. So no side runs clockwise, and a
    # rim that avoids the origin closes round it.
    cdef Py_ssize_t k
    cdef Wall side
    for k in range(v.sides):
        side = rim_side(v, k)
        if touches(&side, v.eye.origin):
            raise ValueError(f"reach must give {v.sides} sides about {(x, y)} that doubles can "
                             f"hold, but is only {reach}")
    return 0


cdef Point direction_of(vector, str name) except *:
    cdef Point p
    read_point(as_point(vector, name, 2), "", 2, &p)
    if is_origin(2, p):
        raise ValueError(f"{name} must not be zero")
    return p


@guarded
def lit_polygon(
    Scene scene not None, origin, double reach, bytes ring not None, cone, facing, mask
):
    """The polygon as the bytes of (x, y, 0) rows.

    `ring` has the rim's corners for a reach of 1, as doubles. `cone` is None or two directions.
    """
    cdef Light v
    memset(&v, 0, sizeof(Light))
    read_point(as_point(origin, "origin", 2), "origin", 2, &v.eye.origin)
    v.scene, v.mask, v.watch = &scene.walls, read_mask(mask), lone_watch()
    set_rim(&v, reach, ring)
    cdef Arc edges
    cdef Point ahead
    cdef bint has_cone = cone is not None, has_facing = facing is not None
    if has_cone:
        edges = Arc(along(direction_of(cone[0], "cone")), along(direction_of(cone[1], "cone")))
    if has_facing:
        ahead = direction_of(facing, "facing")
    try:
        with nogil:
            illuminate(&v, &edges if has_cone else NULL, &ahead if has_facing else NULL)
        return contents(&v.polygon, sizeof(Point))
    finally:
        release(&v.eye.walls)
        release(&v.view.pieces)
        release(&v.view.runs)
        release(&v.view.patch)
        release(&v.recent)
        release(&v.outline)
        release(&v.polygon)
