"""The loops behind `Pieces.cut`: dividing pieces at points, and merging the parts that are equal.

pieces.py says what labels and rules are. Every array is contiguous.
"""

from libc.math cimport fabs
from libc.stdint cimport int64_t

from segfast._core.arrays cimport items_of
from segfast._core.buckets cimport count_item, lay_out_buckets, new_buckets, next_place
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.memory cimport allocate, free
from segfast._core.sorting cimport sort
from segfast._exact.shapes cimport Point, Wall, end_of, precedes, same, start_of, wall_between
from segfast._planar.labels cimport Label

from segfast._core.numbering import lowest_equal
from segfast._input.arrays import np

cdef enum:
    WALLS = 0  # the rule, as in pieces.py
    ITEM_WORK = 16


cdef struct Stop:  # a point of a piece, in the piece's Frame
    double major
    double minor

# A piece's axes, mirrored so that both coordinates grow along it. The longer axis is the major one.
# A rounded point is seldom exactly on its piece, so the two may disagree about the order.
cdef struct Frame:
    int major
    double[2] signs


cdef inline Frame frame_of(const Wall *w) noexcept nogil:
    cdef Frame f
    f.major = fabs(w.by - w.ay) > fabs(w.bx - w.ax)
    f.signs[0], f.signs[1] = 1 - 2 * (w.bx < w.ax), 1 - 2 * (w.by < w.ay)
    return f


cdef inline Stop stop_at(const Frame *f, const double *xy) noexcept nogil:
    return Stop(xy[f.major] * f.signs[f.major], xy[1 - f.major] * f.signs[1 - f.major])


cdef inline Point point_at(const Frame *f, const Stop *stop) noexcept nogil:
    cdef const double *both = &stop.major
    return Point(both[f.major] * f.signs[0], both[1 - f.major] * f.signs[1], 0.0)


cdef inline int is_sooner(const void *first, const void *second, void *context) except -1 nogil:
    cdef Stop a = (<const Stop *>first)[0], b = (<const Stop *>second)[0]
    return (a.major < b.major) | ((a.major == b.major) & (a.minor < b.minor))


def divide(segments, which, points):
    """Lead segment which[k], a C int, through points[k], in order along its longer axis.

    Gives the parts in order, and the segment that is the parent of each.
    """
    cdef Py_ssize_t i, k, made = 0, count = len(segments), cuts = len(which)
    parts, parents = np.empty((count + cuts, 2, 2)), np.empty(count + cuts, np.intc)
    cdef const Wall *walls = <Wall *>items_of(segments, sizeof(double))
    cdef const int *cut = <int *>items_of(which, sizeof(int))
    cdef const double *xy = <double *>items_of(points, sizeof(double))
    cdef Wall *part = <Wall *>items_of(parts, sizeof(double))
    cdef int *parent = <int *>items_of(parents, sizeof(int))
    cdef Watch watch = lone_watch()
    cdef Point p, a, b, last
    cdef Frame frame
    cdef Stop *stops = NULL  # in a bucket for each segment
    cdef int *starts = new_buckets(count)
    try:
        with nogil:
            for k in range(cuts):
                count_item(starts, cut[k])
            stops = <Stop *>allocate((lay_out_buckets(starts, count) + 1) * sizeof(Stop))
            for k in range(cuts):
                frame = frame_of(walls + cut[k])
                stops[next_place(starts, cut[k])] = stop_at(&frame, xy + 2 * k)
                tick(&watch, ITEM_WORK)
            for i in range(count):
                sort(stops + starts[i], starts[i + 1] - starts[i], sizeof(Stop), is_sooner, NULL,
                     &watch)
                frame = frame_of(walls + i)
                a, b, last = start_of(walls + i), end_of(walls + i), start_of(walls + i)
                for k in range(starts[i], starts[i + 1]):
                    p = point_at(&frame, stops + k)
                    if not (same(2, p, last) | same(2, p, a) | same(2, p, b)):
                        part[made], parent[made] = wall_between(last, p), <int>i
                        made, last = made + 1, p
                part[made], parent[made] = wall_between(last, b), <int>i
                made += 1
    finally:
        free(stops)
        free(starts)
    return parts[:made], parents[:made]


