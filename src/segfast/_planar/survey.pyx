"""One quick search of the pieces, for both their contacts and their near misses.

The strips offer the pairs whose boxes are within a *reach* of each other. The reach is far above
any rounding, so plain doubles settle each pair in which no end is that near to the other piece.
Exact predicates settle the rest.
"""

from libc.math cimport fabs
from libc.string cimport memset

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, contents, push, release, reserve
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport Flag
from segfast._exact.shapes cimport Point, Wall, end_of, same, same_wall, start_of
from segfast._grid.cells cimport Box, box_of, least, most
from segfast._planar.locate.crossing cimport side_of_edge
from segfast._planar.strips cimport Listing, Strips, build_strips, release_strips

from segfast._input.arrays import np
from segfast._query.walls.pairing import too_many

cdef enum:
    BLOCK = 256  # pairs that are listed before they are judged
    PAIR_WORK = 32
    # The search gives up when its steps exceed these. A step is one box tried, and judging a pair
    # is a few more. The grid needs the time of a few hundred for each piece.
    SPARE_STEPS = 1 << 18
    STEPS_AHEAD = 24  # for each piece, from the start
    STEPS_EARNED = 96  # for each listing that is done, and each contact that is found
    PAIR_STEPS = 4
    # So it does when the pairs that took exact predicates exceed these, as in a stack.
    SPARE_TIES = 1 << 14
    TIES_EARNED = 32  # for each listing that is done

cdef enum Nearness:  # of an end to another piece, as bits
    FAR = 0
    SHARED = 1  # it is an end of that piece too
    ON = 2      # it lies exactly on the piece, between its ends
    NEAR = 4    # it may be within the reach of the piece without being on it, or of an end

cdef struct TwoPieces:
    int first
    int second

cdef struct Survey:
    const Wall *pieces
    double reach
    Buffer offered  # each of these holds TwoPieces
    Buffer crossings
    Buffer contacts
    Buffer misses
    Watch watch


cdef inline double height(const Wall *w, Point p) noexcept nogil:
    """How far p is to the left of the piece's line, times its length."""
    return (w.bx - w.ax) * (p.y - w.ay) - (w.by - w.ay) * (p.x - w.ax)


cdef inline double margin(const Wall *w, double reach) noexcept nogil:
    """A height beyond this has the right sign, and the point is over `reach` from the line.

    Differences are at most twice the largest coordinate, so the height's error is within 2**-50 of
    that times the piece's extent. That is a 16th of the least reach. 1e-300 covers underflow.
    """
    return (fabs(w.bx - w.ax) + fabs(w.by - w.ay)) * (1.125 * reach) + 1e-300


cdef inline Flag is_end(const Wall *w, Point p) noexcept nogil:
    return same(2, p, start_of(w)) | same(2, p, end_of(w))


cdef inline Flag is_beside(Point p, Point q, double reach) noexcept nogil:
    return most(fabs(p.x - q.x), fabs(p.y - q.y)) <= reach


cdef int nearness(Survey *s, const Wall *w, Point p) except -1 nogil:
    """For an end whose height is within the margin."""
    cdef Box box = box_of(w)
    if is_end(w, p):
        return SHARED
    cdef double beyond = most(most(box.lo[0] - p.x, p.x - box.hi[0]),
                              most(box.lo[1] - p.y, p.y - box.hi[1]))
    if beyond > s.reach:
        return FAR
    if beyond > 0 or side_of_edge(w, p, &s.watch):
        return NEAR
    if is_beside(p, start_of(w), s.reach) | is_beside(p, end_of(w), s.reach):
        return <int>ON | <int>NEAR
    return ON


cdef int do_cross(Survey *s, const Wall *v, const Wall *w) except -1 nogil:
    """For pieces of which neither has an end on the other."""
    return (side_of_edge(v, start_of(w), &s.watch) != side_of_edge(v, end_of(w), &s.watch)
            and side_of_edge(w, start_of(v), &s.watch) != side_of_edge(w, end_of(v), &s.watch))


cdef int judge_closely(Survey *s, TwoPieces pair) except -1 nogil:
    """For a pair in which an end is near the other piece's line."""
    cdef const Wall *w
    cdef const Wall *other
    cdef Point p
    cdef int k, found = FAR
    for k in range(4):
        w = s.pieces + (pair.second if k < 2 else pair.first)
        other = s.pieces + (pair.first if k < 2 else pair.second)
        p = end_of(other) if k & 1 else start_of(other)
        if fabs(height(w, p)) <= margin(w, s.reach):
            found |= nearness(s, w, p)
    if found & NEAR:
        (<TwoPieces *>push(&s.misses, sizeof(TwoPieces)))[0] = pair
    if found & ON or same_wall(w, other) or (not found & SHARED and do_cross(s, w, other)):
        (<TwoPieces *>push(&s.contacts, sizeof(TwoPieces)))[0] = pair
    return 0


