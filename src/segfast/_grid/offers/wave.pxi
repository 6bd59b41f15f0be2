# Offering the walls along a block of lines at once.
#
# One walk spends its time on mispredicted branches and on waiting for memory. So a wave takes each
# stage for all its lines before the next, and keeps lists instead of branching: step, list the
# packets of each line's cell, screen them, list the lanes that pass, and have those judged.

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from segfast._calls.batch.block cimport (
    ROWS, STRIP, Marks, both, first_rows, list_marked, mark, whole_strips, without,
)
from segfast._core cimport machine
from segfast._core.lanes cimport count_up, sign_bits
from segfast._core.machine cimport NAN, prefetch, select
from segfast._exact.screens.packets cimport Packet
from segfast._exact.shapes cimport AIMED, SEGMENT, Point, Shape
from segfast._grid.cells cimport LARGE, packet_count
from segfast._grid.track cimport OVERSHOOT, lay_track, step_of

cdef enum:
    STRAGGLERS = 2    # so few lines are quicker to finish one by one
    MOST_PACKETS = 8  # and so is a cell with more than this; `count_up` writes as many
    JOBS = ROWS * MOST_PACKETS
    OFFERS = 256      # judged at a time
    LEAD = 24         # jobs between asking for a packet and reading it

cdef struct Job:  # a packet to screen for a line
    int packet
    unsigned short place  # of the line in the wave
    unsigned short lanes  # those that passed and are still to be offered

# The lines that are still going, side by side in columns, so that their arithmetic is vector loops.
cdef struct Wave:
    double[ROWS] x, y, dx, dy, inverse_x, inverse_y, at, end, speed  # the fields of their Tracks
    double[ROWS] stop   # at first negative for a track that must be laid with care, and 0 otherwise
    double[ROWS] leave
    float[ROWS] piece_x, piece_y, piece_dx, piece_dy, piece_half
    int[ROWS] row, cell, clearance
    int[ROWS] listed    # places, for one stage to pass to the next
    Job[JOBS + MOST_PACKETS] jobs
    Offer[OFFERS] offers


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
    cdef Py_ssize_t i, jobs = 0, crowded = 0
    cdef int cell, first, packets
    cdef Piece piece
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
        # Write a job for the most packets that there can be, and keep as many as there are.
        count_up(v.jobs + jobs, <uint64_t>i << 32 | <unsigned>first)
        jobs += packets
    for i in range(count):
        t = track_in(v, i)
        v.leave[i] = leaving(&t, v.clearance[i])
        piece = piece_of(&t, machine.least(v.leave[i], v.stop[i]))
        v.piece_x[i], v.piece_y[i], v.piece_half[i] = piece.x, piece.y, piece.half
        v.piece_dx[i], v.piece_dy[i] = piece.dx, piece.dy
    for i in range(crowded):
        t = track_in(v, v.listed[i])
        visit(grids, grids, lines, v.row[v.listed[i]], &t, v.cell[v.listed[i]],
              v.leave[v.listed[i]])
    memcpy(v.at, v.leave, count * sizeof(double))
    return <int>jobs


cdef inline int screen_jobs(const Grid *g, Wave *v, int count, bint is_large) noexcept nogil:
    """Keep the jobs in which some lane passes."""
    cdef const Packet *packets = g.packets
    cdef float margin = g.margin
    cdef Py_ssize_t i, kept = 0
    cdef Piece piece
    cdef Job job
    for i in range(count):
        if is_large:
            prefetch(packets[v.jobs[min(i + LEAD, count - 1)].packet].x)
            prefetch(packets[v.jobs[min(i + LEAD, count - 1)].packet].half_x)
            prefetch(refs_of(g, v.jobs[min(i + LEAD, count - 1)].packet))
        job = v.jobs[i]
        piece = Piece(v.piece_x[job.place], v.piece_y[job.place], v.piece_dx[job.place],
                      v.piece_dy[job.place], v.piece_half[job.place])
        job.lanes = <unsigned short>may_meet(packets + job.packet, &piece, margin)
        v.jobs[kept] = job
        kept += job.lanes != 0
    return <int>kept


cdef inline int offer_lanes(const Grid *g, Lines *lines, Wave *v, int count) except -1 nogil:
    """Offer the lowest lane of each job, and go round again with the jobs that have more."""
    cdef const int *refs = g.refs
    cdef Py_ssize_t i, kept, offers = 0
    cdef Job job
    while count:
        kept = 0
        for i in range(count):
            job = v.jobs[i]
            v.offers[offers] = Offer(v.row[job.place],
                                     refs[PACKET * <size_t>job.packet + lowest_bit(job.lanes)])
            job.lanes &= job.lanes - 1
            v.jobs[kept] = job
            kept, offers = kept + (job.lanes != 0), offers + 1
            if offers == OFFERS:
                lines.judge(lines, v.offers, OFFERS)
                offers = 0
        tick(lines.watch, STEP_WORK * count)
        count = <int>kept
    return lines.judge(lines, v.offers, <int>offers)


cdef int offer_along_all(
    const Grid *grids, Lines *lines, Marks rows, int n, Wave *v
) except -1 nogil:
    """`offer_along` for the marked rows among the first n."""
    cdef int i, k, jobs, count = 0
    cdef Track t
    if lines.shape == SEGMENT:
        lay_tracks(v, grids[0], lines.first, lines.second, SEGMENT, n)
    else:
        lay_tracks(v, grids[0], lines.first, lines.second, AIMED, n)
    cdef Marks careful = first_rows(0)
    for i in range(whole_strips(n) // STRIP):
        mark(&careful, STRIP * i, sign_bits(&v.stop[STRIP * i], STRIP))
    for i in range(list_marked(both(rows, careful), v.listed)):
        offer_along(grids, lines, v.listed[i])
    rows = without(rows, careful)
    for i in range(list_marked(without(first_rows(n), rows), v.listed)):
        v.at[v.listed[i]] = NAN  # which is before no stop
    for k in range(grids.stray_count):
        count = list_marked(rows, v.listed)
        for i in range(count):
            v.offers[i] = Offer(v.listed[i], grids.strays[k])
        lines.judge(lines, v.offers, count)

    count = keep_going(v, lines.reach, n)
    while count > STRAGGLERS:
        jobs = take_step(grids, lines, v, count)
        tick(lines.watch, STEP_WORK * (count + jobs))
        if packet_count(grids) > LARGE:
            jobs = screen_jobs(grids, v, jobs, True)
        else:
            jobs = screen_jobs(grids, v, jobs, False)
        offer_lanes(grids, lines, v, jobs)
        count = keep_going(v, lines.reach, count)
    for i in range(count):
        t = track_in(v, i)
        follow(grids, grids, lines, v.row[i], &t)
    return 0
