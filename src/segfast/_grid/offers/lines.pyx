# levels: avx2 avx512
# tuning: loops
"""Grid traversal for lines (Amanatides and Woo, 1987), one at a time or a block at once.

One line's walk spends its time on mispredicted branches and on waiting for memory. So a block of
lines goes as a wave (a wavefront, in ray tracing). Each stage is a loop over all the lines, and
writes a list for the next stage where a single walk would branch:

    keep_going -> take_step -> screen_packets -> offer_lanes -> and round again
      (lines)     (a packet     (the packets in    (the walls
                   and a line)   which some wall    of those, to
                                 passes)            the judge)
"""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from segfast._calls.batch.block cimport (
    STRIP, Marks, both, first_rows, list_marked, mark, whole_strips, without,
)
from segfast._core cimport machine
from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport count_up, lowest_bit, sign_bits
from segfast._core.machine cimport NAN, prefetch, rarely, select
from segfast._exact.screens.packets cimport PACKET, Packet, Section, may_meet
from segfast._exact.shapes cimport AIMED, SEGMENT, Point, Shape, point_in
from segfast._grid.cells cimport LARGE, Grid, finer_grid, least, packet_count, refs_of
from segfast._grid.track cimport (
    OVERSHOOT, Track, cell_of, lay_any_track, lay_track, leaving, section_of, step_of, stop_of,
)

cdef enum:
    STEP_WORK = 16      # of a step, or of screening a packet
    STRAGGLERS = 2      # so few lines of a wave are quicker to finish one by one
    PREFETCH_LEAD = 24  # screenings between prefetching a packet and reading it


cdef int offer_along(const Grid *grids, Lines *lines, int row) except -1 nogil:
    return walk(grids, grids, lines, row)


cdef int walk(const Grid *grids, const Grid *g, Lines *lines, int row) except -1 nogil:
    """Offer the walls of one grid, which is the root or the finer grid of a crowded cell."""
    cdef Offer stray
    cdef Track t
    cdef int k
    for k in range(g.stray_count):
        stray = Offer(row, g.strays[k])
        lines.judge(lines, &stray, 1)
    lay_any_track(g, point_in(lines.first, 2, row), point_in(lines.second, 2, row), lines.shape, &t)
    return follow(grids, g, lines, row, &t)


cdef inline int follow(
    const Grid *grids, const Grid *g, Lines *lines, int row, Track *t
) except -1 nogil:
    """Step from cell to cell, and jump over empty space, until the line passes its reach."""
    cdef double leave
    cdef int cell
    while t.at <= stop_of(t, lines.reach[row]):
        cell = cell_of(g, t)
        leave = leaving(t, g.clearance[cell])
        if g.clearance[cell] == 0:
            visit(grids, g, lines, row, t, cell, leave)
        t.at = leave
        tick(lines.watch, STEP_WORK)
    return 0


cdef inline int visit(
    const Grid *grids, const Grid *g, Lines *lines, int row, const Track *t, int cell, double leave
) except -1 nogil:
    """Offer those of a cell's walls that may meet the section of the line that is in it."""
    cdef Py_ssize_t packet, first = g.starts[cell]
    if rarely(finer_grid(g, first)):
        return walk(grids, grids + finer_grid(g, first), lines, row)
    cdef Section section = section_of(t, least(leave, stop_of(t, lines.reach[row])))
    cdef Offer[PACKET] offers
    cdef unsigned lanes
    cdef double stop
    cdef int count
    for packet in range(first, g.starts[cell + 1]):
        lanes, count = may_meet(g.packets + packet, &section, g.margin), 0
        if not lanes:
            continue
        while lanes:
            offers[count] = Offer(row, refs_of(g, packet)[lowest_bit(lanes)])
            lanes, count = lanes & (lanes - 1), count + 1
        lines.judge(lines, offers, count)
        tick(lines.watch, STEP_WORK * count)
        stop = stop_of(t, lines.reach[row])
        if stop < t.at:
            break
        section = section_of(t, least(leave, stop))
    return tick(lines.watch, STEP_WORK * (g.starts[cell + 1] - first))


cdef inline Track track_in(const Wave *v, Py_ssize_t i) noexcept nogil:
    return Track(v.x[i], v.y[i], v.dx[i], v.dy[i], v.inverse_x[i], v.inverse_y[i], v.at[i],
                 v.end[i], v.speed[i], -OVERSHOOT)


cdef inline void put_track(Wave *v, Py_ssize_t i, Track t) noexcept nogil:
    v.x[i], v.y[i], v.dx[i], v.dy[i] = t.x, t.y, t.dx, t.dy
    v.inverse_x[i], v.inverse_y[i] = t.inverse_x, t.inverse_y
    v.at[i], v.end[i], v.speed[i] = t.at, t.end, t.speed


cdef inline void lay_tracks(
    Wave *v, Grid g, const double *first, const double *second, Shape shape, int n
) noexcept nogil:
    cdef Py_ssize_t row
    cdef Point a
    cdef Track t
    for row in range(whole_strips(n)):
        a = point_in(first, 2, row)
        v.stop[row] = select(lay_track(&g, a, step_of(a, point_in(second, 2, row), shape), &t),
                             0.0, -1.0)
        put_track(v, row, t)
        v.row[row] = <int>row


cdef inline int keep_going(Wave *v, const double *reach, int count) noexcept nogil:
    """Drop the lines that have passed their reach or left the grid, and close up the rest."""
    cdef Py_ssize_t i, place, kept = 0
    cdef Track t
    for i in range(count):
        t = track_in(v, i)
        v.stop[kept], v.listed[kept] = stop_of(&t, reach[v.row[i]]), <int>i
        kept += t.at <= v.stop[kept]
    for i in range(kept if kept < count else 0):
        place = v.listed[i]
        put_track(v, i, track_in(v, place))
        v.row[i] = v.row[place]
    return <int>kept


