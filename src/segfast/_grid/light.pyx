"""The visibility polygon."""

from libc.stdint cimport uint32_t
from libc.string cimport memcmp, memcpy, memmove, memset

from segfast._batch.watch cimport Watch, tick
from segfast._grid.buffers cimport Buffer, contents, release, reserve
from segfast._grid.cells cimport Box, box_of, common
from segfast._grid.scene cimport JUDGING, Scene, Walls
from segfast._input.layers cimport sees
from segfast._input.points cimport read_mask, read_point
from segfast._kernels.compare cimport bearing_turn, landing, side_of
from segfast._kernels.machine cimport INFINITY, in_default_mode, odd_mode
from segfast._kernels.shapes cimport (
    CROSSING, STRAIGHT, Bearing, Point, Wall, end_of, same, same_wall, start_of, tidy, wall_between,
)

from segfast._input.points import as_point

include "offers/outward.pxi"
include "view.pxi"
include "polygon.pxi"


def lit_polygon(Scene scene not None, origin, double reach, cone, bint reflex, mask):
    """The polygon as the bytes of (x, y, 0) rows. `cone` is None or two directions."""
    if odd_mode():
        return in_default_mode(lit_polygon, (scene, origin, reach, cone, reflex, mask), {})
    cdef Light v
    memset(&v, 0, sizeof(Light))
    read_point(as_point(origin, "origin", 2), "origin", 2, &v.origin)
    v.scene, v.mask = &scene.walls, read_mask(mask)
    v.quadrant.hidden, v.quadrant.judge = hidden, lay_offered
    cdef double x = v.origin.x, y = v.origin.y
    cdef Box square = Box([x - reach, y - reach], [x + reach, y + reach])
    if not (-INFINITY < square.lo[0] < x < square.hi[0] < INFINITY
            and -INFINITY < square.lo[1] < y < square.hi[1] < INFINITY):
        raise ValueError(f"reach must be positive, and give a square about {(x, y)} that "
                         f"doubles can hold, but is {reach}")
    cdef Point[2] edges
    cdef const Point *limits = NULL
    if cone is not None:
        read_point(cone[0], "cone", 2, &edges[0])
        read_point(cone[1], "cone", 2, &edges[1])
        limits = edges
    try:
        with nogil:
            illuminate(&v, &square, limits, reflex)
        return contents(&v.polygon, sizeof(Point))
    finally:
        release(&v.pool)
        release(&v.order)
        release(&v.patch)
        release(&v.outline)
        release(&v.polygon)
