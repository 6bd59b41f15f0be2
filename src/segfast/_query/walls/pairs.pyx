"""All pairs of walls that meet, and of points and walls that are near. A pair is one int64 key."""

cimport cython
from libc.stdint cimport int64_t, uint8_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from segfast._core.buffer cimport Buffer, contents, empty, release, reserve
from segfast._core.interrupts cimport Watch, has_time, lone_watch, tick
from segfast._core.machine cimport Flag, prefetch, rarely
from segfast._core.memory cimport allocate, free
from segfast._exact.predicates.walls cimport against, contact_of, is_within, meets, side_of
from segfast._exact.questions cimport Intersection, TwoShapes
from segfast._exact.screens.walls cimport Span, distance_span
from segfast._exact.shapes cimport (
    OVERLAP, SEGMENT, TOUCH, Point, Wall, end_of, point_in, same, start_of,
)
from segfast._grid.cells cimport Box, box_of, overlap
from segfast._grid.scene cimport JUDGING, Memory, Scene, Walls

include "segfast/_grid/offers/either.pxi"
include "segfast/_grid/offers/everything.pxi"

cdef enum:
    FEW = 16  # walls, which are quicker to compare with each other than to sort
    CANDIDATES = 256  # pairs that are listed, and their walls asked for, before they are judged
    LEAD = 16  # places between asking for a wall and reading it


cdef int by_value(const void *a, const void *b) noexcept nogil:
    return (<const int *>a)[0] - (<const int *>b)[0]


cdef inline void keep_distinct(Buffer *found, int after) noexcept nogil:
    """Drop the repeats, and the walls up to `after`."""
    cdef int *walls = <int *>found.data
    cdef Py_ssize_t i, j, kept = 0
    cdef bint is_new
    for i in range(found.count):
        walls[kept] = walls[i]
        kept += walls[i] > after
    found.count, kept = kept, 0
    if found.count > FEW:
        qsort(walls, found.count, sizeof(int), by_value)
    for i in range(found.count):
        is_new = True
        for j in range(max(kept - 1, 0) if found.count > FEW else 0, kept):
            is_new &= walls[j] != walls[i]
        walls[kept] = walls[i]
        kept += is_new
    found.count = kept


cdef inline int add_pair(Buffer *pairs, int64_t first, int64_t second) except -1 nogil:
    reserve(pairs, 1, sizeof(int64_t))
    (<int64_t *>pairs.data)[pairs.count] = first << 32 | second
    pairs.count += 1
    return 0


cdef inline Flag share_end(const TwoShapes *q) noexcept nogil:
    return same(2, q.a, q.c) | same(2, q.b, q.c) | same(2, q.a, q.d) | same(2, q.b, q.d)


cdef inline int heading(Point a, Point b) noexcept nogil:
    """One of nine numbers, for the signs of b - a. Reversing the two negates it."""
    return 3 * ((b.x > a.x) - (b.x < a.x)) + (b.y > a.y) - (b.y < a.y)


cdef inline Flag is_plain_joint(const TwoShapes *q) noexcept nogil:
    """Whether they leave a shared end on different headings, and so share nothing else."""
    cdef int first = heading(q.a, q.b), second = heading(q.c, q.d)
    return (((same(2, q.a, q.c) | same(2, q.b, q.d)) & (first != second))
            | ((same(2, q.a, q.d) | same(2, q.b, q.c)) & (first != -second)))


cdef inline int is_pair(const TwoShapes *q, bint joints) except -1 nogil:
    """Whether they meet, leaving aside a shared end unless `joints`."""
    cdef Intersection found
    if not share_end(q):
        return meets(q)
    if joints:
        return True
    if is_plain_joint(q) or side_of(q.a, q.b, q.c) or side_of(q.a, q.b, q.d):
        return False
    contact_of(q, &found)  # on one line, so they may share more than the end
    return found.kind == <int>OVERLAP


