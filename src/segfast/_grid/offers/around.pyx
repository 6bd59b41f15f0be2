# levels: avx2
# tuning: loops
"""Nearest-neighbour search on the grid: scan a widening disc of cells, a row at a time."""

from libc.math cimport fabs, sqrt
from libc.stdint cimport uint64_t

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport Floats, at_most, least8, load, lowest_bit, lowest_of, splat, store
from segfast._core.machine cimport INFINITY, rarely
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.packets cimport PACKET, Viewpoint, distance_margin, squared_distances
from segfast._exact.shapes cimport Point
from segfast._grid.cells cimport (
    PAD, RUN, Grid, Run, cell_at, finer_grid, least, most, place, refs_of,
)

cdef enum:
    SHORTLIST = 32  # packets

cdef struct Disc:  # the point in one grid. Lengths are in cell widths.
    double x
    double y
    double slack_x     # bounds on the errors of its position, in cells
    double slack_y
    double row_height
    double cells       # in a unit of length, rounded up
    Viewpoint viewpoint
    double margin      # the error of the float32 screen, in the viewpoint's unit

cdef struct Shortlist:  # packets of one grid, waiting to be measured together
    int[SHORTLIST + RUN] packets
    int count


cdef int offer_around(const Grid *grids, Around *around) except -1 nogil:
    return scan_disc(grids, grids, around)


cdef inline float screen_limit(const Disc *d, double reach) noexcept nogil:
    """The screen's squared distance for a wall within reach is at most this."""
    cdef double limit = least(reach * d.cells * d.viewpoint.width + d.margin, 1e19)
    return <float>(limit * limit)