def inherited(labels, parents):
    """`labels[parents]`, which NumPy is slow at for items of this size."""
    result = np.empty(len(parents), labels.dtype)
    cdef const Label *old = <Label *>items_of(labels, sizeof(Label))
    cdef const int *parent = <int *>items_of(parents, sizeof(int))
    cdef Label *new = <Label *>items_of(result, sizeof(Label))
    cdef Py_ssize_t i
    for i in range(len(parents)):
        new[i] = old[parent[i]]
    return result


def lowest_copy(segments):
    """For each segment, the lowest with the same two ends in either order; -1 if it is a point."""
    forward = np.empty((len(segments), 4))
    cdef const Wall *given = <Wall *>items_of(segments, sizeof(double))
    cdef Wall *turned = <Wall *>items_of(forward, sizeof(double))
    cdef Py_ssize_t i
    cdef Point a, b
    for i in range(len(segments)):
        a, b = start_of(given + i), end_of(given + i)
        turned[i] = wall_between(b, a) if precedes(2, b, a) else given[i]
    result = lowest_equal(forward)
    cdef int64_t *lowest = <int64_t *>items_of(result, sizeof(int64_t))
    for i in range(len(segments)):
        if same(2, start_of(given + i), end_of(given + i)):
            lowest[i] = -1
    return result


cdef int by_source(const void *first, const void *second, void *context) except -1 nogil:
    return (<const Label *>first).source < (<const Label *>second).source


cdef inline int combine(Label *labels, int n, int rule, Label *out, Watch *watch) except -1 nogil:
    """Make one piece's labels one for each polygon, and return how many are left.

    `out` may be `labels`, or lie before it.
    """
    cdef int i = 0, kept = 0
    if n == 1:
        out[0] = labels[0]
        return 1
    if rule == WALLS:
        out[0] = labels[0]
        for i in range(1, n):
            out[0].count |= labels[i].count
        return 1
    sort(labels, n, sizeof(Label), by_source, NULL, watch)  # and so by polygon
    while i < n:
        out[kept], i = labels[i], i + 1
        while i < n and labels[i].polygon == out[kept].polygon:
            out[kept].count, i = out[kept].count + labels[i].count, i + 1
        kept += out[kept].count & rule != 0
    return kept


def merge(parts, parents, labels, starts, int rule):
    """Make equal parts one piece, with the labels of all their parents. This overwrites `parts`.

    `labels` and `starts` are those of the parents. Gives the pieces, their labels and their starts.
    """
    cdef Py_ssize_t i, k, _, made = 0, count = len(parts)
    copies, new_starts = lowest_copy(parts), np.zeros(count + 1, np.intc)
    cdef int64_t *lowest = <int64_t *>items_of(copies, sizeof(int64_t))
    cdef Wall *part = <Wall *>items_of(parts, sizeof(double))
    cdef const int *parent = <int *>items_of(parents, sizeof(int))
    cdef const Label *old = <Label *>items_of(labels, sizeof(Label))
    cdef const int *old_start = <int *>items_of(starts, sizeof(int))
    cdef int *start = <int *>items_of(new_starts, sizeof(int))
    cdef Watch watch = lone_watch()
    cdef Label *new
    cdef int place, n
    cdef int *buckets = new_buckets(count)  # of labels, under the lowest copy of their part
    try:
        for i in range(count):
            if lowest[i] >= 0:
                for _ in range(old_start[parent[i]], old_start[parent[i] + 1]):
                    count_item(buckets, lowest[i])
        new_labels = np.empty(lay_out_buckets(buckets, count), labels.dtype)
        new = <Label *>items_of(new_labels, sizeof(Label))
        with nogil:
            for i in range(count):
                if lowest[i] < 0:
                    continue
                for k in range(old_start[parent[i]], old_start[parent[i] + 1]):
                    place = next_place(buckets, lowest[i])
                    new[place] = old[k]
                    if (rule != WALLS
                            and not same(2, start_of(part + i), start_of(part + lowest[i]))):
                        new[place].count = -old[k].count
                    tick(&watch, ITEM_WORK)
            for i in range(count):
                n = buckets[i + 1] - buckets[i]
                n = n and combine(new + buckets[i], n, rule, new + start[made], &watch)
                part[made], start[made + 1] = part[i], start[made] + n
                made += n > 0
    finally:
        free(buckets)
    pieces = parts if made == count else parts[:made].copy()  # a view would keep all the parts
    return pieces, new_labels[:start[made]], new_starts[:made + 1]
