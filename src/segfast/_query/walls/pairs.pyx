"""The searches for pairs in 2D: walls that meet, and points that are near walls. Both are exact.

Everything here must be called in the default floating-point mode.
"""

cimport cython
from libc.stdint cimport int64_t, int8_t
from libc.string cimport memset

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport release, reserve
from segfast._core.interrupts cimport has_time, tick
from segfast._core.machine cimport Flag, prefetch, rarely
from segfast._core.memory cimport allocate, allocate_zeros, free
from segfast._core.sorting cimport sort
from segfast._exact.predicates.walls cimport against, contact_of, is_within, meets, side_of
from segfast._exact.questions cimport Intersection, TwoShapes
from segfast._exact.screens.walls cimport Span, distance_span
from segfast._exact.shapes cimport (
    OVERLAP, SEGMENT, TOUCH, Point, Wall, end_of, point_in, same, start_of, wall_between,
)
from segfast._grid.cells cimport Box, box_of, overlap
from segfast._grid.offers.bsp cimport release_bsp
from segfast._grid.offers.candidates cimport (
    NO_RADIUS, choose_structure, list_by_place, offer_to_row,
)
from segfast._grid.scene cimport JUDGING
from segfast._query.pair_search cimport Slice, add_pair, key_of_pair

cdef enum:
    SLOTS = 256  # in a direct-mapped cache of the pairs that were last listed
    CANDIDATES = 256  # pairs that are listed, and their walls prefetched, before they are judged
    PREFETCH_AHEAD = 16  # rows between prefetching a row's own wall and reading it


cdef inline int is_less(const void *a, const void *b, void *context) except -1 nogil:
    return (<const int64_t *>a)[0] < (<const int64_t *>b)[0]


cdef Py_ssize_t keep_distinct(int64_t *keys, Py_ssize_t count, Watch *watch) except -1 nogil:
    """Sort one or more keys, drop the repeats, and return how many are left."""
    cdef Py_ssize_t i, kept = 1
    sort(keys, count, sizeof(int64_t), is_less, NULL, watch)
    for i in range(1, count):
        keys[kept] = keys[i]
        kept += keys[i] != keys[kept - 1]
    return kept


cdef inline int add_offered(
    Slice *s, const Wall *rivals, int64_t wall, int after, int64_t *cache
) except -1 nogil:
    """Pair a wall once with each that was offered and is numbered above `after`, without a branch.

    The cache drops the repeats, unless two of this wall's rivals share a slot.
    """
    reserve(&s.pairs, s.offered.count, sizeof(int64_t))
    cdef int64_t *keys = <int64_t *>s.pairs.data + s.pairs.count
    cdef int64_t key, last
    cdef Py_ssize_t count = 0
    cdef int rival, is_new, clashes = 0
    for rival in (<int *>s.offered.data)[:s.offered.count]:
        prefetch(rivals + rival)
        key, last = key_of_pair(wall, rival), cache[<unsigned>rival % SLOTS]
        keys[count] = cache[<unsigned>rival % SLOTS] = key
        is_new = (rival > after) & (key != last)
        count, clashes = count + is_new, clashes | (is_new & (last >> 32 == wall))
    s.pairs.count += keep_distinct(keys, count, &s.watch) if rarely(clashes) else count
    return 0


cdef inline Flag share_end(const TwoShapes *q) noexcept nogil:
    return same(2, q.a, q.c) | same(2, q.b, q.c) | same(2, q.a, q.d) | same(2, q.b, q.d)


cdef inline int sign_code(Point a, Point b) noexcept nogil:
    """One of nine numbers, for the signs of b - a in x and y. Swapping a and b negates it."""
    return 3 * ((b.x > a.x) - (b.x < a.x)) + (b.y > a.y) - (b.y < a.y)


cdef inline Flag is_plain_joint(const TwoShapes *q) noexcept nogil:
    """Whether two segments leave a shared end with different signs, and so share nothing else."""
    cdef int first = sign_code(q.a, q.b), second = sign_code(q.c, q.d)
    return (((same(2, q.a, q.c) | same(2, q.b, q.d)) & (first != second))
            | ((same(2, q.a, q.d) | same(2, q.b, q.c)) & (first != -second)))


cdef inline Flag boxes_overlap(const TwoShapes *q) noexcept nogil:
    cdef Wall first = wall_between(q.a, q.b), second = wall_between(q.c, q.d)
    cdef Box mine = box_of(&first), theirs = box_of(&second)
    return overlap(&mine, &theirs)


cdef inline int is_pair(const TwoShapes *q, bint joints) except -1 nogil:
    """Whether two segments meet, leaving aside a shared end unless `joints`."""
    cdef Intersection found
    if not share_end(q):
        # The grid's float32 screen cannot separate walls that are far smaller than their cells.
        return boxes_overlap(q) and meets(q)
    if joints:
        return True
    if is_plain_joint(q) or side_of(q.a, q.b, q.c) or side_of(q.a, q.b, q.d):
        return False
    contact_of(q, &found)  # on one line, so they may share more than the end
    return found.kind == <int>OVERLAP


