# A track is a line in one grid's coordinates. This file clips it to the grid, and steps along it
# from cell to cell. Nothing here is exact: the errors stay below PAD (see cells.pxd).

from libc.math cimport copysign, fabs

from segfast._core.machine cimport INFINITY, Flag, least, madd, most, rarely
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.predicates.walls cimport height_above
from segfast._exact.screens.packets cimport Section
from segfast._exact.shapes cimport SEGMENT, Point, Shape
from segfast._grid cimport cells
from segfast._grid.cells cimport MARGIN, Grid, place

cdef extern from *:
    # From an origin within 2**30 cells, a few roundings of a position stay below 2**-17.
    const double FAR "1073741824.0"
    # A step goes this far into the next cell, and a track this far past its last point. It is far
    # above the errors, so that every step moves on, and with them still well within PAD.
    const double OVERSHOOT "0.000244140625"  # 2**-12
    # Stands for one over a direction of zero: no track is long enough to cross a cell that way.
    const double NEVER "1e30"

# All in cells. The point at distance s is (x, y) + s (dx, dy), and the line's parameter t is at
# s = t * speed - lead or before it.
cdef struct Track:
    double x
    double y
    double dx         # the larger of these two is 1 or -1
    double dy
    double inverse_x  # one over dx
    double inverse_y
    double at         # the distance reached so far
    double end        # where it leaves the grid; below `at` if it misses
    double speed
    double lead


cdef inline void aim(const Grid *g, double step_x, double step_y, Track *t) noexcept nogil:
    """Set the direction. For a step of zero any will do, since the speed is next to nothing."""
    cdef double ratio = fabs(step_y / step_x) * g.aspect, inverse = 1 / ratio
    t.dx, t.dy = copysign(least(inverse, 1.0), step_x), copysign(least(ratio, 1.0), step_y)
    t.inverse_x = copysign(least(most(ratio, 1.0), NEVER), step_x)
    t.inverse_y = copysign(least(most(inverse, 1.0), NEVER), step_y)
    t.speed = most(fabs(step_x) * g.scale[0], fabs(step_y) * g.scale[1]) * (0.5 + 8 * U)
    t.speed = most(t.speed, 1e-300)  # so that a reach of minus infinity ends the track


cdef inline void clip_to_grid(const Grid *g, Track *t) noexcept nogil:
    """Keep half the margin from the grid's edge, so that each position is in a cell."""
    cdef double x0 = (MARGIN / 2 - t.x) * t.inverse_x, y0 = (MARGIN / 2 - t.y) * t.inverse_y
    cdef double x1 = ((g.size[0] - MARGIN / 2) - t.x) * t.inverse_x
    cdef double y1 = ((g.size[1] - MARGIN / 2) - t.y) * t.inverse_y
    t.at = most(most(least(x0, x1), least(y0, y1)), 0.0)
    t.end = least(most(x0, x1), most(y0, y1))


cdef inline Flag lay_track(const Grid *g, Point a, Point step, Track *t) noexcept nogil:
    """Without a branch. False if the line is too long, or starts too far away, for this way."""
    t.x, t.y, t.lead = place(g, 0, a.x), place(g, 1, a.y), -OVERSHOOT
    aim(g, step.x, step.y, t)
    clip_to_grid(g, t)
    return (most(fabs(t.x), fabs(t.y)) < FAR) & (most(fabs(step.x), fabs(step.y)) < INFINITY)


cdef inline Point step_of(Point a, Point b, Shape shape) noexcept nogil:
    return Point(b.x - a.x, b.y - a.y, 0.0) if shape == SEGMENT else b


cdef inline int lay_any_track(
    const Grid *g, Point a, Point b, Shape shape, Track *t
) except -1 nogil:
    """Lay a SEGMENT or an AIMED ray."""
    cdef Point step = step_of(a, b, shape)
    if not rarely(not lay_track(g, a, step, t)):
        return 0
    if most(fabs(step.x), fabs(step.y)) == INFINITY:
        aim(g, 0.5 * b.x - 0.5 * a.x, 0.5 * b.y - 0.5 * a.y, t)
        t.speed *= 2
    # Along its main axis the line gains on the grid at least as fast as along the other. So if it
    # is near on that axis, the clip is right even if it is infinitely far on the other.
    cdef int axis = fabs(t.dx) < 1
    cdef double along = t.y if axis else t.x, heading = t.dy if axis else t.dx
    if fabs(along) >= FAR and along * heading < 0 and (step.x != 0 or step.y != 0):
        start_from_afar(g, axis, a, b, shape, t)
    clip_to_grid(g, t)
    if not t.at < 4 * FAR:  # which leaves only lines that miss
        t.end = -1.0
    return 0


cdef inline int start_from_afar(
    const Grid *g, int axis, Point a, Point b, Shape shape, Track *t
) except -1 nogil:
    """Move the origin to just outside the grid, finding where by exact arithmetic."""
    cdef Point corner = Point(g.box.lo[axis], g.box.lo[1 - axis], 0.0)
    cdef double unit = 2.0 ** 64 if g.scale[1 - axis] < 1 else 1.0, units  # so nothing overflows
    if axis:
        a, b = Point(a.y, a.x, 0.0), Point(b.y, b.x, 0.0)
    height_above(a, b, shape, corner, 2 * unit, &units)
    cdef double aside = units * (unit * g.scale[1 - axis]) + MARGIN, back = g.size[axis]
    t.lead += (fabs(MARGIN - (t.y if axis else t.x)) - back) * (1 - 16 * U)
    t.x = (aside if axis else MARGIN) - back * t.dx
    t.y = (MARGIN if axis else aside) - back * t.dy
    return 0


cdef inline double stop_of(const Track *t, double reach) noexcept nogil:
    """The distance past which nothing matters, if nothing past the parameter `reach` does."""
    return cells.least(reach * t.speed - t.lead, t.end)


cdef inline int cell_of(const Grid *g, const Track *t) noexcept nogil:
    return <int>madd(t.at, t.dy, t.y) * g.size[0] + <int>madd(t.at, t.dx, t.x)


cdef inline double leaving(const Track *t, int clearance) noexcept nogil:
    """Where the line has left its cell or, if that is empty, the empty square about it."""
    cdef double x = madd(t.at, t.dx, t.x), y = madd(t.at, t.dy, t.y)
    cdef double half = max(clearance, 1) - (0.5 - OVERSHOOT)  # of the square's side
    cdef double across = (copysign(half, t.inverse_x) + ((<int>x - x) + 0.5)) * t.inverse_x
    cdef double up = (copysign(half, t.inverse_y) + ((<int>y - y) + 0.5)) * t.inverse_y
    return t.at + least(across, up)


cdef inline Section section_of(const Track *t, double stop) noexcept nogil:
    """The part from the distance reached to `stop`."""
    cdef double half = 0.5 * (stop - t.at), middle = t.at + half
    return Section(<float>madd(middle, t.dx, t.x), <float>madd(middle, t.dy, t.y),
                   <float>t.dx, <float>t.dy, <float>half)
