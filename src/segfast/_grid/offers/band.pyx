# levels: avx2
# tuning: loops
"""Grid traversal for a thick line. It takes the cells in slabs across the line's main axis:

         slab 1  slab 2  slab 3
        |       |       |# # # #|     Each slab is a little wider than the band. Its cells (#) are
        |       |# # # #|# # ___|     those about the section of the line that comes near it.
        |# # # #|#___---|--- # #|
        |# o--- |# # # #|       |
        |# # # #|       |       |  -> main axis

A short band, such as a body's step in one frame, needs no slabs: it takes the cells of its box.
"""

from libc.math cimport fabs
from libc.stdint cimport uint64_t

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.machine cimport rarely
from segfast._exact.screens.packets cimport PACKET, Section, may_come_near, near_margin
from segfast._exact.screens.walls cimport Span
from segfast._grid.cells cimport (
    PAD, RUN, Grid, Run, cell_at, finer_grid, least, most, place, refs_of,
)
from segfast._grid.track cimport Track, aim

cdef struct Course:  # a band in one grid, in cells. Its middle line is at start + s * way.
    double[2] start
    double[2] way    # on the main axis it is 1 or -1
    double[2] grow   # the radius along each axis, and a bound on every error
    double speed     # a bound on s / t
    double[2] inverse  # of the way
    int main         # the axis along which it crosses more cells


cdef int offer_near(const Grid *grids, Band *band) except -1 nogil:
    cdef int k
    for k in range(RECENT):
        band.recent[k] = -1
    return scan_band(grids, grids, band)


cdef inline Course course_in(const Grid *g, const Band *band) noexcept nogil:
    cdef Track t
    cdef Course c
    aim(g, band.step.x, band.step.y, &t)
    c.start[0], c.start[1] = place(g, 0, band.origin.x), place(g, 1, band.origin.y)
    c.way[0], c.way[1], c.inverse[0], c.inverse[1] = t.dx, t.dy, t.inverse_x, t.inverse_y
    c.grow[0], c.grow[1] = band.radius * (0.5 * g.scale[0]), band.radius * (0.5 * g.scale[1])
    c.speed, c.main = t.speed, fabs(t.dx) < 1
    cdef double extent = fabs(c.start[0]) + fabs(c.start[1]) + c.grow[0] + c.grow[1]
    if rarely(not extent < 2.0 ** 40):  # too coarse to place, so cover the whole grid
        c.start[0] = c.start[1] = extent = 0.0
        c.grow[0] = c.grow[1] = g.size[0] + g.size[1]
    # The start and the way are a few roundings off, and the way is followed for about the extent.
    cdef double slack = PAD + extent * 2.0 ** -46 + near_margin(g.margin, c.grow[0] + c.grow[1])
    c.grow[0], c.grow[1] = c.grow[0] + slack, c.grow[1] + slack
    return c


cdef inline Span part_in_reach(const Grid *g, const Course *c) noexcept nogil:
    """The range of s in which the band can reach the grid."""
    cdef Span s = Span(0.0, 1e30)
    cdef double low, high
    cdef int axis
    for axis in range(2):
        low = (-c.grow[axis] - c.start[axis]) * c.inverse[axis]
        high = (g.size[axis] + c.grow[axis] - c.start[axis]) * c.inverse[axis]
        s = Span(most(s.low, least(low, high)), least(s.high, most(low, high)))
    return s


cdef inline Section section_at(const Course *c, double begin, double half) noexcept nogil:
    return Section(<float>(c.start[0] + (begin + half) * c.way[0]),
                   <float>(c.start[1] + (begin + half) * c.way[1]),
                   <float>c.way[0], <float>c.way[1], <float>half)