@cython.final
cdef class Meetings:
    """The search for the walls of a scene that meet those of another, or of itself for None.

    It takes the walls in the order of their places, so that it reads memory a region at a time.
    Like all of this module, it must be entered in the default floating-point mode.
    """

    cdef Scene scene, other
    cdef Search search
    cdef bint is_alone
    cdef int *order

    def __cinit__(self, Scene scene not None, Scene other, bint joints):
        self.scene, self.other = scene, scene if other is None else other
        self.is_alone = other is None
        self.search.asked, self.search.stride = <const double *>scene.walls.walls, 4
        self.search.radius, self.search.joints = <int>NO_RADIUS, joints
        self.order = <int *>allocate((scene.walls.count + 1) * sizeof(int))
        with nogil:
            list_by_place(scene.walls.grids, scene.walls.count, self.order)
            choose_structure(&self.other.walls, &self.search, scene.walls.count)

    def __dealloc__(self):
        free(self.order)
        discard(&self.search.partition)

    cdef int add_candidates(
        self, int start, int stop, Buffer *found, Buffer *pairs, Watch *watch
    ) except -1 nogil:
        """Add the pairs that may meet for the walls from place `start`, and return the next."""
        cdef const Wall *walls = self.scene.walls.walls
        cdef const Walls *others = &self.other.walls
        cdef Py_ssize_t i, enough = pairs.count + CANDIDATES
        cdef int wall
        while start < stop and pairs.count < enough and has_time(watch):
            prefetch(walls + self.order[min(start + LEAD, stop - 1)])
            wall, start = self.order[start], start + 1
            offer(others, &self.search, wall, found, watch)
            keep_distinct(found, wall if self.is_alone else -1)
            for i in range(found.count):
                prefetch(others.walls + (<int *>found.data)[i])
                add_pair(pairs, wall, (<int *>found.data)[i])
        return start

    cdef int keep_meetings(self, Buffer *pairs, Py_ssize_t kept, Watch *watch) except -1 nogil:
        """Keep those of the pairs after the first `kept` that do meet."""
        cdef int64_t *keys = <int64_t *>pairs.data
        cdef const Wall *w
        cdef const Wall *rival
        cdef Box mine, theirs
        cdef TwoShapes q
        cdef Py_ssize_t i
        for i in range(kept, pairs.count):
            keys[kept], w = keys[i], self.scene.walls.walls + (keys[i] >> 32)
            rival = self.other.walls.walls + <int>keys[i]
            mine, theirs = box_of(w), box_of(rival)
            if overlap(&mine, &theirs):  # float32 cannot part walls far smaller than their cells
                q = against(start_of(w), end_of(w), SEGMENT, rival)
                kept += is_pair(&q, self.search.joints)
                tick(watch, JUDGING)
        pairs.count = kept
        return 0

    def find(self, int start, int stop):
        """Pair the walls from place `start` until `stop`, for a moment at most.

        Returns the place that it reached, and the keys first << 32 | second as bytes.
        """
        cdef Watch watch = lone_watch()
        cdef Buffer found = empty(), pairs = empty()
        cdef Py_ssize_t kept
        try:
            with nogil:
                while start < stop and has_time(&watch):
                    kept = pairs.count
                    start = self.add_candidates(start, stop, &found, &pairs, &watch)
                    self.keep_meetings(&pairs, kept, &watch)
            return start, contents(&pairs, sizeof(int64_t))
        finally:
            release(&found)
            release(&pairs)


@cython.final
cdef class Neighbourhoods:
    """The search, on one thread, for the walls within a radius of each of some points.

    `points` is a contiguous (n, 2) array, or None for those of a scene of points.
    """

    def __cinit__(self, Scene scene not None, points, double radius):
        self.scene, self.search.radius = scene, radius
        self.seen = <uint8_t *>allocate(scene.walls.count + 1)
        memset(self.seen, False, scene.walls.count)
        if points is None:
            self.search.asked, self.search.stride = <const double *>scene.walls.walls, 4
            return
        self.points = Memory(points)
        self.search.asked, self.search.stride = <const double *>self.points.view.buf, 2
        cdef Py_ssize_t count = self.points.view.len // (2 * sizeof(double))
        with nogil:
            choose_structure(&scene.walls, &self.search, count)

    def __dealloc__(self):
        free(self.seen)
        release(&self.found)
        discard(&self.search.partition)

    cdef int list_near(self, Py_ssize_t point, Watch *watch) except -1 nogil:
        """Make `found` the walls near one point, in no order."""
        cdef Point p = point_in(self.search.asked + self.search.stride * point, 2, 0)
        cdef double radius = self.search.radius
        cdef Py_ssize_t i, count = 0
        cdef const Wall *w
        cdef Span distance
        offer(&self.scene.walls, &self.search, point, &self.found, watch)
        cdef int *walls = <int *>self.found.data
        cdef uint8_t *seen = self.seen
        cdef int wall
        for i in range(self.found.count):
            wall = walls[count] = walls[i]
            count += not seen[wall]
            seen[wall] = True
        self.found.count = 0
        for i in range(count):
            wall = walls[self.found.count] = walls[i]
            w, seen[wall] = self.scene.walls.walls + wall, False
            distance = distance_span(p, w)
            if rarely((distance.high >= radius) & (distance.low <= radius)):
                self.found.count += is_within(p, w, radius)
                tick(watch, 16 * JUDGING)
            else:
                self.found.count += distance.high < radius
        return tick(watch, JUDGING * count)

    def find(self, int start, int stop):
        """As `Meetings.find`, for the pairs of a point and a wall."""
        cdef Buffer pairs = empty()
        cdef Watch watch = lone_watch()
        cdef Py_ssize_t i
        try:
            with nogil:
                while start < stop and has_time(&watch):
                    self.list_near(start, &watch)
                    for i in range(self.found.count):
                        add_pair(&pairs, start, (<int *>self.found.data)[i])
                    start += 1
            return start, contents(&pairs, sizeof(int64_t))
        finally:
            release(&pairs)


def describe_joints(first, second, mine, others, kind, point):
    """Fill in the `kind` and `point` of each pair of indices that is a plain joint, and give the
    rest a kind of 0. The arrays are contiguous: two of int64, two of segments, int8 and float64."""
    cdef Memory firsts = Memory(first), seconds = Memory(second), kinds = Memory(kind)
    cdef Memory ab = Memory(mine), cd = Memory(others), points = Memory(point)
    cdef double *xy = <double *>points.view.buf
    cdef const Wall *wall
    cdef TwoShapes q
    cdef Py_ssize_t i
    cdef Point joint
    cdef int at_start
    with nogil:
        for i in range(kinds.view.len):
            wall = <Wall *>ab.view.buf + (<int64_t *>firsts.view.buf)[i]
            q = against(start_of(wall), end_of(wall), SEGMENT,
                        <Wall *>cd.view.buf + (<int64_t *>seconds.view.buf)[i])
            (<char *>kinds.view.buf)[i] = <char>(<int>TOUCH * is_plain_joint(&q))
            at_start = same(2, q.a, q.c) | same(2, q.a, q.d)
            joint = point_in(&wall.ax, 2, not at_start)
            xy[2 * i], xy[2 * i + 1] = joint.x + 0.0, joint.y + 0.0