cdef int judge(Survey *s) except -1 nogil:
    """Empty the offers. The clear cases take no branch, since they come in no pattern."""
    reserve(&s.crossings, s.offered.count, sizeof(TwoPieces))
    cdef TwoPieces *offered = <TwoPieces *>s.offered.data
    cdef TwoPieces *crossing = <TwoPieces *>s.crossings.data + s.crossings.count
    cdef TwoPieces pair
    cdef Wall v, w
    cdef double a, b, c, d, v_margin, w_margin, reach = s.reach
    cdef int far, is_apart, is_joint
    cdef Py_ssize_t i, unclear = 0
    for i in range(s.offered.count):
        crossing[0] = offered[unclear] = pair = offered[i]
        v, w = s.pieces[pair.first], s.pieces[pair.second]
        a, b, w_margin = height(&w, start_of(&v)), height(&w, end_of(&v)), margin(&w, reach)
        c, d, v_margin = height(&v, start_of(&w)), height(&v, end_of(&w)), margin(&v, reach)
        is_apart = ((most(least(a, b), -most(a, b)) > w_margin)
                    | (most(least(c, d), -most(c, d)) > v_margin))
        far = ((fabs(a) > w_margin) + (fabs(b) > w_margin)
               + (fabs(c) > v_margin) + (fabs(d) > v_margin))
        is_joint = (far == 2) & (is_end(&v, start_of(&w)) | is_end(&v, end_of(&w)))
        crossing += (far == 4) & (not is_apart)
        unclear += (far < 4) & (not is_apart) & (not is_joint)
    s.crossings.count = crossing - <TwoPieces *>s.crossings.data
    for i in range(unclear):
        judge_closely(s, offered[i])
        tick(&s.watch, PAIR_WORK)
    tick(&s.watch, PAIR_WORK * s.offered.count)
    s.offered.count = 0
    return 0


cdef int search(Survey *s, const Strips *strips, int count, Py_ssize_t limit) except -1 nogil:
    """False if it gives up, or has found over `limit` contacts."""
    cdef double steps_left = SPARE_STEPS + <double>STEPS_AHEAD * count
    cdef const Listing *rival
    cdef const Listing *stop
    cdef TwoPieces *offer
    cdef Listing own
    cdef int strip, i, floor
    cdef Py_ssize_t found, ties_allowed = SPARE_TIES
    for strip in range(strips.count):
        stop, floor = strips.listings + strips.starts[strip + 1], strip << strips.shift
        for i in range(strips.starts[strip], strips.starts[strip + 1]):
            own, rival = strips.listings[i], strips.listings + i + 1
            reserve(&s.offered, stop - rival + 1, sizeof(TwoPieces))
            offer = <TwoPieces *>s.offered.data + s.offered.count
            while rival < stop and rival.left <= own.right:
                offer[0] = TwoPieces(own.piece, rival.piece)
                offer += ((rival.bottom <= own.top) & (own.bottom <= rival.top)
                          & (max(own.bottom, rival.bottom) >= floor))
                rival += 1
            s.offered.count = offer - <TwoPieces *>s.offered.data
            steps_left += STEPS_EARNED - (rival - (strips.listings + i))
            tick(&s.watch, rival - (strips.listings + i))
            if s.offered.count >= BLOCK:
                steps_left -= PAIR_STEPS * s.offered.count
                judge(s)
            ties_allowed += TIES_EARNED
            found = s.crossings.count + s.contacts.count
            if (found > limit or steps_left + <double>STEPS_EARNED * found < 0
                    or s.contacts.count + s.misses.count > ties_allowed):
                return False
    judge(s)
    return True


cdef object pairs_in(const Buffer *pairs):
    return np.frombuffer(contents(pairs, sizeof(TwoPieces)), np.intc).reshape(-1, 2)


def survey(segments, double reach, Py_ssize_t limit):
    """Three (k, 2) arrays of pairs among contiguous pieces, or None if the strips do not suit them.

    They are the crossings that are clear of all four ends, the other contacts that are not joints,
    and the pairs in which an end may be within `reach` of the other piece without lying exactly on
    it. A piece that short is paired with itself. Over `limit` pairs in the first two are a
    ValueError. `reach` must be at least 2**-46 of the largest coordinate.
    """
    if not (0 < len(segments) < 1 << 26 and 1e-100 < reach < 1e100):
        return None
    cdef int i, is_done, count = len(segments)
    cdef Survey s
    cdef Strips strips = Strips(0, 0, NULL, NULL)
    memset(&s, 0, sizeof(Survey))
    s.pieces, s.reach, s.watch = <Wall *>items_of(segments, sizeof(double)), reach, lone_watch()
    try:
        with nogil:
            build_strips(&strips, s.pieces, count, reach, &s.watch)
            is_done = search(&s, &strips, count, limit)
            for i in range(count):
                if is_beside(start_of(s.pieces + i), end_of(s.pieces + i), reach):
                    (<TwoPieces *>push(&s.misses, sizeof(TwoPieces)))[0] = TwoPieces(i, i)
        if s.crossings.count + s.contacts.count > limit:
            raise too_many(limit)
        if is_done:
            return pairs_in(&s.crossings), pairs_in(&s.contacts), pairs_in(&s.misses)
    finally:
        release_strips(&strips)
        release(&s.offered)
        release(&s.crossings)
        release(&s.contacts)
        release(&s.misses)