cdef inline int offer_listed(
    const Grid *grids, const Grid *g, Band *band, const Course *c, const Section *section,
    const int *packets, int count,
) except -1 nogil:
    """Screen up to a RUN of packets at once, so that few branches hang on their lanes."""
    cdef uint64_t lanes = 0
    cdef int k, wall
    for k in range(count):
        lanes |= <uint64_t>may_come_near(g.packets + packets[k], section, <float>c.grow[0],
                                         <float>c.grow[1]) << PACKET * k
    while lanes and band.reach > 0:
        k, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        wall = refs_of(g, packets[k // PACKET])[k % PACKET]
        if band.recent[<unsigned>wall % RECENT] != wall:
            band.recent[<unsigned>wall % RECENT] = wall
            band.judge(band, wall)
    for k in range(count if rarely(g.nests) else 0):
        if finer_grid(g, packets[k]):
            scan_band(grids, grids + finer_grid(g, packets[k]), band)
    return tick(band.watch, 64 * (1 + count))


cdef inline int offer_cells(
    const Grid *grids, const Grid *g, Band *band, const Course *c, const Section *section,
    const int *lo, const int *hi,
) except -1 nogil:
    """Offer a box of cells, given by its lowest and highest, to a section of the line."""
    cdef const int *starts
    cdef int[2 * RUN] packets
    cdef int k, taken, count = 0
    cdef Py_ssize_t row = lo[1]
    cdef Run run = Run(0, 0)
    while band.reach > 0:
        while count < RUN and (run.start < run.stop or row <= hi[1]):
            if run.start == run.stop:
                starts, row = g.starts + row * g.size[0], row + 1
                run = Run(starts[lo[0]], starts[hi[0] + 1])
            for k in range(RUN):
                packets[count + k] = run.start + k
            taken = min(run.stop - run.start, RUN - count)
            count, run.start = count + taken, run.start + taken
        offer_listed(grids, g, band, c, section, packets, count)
        if count < RUN:
            break
        count = 0
    return 0


cdef inline int offer_short(
    const Grid *grids, const Grid *g, Band *band, const Course *c
) except -1 nogil:
    """The box comes from the step, so that its packets need not wait for the divisions of `aim`.

    Its section may stick out of the grid by SHORT cells more than `near_margin` supposes. That adds
    at most 56 u SHORT, which the 40 cells in that margin cover.
    """
    cdef double[2] step = [band.step.x, band.step.y]
    cdef Section section = section_at(c, 0.0, 0.5 * band.reach * c.speed)
    cdef int[2] lo, hi
    cdef double run
    cdef int axis
    for axis in range(2):
        run = step[axis] * g.scale[axis] * (0.5 * band.reach)
        lo[axis] = cell_at(c.start[axis] + least(run, 0.0) - c.grow[axis], g.size[axis])
        hi[axis] = cell_at(c.start[axis] + most(run, 0.0) + c.grow[axis], g.size[axis])
    return offer_cells(grids, g, band, c, &section, lo, hi)


cdef inline int offer_slab(
    const Grid *grids, const Grid *g, Band *band, const Course *c, int low, int high, Span s
) except -1 nogil:
    """Offer the cells from `low` to `high` on the main axis, to the part of the line near them."""
    cdef int main = c.main, other = 1 - main
    cdef double one = (low - c.start[main]) * c.way[main]
    cdef double two = (high + 1 - c.start[main]) * c.way[main]
    cdef double begin = most(least(one, two) - c.grow[main], s.low)
    cdef double half = 0.5 * most(least(most(one, two) + c.grow[main], s.high) - begin, 0.0)
    cdef double middle = c.start[other] + (begin + half) * c.way[other]
    cdef double spread = half * fabs(c.way[other]) + c.grow[other]
    cdef Section section = section_at(c, begin, half)
    cdef int[2] lo, hi
    lo[main], lo[other] = low, cell_at(middle - spread, g.size[other])
    hi[main], hi[other] = high, cell_at(middle + spread, g.size[other])
    return offer_cells(grids, g, band, c, &section, lo, hi)


cdef int scan_band(const Grid *grids, const Grid *g, Band *band) except -1 nogil:
    cdef int k
    for k in range(g.stray_count):
        band.judge(band, g.strays[k])
    cdef Course c = course_in(g, band)
    if is_short(g, band):
        return offer_short(grids, g, band, &c)
    return offer_slabs(grids, g, band, c)


cdef int offer_slabs(const Grid *grids, const Grid *g, Band *band, Course c) except -1 nogil:
    """No cell is in two slabs, or nested grids would be searched exponentially often."""
    cdef Span s = part_in_reach(g, &c)
    cdef double start = c.start[c.main], way = c.way[c.main], grow = c.grow[c.main]
    cdef int size = g.size[c.main], onward = <int>way, width = 2 + cell_at(2 * grow, size), left
    cdef int cell = cell_at(start + way * (s.low - grow), size), end
    while band.reach > 0:
        s.high = least(band.reach * c.speed, s.high)
        left = (cell_at(start + way * (s.high + grow), size) - cell) * onward
        if s.high < s.low or left < 0:
            break
        end = cell + onward * min(left, width)
        offer_slab(grids, g, band, &c, min(cell, end), max(cell, end), s)
        if left <= width:
            break
        cell = end + onward
    return 0
