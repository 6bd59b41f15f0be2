# The two loops that make pieces: cutting them at points, and finding the equal ones.

from libc.stdint cimport uint64_t
from libc.stdlib cimport qsort

from segfast._core.machine cimport bits_of
from segfast._exact.shapes cimport same_wall

cdef struct Stop:  # a point on a piece, turned and mirrored so that both numbers grow along it
    double major   # on the piece's longer axis
    double minor


cdef inline Point mirrored(const Wall *w, Point p) noexcept nogil:
    return Point(-p.x if w.bx < w.ax else p.x, -p.y if w.by < w.ay else p.y, 0.0)


cdef inline bint is_tall(const Wall *w) noexcept nogil:
    return fabs(w.by - w.ay) > fabs(w.bx - w.ax)


cdef inline Stop stop_at(const Wall *w, Point p) noexcept nogil:
    p = mirrored(w, p)
    return Stop(p.y, p.x) if is_tall(w) else Stop(p.x, p.y)


cdef inline Point point_at(const Wall *w, Stop s) noexcept nogil:
    return mirrored(w, Point(s.minor, s.major, 0.0) if is_tall(w) else Point(s.major, s.minor, 0.0))


cdef int by_travel(const void *first, const void *second) noexcept nogil:
    cdef Stop s = (<const Stop *>first)[0], t = (<const Stop *>second)[0]
    if s.major != t.major:
        return 1 if s.major > t.major else -1
    return (s.minor > t.minor) - (s.minor < t.minor)


cdef void sort_stops(Stop *stops, int64_t n) noexcept nogil:
    cdef int64_t i, j
    if n > FEW:
        qsort(stops, n, sizeof(Stop), by_travel)
        return
    for i in range(1, n):
        j = i
        while j and by_travel(stops + j, stops + j - 1) < 0:
            stops[j], stops[j - 1], j = stops[j - 1], stops[j], j - 1


cdef Py_ssize_t lead_through(const Wall *w, const Stop *stops, int64_t n, Wall *out) noexcept nogil:
    """Write the parts of a piece between its sorted stops, and return how many there are."""
    cdef Point p, last = start_of(w)
    cdef Py_ssize_t i, parts = 0
    for i in range(n):
        p = point_at(w, stops[i])
        if not (same(2, p, last) | same(2, p, start_of(w)) | same(2, p, end_of(w))):
            out[parts], parts, last = wall_between(last, p), parts + 1, p
    out[parts] = wall_between(last, end_of(w))
    return parts + 1


def divide(pieces, which, points):
    """Lead piece which[k] through points[k], in order along its longer axis.

    The arrays are contiguous, and `which` is int64. Gives all the parts, and how many each has.
    """
    cdef Py_ssize_t i, made = 0, count = len(pieces), cuts = len(which)
    cdef list scratch = []
    result, counts = np.empty((count + cuts, 2, 2)), np.empty(count, "i8")
    cdef const Wall *walls = <Wall *>doubles_of(pieces)
    cdef const int64_t *piece = indices_of(which)
    cdef const double *given = doubles_of(points)
    cdef Wall *out = <Wall *>doubles_of(result)
    cdef int64_t *parts = indices_of(counts)
    cdef int64_t *starts = <int64_t *>new_array(scratch, count + 2, sizeof(int64_t))
    cdef Stop *stops = <Stop *>new_array(scratch, cuts, sizeof(Stop))
    cdef Watch watch = lone_watch()
    with nogil:
        for i in range(cuts):  # count two places on; summed, the place between is where to write
            starts[piece[i] + 2] += 1
        for i in range(count):
            starts[i + 2] += starts[i + 1]
        for i in range(cuts):
            stops[starts[piece[i] + 1]] = stop_at(walls + piece[i], point_in(given, 2, i))
            starts[piece[i] + 1] += 1
            tick(&watch, STEP)
        for i in range(count):
            cuts = starts[i + 1] - starts[i]
            sort_stops(stops + starts[i], cuts)
            parts[i] = lead_through(walls + i, stops + starts[i], cuts, out + made)
            made += parts[i]
            tick(&watch, STEP * (1 + FEW * cuts))
    return result[:made], counts


cdef inline uint64_t hash_of(Point p) noexcept nogil:
    """Its high bits are the good ones. The factors are large and odd."""
    cdef uint64_t x = bits_of(p.x + 0.0), y = bits_of(p.y + 0.0)
    x = (x ^ x >> 32) * 0x9E3779B97F4A7C15ull + y
    x = (x ^ x >> 32) * 0xBF58476D1CE4E5B9ull
    return (x ^ x >> 32) * 0x9E3779B97F4A7C15ull


def first_equal(pieces):
    """For each of some contiguous pieces, the first with the same two ends; -1 for no length."""
    cdef Py_ssize_t i, count = len(pieces)
    cdef uint64_t slot, slots = 2 * count
    cdef list scratch = []
    result = np.empty(count, "i8")
    cdef const Wall *walls = <Wall *>doubles_of(pieces)
    cdef int64_t *first = indices_of(result)
    cdef int *table = new_ints(scratch, slots)  # a piece plus 1, or 0
    cdef Watch watch = lone_watch()
    with nogil:
        for i in range(count):  # on its own, so that the reads of the table overlap
            slot = hash_of(start_of(walls + i)) + hash_of(end_of(walls + i))
            first[i] = (slot >> 32) * slots >> 32
        for i in range(count):
            slot = first[i]
            while table[slot] and not same_wall(walls + i, walls + table[slot] - 1):
                slot = slot + 1 if slot + 1 < slots else 0
                tick(&watch, STEP)
            table[slot] = table[slot] or <int>i + 1
            first[i] = -1 if same(2, start_of(walls + i), end_of(walls + i)) else table[slot] - 1
    return result