cdef inline int take_step(const Grid *grids, Lines *lines, Wave *v, int count) except -1 nogil:
    """Move each line on, and list the packets of the cell that it was in. Returns how many."""
    cdef Grid g = grids[0]  # a copy, which the compiler can keep in registers
    cdef Py_ssize_t i, screenings = 0, crowded = 0
    cdef int cell, first, packets
    cdef Section section
    cdef Track t
    for i in range(count):
        t = track_in(v, i)
        v.cell[i] = cell_of(&g, &t)
    for i in range(count):
        cell = v.cell[i]
        v.clearance[i], first = g.clearance[cell], g.starts[cell]
        packets = g.starts[cell + 1] - first
        if rarely(packets > MOST_PACKETS or (g.nests and packets and finer_grid(&g, first))):
            v.listed[crowded], crowded, packets = <int>i, crowded + 1, 0
        # To avoid a branch, write MOST_PACKETS screenings, and keep one for each packet.
        count_up(v.screenings + screenings, <uint64_t>i << 32 | <unsigned>first)
        screenings += packets
    for i in range(count):
        t = track_in(v, i)
        v.leave[i] = leaving(&t, v.clearance[i])
        section = section_of(&t, machine.least(v.leave[i], v.stop[i]))
        v.section_x[i], v.section_y[i], v.section_half[i] = section.x, section.y, section.half
        v.section_dx[i], v.section_dy[i] = section.dx, section.dy
    for i in range(crowded):  # a cell with many packets or a finer grid is visited at once
        t = track_in(v, v.listed[i])
        visit(grids, grids, lines, v.row[v.listed[i]], &t, v.cell[v.listed[i]],
              v.leave[v.listed[i]])
    memcpy(v.at, v.leave, count * sizeof(double))
    return <int>screenings


cdef inline int screen_packets(const Grid *g, Wave *v, int count, bint is_large) noexcept nogil:
    """Keep the screenings in which some lane passes."""
    cdef const Packet *packets = g.packets
    cdef float margin = g.margin
    cdef Py_ssize_t i, ahead, kept = 0
    cdef Section section
    cdef Screening screening
    for i in range(count):
        if is_large:
            ahead = v.screenings[min(i + PREFETCH_LEAD, count - 1)].packet
            prefetch(packets[ahead].x)
            prefetch(packets[ahead].half_x)
            prefetch(refs_of(g, ahead))
        screening = v.screenings[i]
        section = Section(v.section_x[screening.place], v.section_y[screening.place],
                          v.section_dx[screening.place], v.section_dy[screening.place],
                          v.section_half[screening.place])
        screening.lanes = <unsigned short>may_meet(packets + screening.packet, &section, margin)
        v.screenings[kept] = screening
        kept += screening.lanes != 0
    return <int>kept


cdef inline int offer_lanes(const Grid *g, Lines *lines, Wave *v, int count) except -1 nogil:
    """Offer the lowest lane of each screening, and go round again with those that have more."""
    cdef const int *refs = g.refs
    cdef Py_ssize_t i, lane, kept, offers = 0
    cdef Screening screening
    while count:
        kept = 0
        for i in range(count):
            screening = v.screenings[i]
            lane = PACKET * <size_t>screening.packet + lowest_bit(screening.lanes)
            v.offers[offers] = Offer(v.row[screening.place], refs[lane])
            screening.lanes &= screening.lanes - 1
            v.screenings[kept] = screening
            kept, offers = kept + (screening.lanes != 0), offers + 1
            if offers == OFFERS:
                lines.judge(lines, v.offers, OFFERS)
                offers = 0
        tick(lines.watch, STEP_WORK * count)
        count = <int>kept
    return lines.judge(lines, v.offers, <int>offers)


cdef int offer_along_all(
    const Grid *grids, Lines *lines, Marks rows, int n, Wave *v
) except -1 nogil:
    cdef int i, k, screenings, count = 0
    cdef Track t
    if lines.shape == SEGMENT:
        lay_tracks(v, grids[0], lines.first, lines.second, SEGMENT, n)
    else:
        lay_tracks(v, grids[0], lines.first, lines.second, AIMED, n)
    # A line that starts far from the grid needs `lay_any_track`, and so walks alone.
    cdef Marks far = first_rows(0)
    for i in range(whole_strips(n) // STRIP):
        mark(&far, STRIP * i, sign_bits(&v.stop[STRIP * i], STRIP))
    for i in range(list_marked(both(rows, far), v.listed)):
        offer_along(grids, lines, v.listed[i])
    rows = without(rows, far)
    for i in range(list_marked(without(first_rows(n), rows), v.listed)):
        v.at[v.listed[i]] = NAN  # so that `keep_going` drops it
    for k in range(grids.stray_count):
        count = list_marked(rows, v.listed)
        for i in range(count):
            v.offers[i] = Offer(v.listed[i], grids.strays[k])
        lines.judge(lines, v.offers, count)

    count = keep_going(v, lines.reach, n)
    while count > STRAGGLERS:
        screenings = take_step(grids, lines, v, count)
        tick(lines.watch, STEP_WORK * (count + screenings))
        if packet_count(grids) > LARGE:
            screenings = screen_packets(grids, v, screenings, True)
        else:
            screenings = screen_packets(grids, v, screenings, False)
        offer_lanes(grids, lines, v, screenings)
        count = keep_going(v, lines.reach, count)
    for i in range(count):
        t = track_in(v, i)
        follow(grids, grids, lines, v.row[i], &t)
    return 0
