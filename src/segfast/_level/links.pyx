"""The two sides of a gap: the walls near a vertex that are linked to it, and those that are not.

For each vertex in turn, union-find groups the walls near it that meet each other:

            own side   far side
          -----o       |            The vertex's own group is one side. The nearest wall in any
              /        +-----       other group is *across* the gap, and its group is the far side.

Two vertices at gaps show the same fault if they are near each other and between the same sides.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memset

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, release, reserve
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, prefetch
from segfast._core.memory cimport allocate, allocate_zeros, free
from segfast._core.union_find cimport root, unite
from segfast._exact.predicates.walls cimport distance_order
from segfast._exact.questions cimport EQUAL, LESS, MORE, Order
from segfast._exact.screens.walls cimport Span, distance_span
from segfast._exact.shapes cimport Point, Wall, end_of, point_in, same, start_of
from segfast._grid.offers.candidates cimport list_by_place
from segfast._grid.scene cimport JUDGING, Scene
from segfast._query.walls.pairs cimport Neighbourhoods

from segfast._input.arrays import np
from segfast._query.walls.pairing import too_many

cdef enum:
    NONE = -1
    LINK_WORK = 4
    PREFETCH_AHEAD = 16  # vertices between prefetching one's own wall and reading it

cdef struct Network:  # how the walls meet
    const int64_t *ends    # the two vertices of each wall, as the first ends that are at them
    const int64_t *starts  # wall w meets links[starts[w]:starts[w + 1]] other than at a joint
    const int64_t *links   # each such pair is here once

cdef struct Marks:  # about the vertex in hand; all are NONE between vertices
    int *parent  # the union-find of the near walls
    int *holder  # for each vertex, a near wall that ends there


cdef inline int64_t *integers(array) except? NULL:
    return <int64_t *>items_of(array, sizeof(int64_t))


def vertices_by_place(Scene scene not None, ends):
    """The first end at each vertex, cell by cell, so that a search from each stays in cache.

    `ends` gives, for each of the 2 n ends of the scene's walls, the first that equals it.
    """
    found, by_place = np.empty(len(ends) + 1, np.int64), np.empty(scene.walls.count + 1, np.intc)
    cdef const int64_t *lowest = integers(ends)
    cdef int64_t *first = integers(found)
    cdef int *order = <int *>items_of(by_place, sizeof(int))
    cdef int64_t end, wall, count = 0
    with nogil:
        list_by_place(&scene.walls, order)
        for wall in order[:scene.walls.count]:
            for end in range(2 * wall, 2 * wall + 2):
                first[count] = end
                count += lowest[end] == end
    return found[:count]


cdef inline bint all_end_at(Point p, const Wall *walls, const int *near, int n) noexcept nogil:
    cdef int wall, count = 0
    for wall in near[:n]:
        count += same(2, p, start_of(walls + wall)) | same(2, p, end_of(walls + wall))
    return count == n


cdef int link(
    const Network *net, Marks marks, const int *near, int n, Watch *watch
) except -1 nogil:
    """Group the near walls that meet. A joint costs one step a wall, however many share it."""
    cdef int i, wall
    cdef int64_t k
    for i in range(n):
        marks.parent[near[i]] = near[i]
    for i in range(n):
        wall = near[i]
        for k in range(2 * wall, 2 * wall + 2):
            if marks.holder[net.ends[k]] != NONE:
                unite(marks.parent, wall, marks.holder[net.ends[k]])
            marks.holder[net.ends[k]] = wall
        for k in range(net.starts[wall], net.starts[wall + 1]):
            if marks.parent[net.links[k]] != NONE:
                unite(marks.parent, wall, <int>net.links[k])
        tick(watch, LINK_WORK * <Py_ssize_t>(4 + net.starts[wall + 1] - net.starts[wall]))
    return 0


cdef int nearest_across(
    Point p, const Wall *walls, int *parent, int own, const int *near, int n, Watch *watch
) except -2 nogil:
    """The nearest wall outside the group `own`, the lowest of equals, or NONE."""
    cdef int i, best = NONE
    cdef Span distance, to_beat = Span(INFINITY, INFINITY)
    cdef Order order
    for i in range(n):
        if root(parent, near[i]) == own:
            continue
        distance = distance_span(p, walls + near[i])
        order = LESS if best == NONE or distance.high < to_beat.low else MORE
        if order == MORE and distance.low <= to_beat.high:
            order = distance_order(p, walls + near[i], walls + best)
            tick(watch, 16 * JUDGING)
        if order == LESS or (order == EQUAL and near[i] < best):
            best, to_beat = near[i], distance
    return best


@cython.final
cdef class Sides:
    """The sides of every vertex's gap. `across` has the nearest wall across it, or -1.

    `first_ends` and `ends` are as in `vertices_by_place`, and `around` lists the walls near each
    vertex. More than `limit` such pairs of a vertex and a wall are a ValueError.
    """

    cdef readonly object across
    cdef Marks marks
    # Vertex v has walls[starts[v]:starts[v + 1]]: w for each wall on its own side of its gap, and
    # ~w for each on the far side, which is the group of the nearest wall that is not linked to it.
    cdef Py_ssize_t *starts
    cdef Buffer walls

    def __cinit__(
        self, walls, first_ends, ends, starts, links, Neighbourhoods around not None, int64_t limit
    ):
        cdef Py_ssize_t vertex, count = len(first_ends), wall_count = len(walls)
        self.across = np.empty(count, np.int64)
        self.starts = <Py_ssize_t *>allocate_zeros((count + 1) * sizeof(Py_ssize_t))
        self.marks.parent = <int *>allocate((3 * wall_count + 1) * sizeof(int))
        self.marks.holder = self.marks.parent + wall_count
        memset(self.marks.parent, NONE, 3 * wall_count * sizeof(int))
        cdef const Wall *wall = <Wall *>items_of(walls, sizeof(double))
        cdef Network net = Network(integers(ends), integers(starts), integers(links))
        cdef const int64_t *first_end = integers(first_ends)
        cdef int64_t *across = integers(self.across)
        cdef int *parent = self.marks.parent
        cdef Watch watch = lone_watch()
        cdef const int *near
        cdef Point p
        cdef int i, n, own, best
        cdef int64_t spare = limit
        with nogil:
            for vertex in range(count):
                prefetch(wall + first_end[min(vertex + PREFETCH_AHEAD, count - 1)] // 2)
                around.list_near(vertex, &watch)
                near, n = <int *>around.found.data, <int>around.found.count
                spare -= n
                if spare < 0:
                    break
                p = point_in(<const double *>wall, 2, first_end[vertex])
                if all_end_at(p, wall, near, n):  # as at most vertices
                    across[vertex], self.starts[vertex + 1] = NONE, self.walls.count
                    continue
                link(&net, self.marks, near, n, &watch)
                own = root(parent, <int>(first_end[vertex] // 2))
                best = nearest_across(p, wall, parent, own, near, n, &watch)
                if best != NONE:
                    self.keep(own, root(parent, best), near, n)
                across[vertex], self.starts[vertex + 1] = best, self.walls.count
                for i in range(n):
                    parent[near[i]] = NONE
                    self.marks.holder[net.ends[2 * near[i]]] = NONE
                    self.marks.holder[net.ends[2 * near[i] + 1]] = NONE
        if spare < 0:
            raise too_many(limit)

    def __dealloc__(self):
        free(self.starts)
        free(self.marks.parent)
        release(&self.walls)

    cdef int keep(self, int own, int far, const int *near, int n) except -1 nogil:
        """Add the near walls that are in the groups with these two roots."""
        cdef int i, group
        reserve(&self.walls, n, sizeof(int))
        for i in range(n):
            group = root(self.marks.parent, near[i])
            (<int *>self.walls.data)[self.walls.count] = near[i] if group == own else ~near[i]
            self.walls.count += (group == own) | (group == far)
        return 0

    cdef void mark(self, int64_t vertex, bint is_on) noexcept nogil:
        """Mark the walls of a vertex's own side with 0 and those of its far side with 1."""
        cdef Py_ssize_t k
        cdef int wall
        for k in range(self.starts[vertex], self.starts[vertex + 1]):
            wall = (<int *>self.walls.data)[k]
            self.marks.parent[max(wall, ~wall)] = (wall < 0) if is_on else NONE

    cdef int matches(self, int64_t vertex, Watch *watch) except -1 nogil:
        """Whether a vertex's two sides share walls with the marked ones, in either order.

        That is own with own and far with far, or else own with far and far with own.
        """
        cdef Py_ssize_t k
        cdef int wall, side, shared = 0  # a bit for each of its sides with each marked one
        for k in range(self.starts[vertex], self.starts[vertex + 1]):
            wall = (<int *>self.walls.data)[k]
            side = self.marks.parent[max(wall, ~wall)]
            shared |= 0 if side == NONE else 1 << (2 * side + (wall < 0))
        tick(watch, LINK_WORK * (self.starts[vertex + 1] - self.starts[vertex]))
        return shared & 0b1001 == 0b1001 or shared & 0b0110 == 0b0110

    def group(self, Neighbourhoods around not None, vertices, bint in_chains):
        """A leader for each of some vertices at gaps, which are the points of `around`.

        One follows an earlier one that is near it and between the same sides. `in_chains` lets it
        follow a follower, so that all those of one long gap have one leader.
        """
        found = np.arange(len(vertices), dtype=np.intc)
        cdef const int64_t *vertex = integers(vertices)
        cdef int *leader = <int *>items_of(found, sizeof(int))
        cdef int i, other, count = <int>len(vertices)
        cdef Watch watch = lone_watch()
        cdef Py_ssize_t k
        with nogil:
            for i in range(count):
                if leader[i] != i and not in_chains:
                    continue
                around.list_near(i, &watch)
                self.mark(vertex[i], True)
                for k in range(around.found.count):
                    other = (<int *>around.found.data)[k]
                    if other <= i or (leader[other] != other and not in_chains):
                        continue
                    if (root(leader, other) != root(leader, i)
                            and self.matches(vertex[other], &watch)):
                        unite(leader, i, other)
                self.mark(vertex[i], False)
            for i in range(count):
                leader[i] = leader[leader[i]]
        return found