cdef inline int offer_within(
    const Grid *g, Around *around, const Shortlist *waiting, const float *squares, float low,
    float high,
) except -1 nogil:
    """Offer the lanes whose squared distance is above `low` and at most `high`."""
    cdef uint64_t lanes, between
    cdef Floats eight
    cdef int first, k, lane
    for first in range(0, waiting.count, 8):  # as many packets as a word has bytes
        lanes = 0
        for k in range(first, min(first + 8, waiting.count)):
            eight = load(squares + PACKET * k)
            between = at_most(eight, splat(high)) & ~at_most(eight, splat(low))
            lanes |= between << PACKET * (k - first)
        while lanes:
            lane = lowest_bit(lanes)
            around.judge(around, refs_of(g, waiting.packets[first + lane // PACKET])[lane % PACKET])
            lanes &= lanes - 1
    return 0


cdef int measure(
    const Grid *grids, const Grid *g, Around *around, const Disc *d, Shortlist *waiting
) except -1 nogil:
    """Offer the walls that may be the nearest of these, and then any that are still in reach."""
    cdef float[(SHORTLIST + RUN) * PACKET] squares
    cdef Floats lowest = splat(<float>INFINITY), eight
    cdef int k
    for k in range(waiting.count):
        eight = squared_distances(g.packets + waiting.packets[k], d.viewpoint)
        store(squares + PACKET * k, eight)
        lowest = least8(eight, lowest)
    # The judge usually takes one of the nearest, and its reach then leaves none for the second
    # round. That is needed when it refuses them, as for a mask.
    cdef double nearest = least(sqrt(lowest_of(lowest)) + 3 * d.margin, 1e19)
    cdef float limit = min(<float>(nearest * nearest), screen_limit(d, around.reach))
    offer_within(g, around, waiting, squares, -1, limit)
    if screen_limit(d, around.reach) > limit:
        offer_within(g, around, waiting, squares, limit, screen_limit(d, around.reach))
    for k in range(waiting.count if rarely(g.nests) else 0):
        if finer_grid(g, waiting.packets[k]):
            scan_disc(grids, grids + finer_grid(g, waiting.packets[k]), around)
    k, waiting.count = waiting.count, 0
    return tick(around.watch, 64 * (1 + k))


cdef inline int enlist(
    const Grid *grids, const Grid *g, Around *around, const Disc *d, Shortlist *waiting, Run run
) except -1 nogil:
    """Add a run of packets to the shortlist, and measure that whenever it is full."""
    cdef int k, count
    while True:
        for k in range(RUN):
            waiting.packets[waiting.count + k] = run.start + k
        count = min(run.stop - run.start, <int>RUN)
        waiting.count, run.start = waiting.count + count, run.start + count
        if rarely(waiting.count >= SHORTLIST):
            measure(grids, g, around, d, waiting)
        if run.start == run.stop:
            return 0


cdef inline Run chord(const Grid *g, const Disc *d, double radius, Py_ssize_t row) noexcept nogil:
    """The packets of one row's cells that a disc reaches. It never shrinks as the radius grows."""
    cdef double gap = most(fabs(d.y - (row + 0.5)) - (0.5 + d.slack_y), 0.0) * d.row_height
    cdef double reach = sqrt(most((radius - gap) * (radius + gap), 0.0)) + d.slack_x
    cdef const int *starts = g.starts + row * g.size[0]
    return Run(starts[cell_at(d.x - reach, g.size[0])], starts[cell_at(d.x + reach, g.size[0]) + 1])


cdef inline double clamped(double x, double limit) noexcept nogil:
    return least(most(x, -limit), limit)


cdef inline Disc disc_about(const Grid *g, Point p) noexcept nogil:
    # Clamping a position so that its square cannot overflow only brings it closer, which is safe.
    cdef double x = clamped(place(g, 0, p.x), 1e100), y = clamped(place(g, 1, p.y), 1e100)
    cdef double row_height = 1 / g.aspect, width = 1 / most(g.size[0], g.size[1] * row_height)
    cdef Viewpoint viewpoint = Viewpoint(<float>clamped(x, 1e18), <float>clamped(y, 1e18),
                                         <float>width, <float>(width * row_height))
    return Disc(x, y, 16 * U * fabs(x) + PAD, 16 * U * fabs(y) + PAD, row_height,
                0.5 * g.scale[0] * (1 + 64 * U), viewpoint, distance_margin(viewpoint))


cdef int scan_disc(const Grid *grids, const Grid *g, Around *around) except -1 nogil:
    cdef Disc d = disc_about(g, around.p)
    cdef double aside = most(most(-d.x, d.x - g.size[0]) - d.slack_x, 0.0)
    cdef double above = most(most(-d.y, d.y - g.size[1]) - d.slack_y, 0.0) * d.row_height
    cdef double away = sqrt(aside * aside + above * above), unit = least(d.row_height, 1.0)
    cdef double reach, radius, inner = 0.0
    cdef Py_ssize_t row, cell = (<Py_ssize_t>cell_at(d.y, g.size[1]) * g.size[0]
                                 + cell_at(d.x, g.size[0]))
    cdef Run rows, run, old, old_rows = Run(0, 0)
    cdef Shortlist waiting
    waiting.count = 0
    for row in range(g.stray_count):
        around.judge(around, g.strays[row])
    if away > around.reach * d.cells:
        return 0

    # Guess the radius from the clearance, and widen it until the disc holds the reach. Each round
    # takes only the new ring, or nested grids would be searched exponentially often.
    cdef double guess = most((1.2 * g.clearance[cell] + FIRST_RADIUS) * unit, 1e-9 * away)
    cdef double whole = g.size[0] + g.size[1] * d.row_height + 1e-9 * away
    if g.clearance[cell] == 0 and finer_grid(g, g.starts[cell]):
        guess = 1e-9 * away  # the finer grid that the point is in comes before its neighbours
    while True:
        radius = least(around.reach * d.cells, away + guess if guess < whole else INFINITY)
        reach = sqrt(most((radius - aside) * (radius + aside), 0.0)) * g.aspect + d.slack_y
        rows = Run(cell_at(d.y - reach, g.size[1]), cell_at(d.y + reach, g.size[1]) + 1)
        for row in range(rows.start, rows.stop):
            run = chord(g, &d, radius, row)
            if old_rows.start <= row < old_rows.stop:
                old = chord(g, &d, inner, row)
                enlist(grids, g, around, &d, &waiting, Run(run.start, old.start))
                run.start = old.stop
            enlist(grids, g, around, &d, &waiting, run)
        measure(grids, g, around, &d, &waiting)
        if around.reach * d.cells <= radius:
            return 0
        guess, inner, old_rows = 1.3 * guess + unit, radius, rows
        tick(around.watch, 16 * (rows.stop - rows.start))