@cython.final
cdef class Meetings(PairSearch):
    """The search for the walls of a scene that meet those of another, or of itself for None.

    Its rows are the scene's walls in the order of their cells, so that it reads memory a region at
    a time. Several threads may run it at once.
    """

    cdef Scene scene, other
    cdef BroadPhase broad
    cdef int *order  # the wall of each row

    def __cinit__(self, Scene scene not None, Scene other, bint joints):
        self.scene, self.other, self.rows = scene, other, scene.walls.count
        self.broad.scene = &scene.walls if other is None else &other.walls
        self.broad.rows, self.broad.stride = <const double *>scene.walls.walls, 4
        self.broad.radius, self.broad.joints = <int>NO_RADIUS, joints
        self.order = <int *>allocate((self.rows + 1) * sizeof(int))
        with nogil:
            list_by_place(&scene.walls, self.order)
            choose_structure(&self.broad, self.rows)

    def __dealloc__(self):
        free(self.order)
        release_bsp(&self.broad.bsp)

    cdef int advance(self, Slice *s) except -1 nogil:
        """List some candidates while their walls are prefetched, and only then judge them."""
        cdef Py_ssize_t judged = s.pairs.count
        cdef int64_t[SLOTS] cache
        cdef int wall
        memset(cache, 255, sizeof(cache))
        while s.row < s.stop and s.pairs.count < judged + CANDIDATES and has_time(&s.watch):
            prefetch(self.scene.walls.walls + self.order[min(s.row + PREFETCH_AHEAD, s.stop - 1)])
            wall, s.row = self.order[s.row], s.row + 1
            offer_to_row(&self.broad, wall, &s.offered, &s.watch)
            add_offered(s, self.broad.scene.walls, wall, wall if self.other is None else -1, cache)
        return self.judge(s, judged)

    cdef int judge(self, Slice *s, Py_ssize_t kept) except -1 nogil:
        """Keep the first `kept` pairs, and those of the rest that do meet."""
        cdef int64_t *keys = <int64_t *>s.pairs.data
        cdef const Wall *w
        cdef const Wall *rival
        cdef TwoShapes q
        cdef Py_ssize_t i
        for i in range(kept, s.pairs.count):
            keys[kept], w = keys[i], self.scene.walls.walls + (keys[i] >> 32)
            rival = self.broad.scene.walls + <int>keys[i]
            q = against(start_of(w), end_of(w), SEGMENT, rival)
            kept += is_pair(&q, self.broad.joints)
            tick(&s.watch, JUDGING)
        s.pairs.count = kept
        return 0


@cython.final
cdef class Neighbourhoods(PairSearch):
    """The search, on one thread, for the walls within a radius of each of some points.

    `points` is a contiguous (n, 2) array, or None for those of a scene whose walls are points.
    """

    def __cinit__(self, Scene scene not None, points, double radius):
        self.scene, self.points = scene, points
        self.broad.scene, self.broad.radius = &scene.walls, radius
        self.seen = <uint8_t *>allocate_zeros(scene.walls.count + 1)
        self.rows = len(scene if points is None else points)
        if points is None:
            self.broad.rows, self.broad.stride = <const double *>scene.walls.walls, 4
            return
        self.broad.rows, self.broad.stride = <double *>items_of(points, sizeof(double)), 2
        with nogil:
            choose_structure(&self.broad, self.rows)

    def __dealloc__(self):
        free(self.seen)
        release(&self.found)
        release_bsp(&self.broad.bsp)

    cdef int list_near(self, Py_ssize_t point, Watch *watch) except -1 nogil:
        cdef Point p = point_in(self.broad.rows + self.broad.stride * point, 2, 0)
        cdef double radius = self.broad.radius
        cdef Py_ssize_t i, count = 0
        cdef const Wall *w
        cdef Span distance
        offer_to_row(&self.broad, point, &self.found, watch)
        cdef int *walls = <int *>self.found.data
        cdef uint8_t *seen = self.seen
        cdef int wall
        for i in range(self.found.count):  # drop the repeats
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

    cdef int advance(self, Slice *s) except -1 nogil:
        cdef int wall
        self.list_near(s.row, &s.watch)
        for wall in (<int *>self.found.data)[:self.found.count]:
            add_pair(s, s.row, wall)
        s.row += 1
        return 0


def describe_joints(first, second, mine, others, kind, point):
    """Fill in the `kind` and `point` of each pair of indices that is a plain joint.

    The other pairs get a kind of 0. Most pairs of a level are joints, and need no arithmetic.
    """
    cdef const int64_t *firsts = <int64_t *>items_of(first, sizeof(int64_t))
    cdef const int64_t *seconds = <int64_t *>items_of(second, sizeof(int64_t))
    cdef const Wall *walls = <Wall *>items_of(mine, sizeof(double))
    cdef const Wall *rivals = <Wall *>items_of(others, sizeof(double))
    cdef int8_t *kinds = <int8_t *>items_of(kind, sizeof(int8_t))
    cdef double *xy = <double *>items_of(point, sizeof(double))
    cdef Py_ssize_t i, count = len(kind)
    cdef const Wall *wall
    cdef TwoShapes q
    cdef Point joint
    with nogil:
        for i in range(count):
            wall = walls + firsts[i]
            q = against(start_of(wall), end_of(wall), SEGMENT, rivals + seconds[i])
            kinds[i] = <int8_t>(<int>TOUCH * is_plain_joint(&q))
            joint = point_in(&wall.ax, 2, not (same(2, q.a, q.c) | same(2, q.a, q.d)))
            xy[2 * i], xy[2 * i + 1] = joint.x + 0.0, joint.y + 0.0
