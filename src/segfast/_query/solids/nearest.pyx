# levels: avx2
# tuning: loops
"""The triangle or edge nearest to a point. Ties go to the lowest index.

The search keeps the best item so far, with bounds on its distance, and compares exactly only where
bounds overlap. An edge is treated as a triangle that has its end for two corners.
"""

from libc.stdint cimport uint32_t

from segfast._calls.batch.block cimport Runner, SearchRow, search_by_row
from segfast._calls.batch.driver cimport operation
from segfast._calls.records cimport new_record
from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.layers cimport sees
from segfast._core.machine cimport least
from segfast._exact.columns cimport (
    FOUND_POINT, INDEX, LIMIT, MASK, NUMBER, POINT, Columns, Kinds, gives, takes,
)
from segfast._exact.predicates.feet cimport (
    round_foot, triangle_distance_order, triangle_is_within,
)
from segfast._exact.predicates.solids cimport PREDICATE_WORK
from segfast._exact.questions cimport EQUAL, LESS, MORE, Closest, Foot, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport TRIANGLE, Item, Point
from segfast._input.points cimport read_mask, read_number, read_point
from segfast._query.running cimport Queries, run_row
from segfast._query.solids.leaves cimport Spans, as_triangle, screen_distances
from segfast._query.solids.scene cimport NO_ITEM, Solids
from segfast._tree.nodes cimport Leaf, Search, same_item
from segfast._tree.offers cimport offer_in_box

from segfast._core.machine import guarded

cdef struct NearestQuestion:
    Point p
    double max_distance
    double mask

cdef struct MeshAnswer:
    double index
    Foot foot

cdef struct EdgeAnswer:
    double index
    Closest closest

cdef struct NearestSearch:
    Search search  # its reach is an upper bound on the best item's distance
    double below   # and this is a lower bound; until there is an item, both are max_distance
    const Solids *scene
    const NearestQuestion *q
    int best       # the index of the nearest item so far, or NO_ITEM
    Item item      # a copy of that item


cdef inline Columns nearest_columns(bint is_edge) noexcept nogil:
    cdef Kinds found = (gives(INDEX, FOUND_POINT, NUMBER, NUMBER) if is_edge
                        else gives(INDEX, FOUND_POINT, NUMBER, NUMBER, NUMBER))
    return Columns("p max_distance mask", takes(POINT, LIMIT, MASK), found, 3)


cdef int judge_item(NearestSearch *s, int index, const Item *item, Span distance) except -1 nogil:
    """Take an item if it is within max_distance, and nearer than the best so far."""
    cdef Order order = LESS
    if not distance.high < s.below:
        tick(s.search.watch, PREDICATE_WORK)
        if s.best == NO_ITEM:
            order = LESS if triangle_is_within(s.q.p, &item.triangle, s.q.max_distance) else MORE
        elif same_item(item, &s.item):
            order = EQUAL
        else:
            order = triangle_distance_order(s.q.p, &item.triangle, &s.item.triangle)
    if order == LESS or (order == EQUAL and index < s.best):
        s.best, s.item, s.below = index, item[0], distance.low
        s.search.reach = least(distance.high, s.search.reach)
    return 0


cdef inline int judge_leaf(NearestSearch *s, const Leaf *leaf, bint is_edge) except -1 nogil:
    cdef Spans distances
    cdef unsigned lanes = screen_distances(leaf, s.q.p, is_edge, s.search.reach, &distances)
    cdef Item item
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if (not distances.low[lane] > s.search.reach
                and sees(s.scene.layers, <uint32_t>s.q.mask, leaf.ids[lane])):
            item.triangle = as_triangle(leaf, lane, is_edge)
            judge_item(s, leaf.ids[lane], &item, Span(distances.low[lane], distances.high[lane]))
    return 0


cdef int judge_triangles(Search *search, const Leaf *leaf) except -1 nogil:
    return judge_leaf(<NearestSearch *>search, leaf, False)


cdef int judge_edges(Search *search, const Leaf *leaf) except -1 nogil:
    return judge_leaf(<NearestSearch *>search, leaf, True)


cdef int find_nearest(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef MeshAnswer *out = <MeshAnswer *>answer
    cdef NearestSearch s
    s.scene, s.q = <const Solids *>runner.subject, <const NearestQuestion *>question
    s.search = Search(s.q.max_distance, judge_edges, &runner.watch)
    s.best, s.below = NO_ITEM, s.q.max_distance
    if s.scene.bvh.solid == TRIANGLE:
        s.search.judge = judge_triangles
    offer_in_box(&s.scene.bvh, &s.search, s.q.p, s.q.p)
    if s.best == NO_ITEM:
        return False
    out.index = s.best
    round_foot(s.q.p, &s.item.triangle, &out.foot)
    return True


cdef int find_nearest_edge(Runner *runner, const void *question, void *answer) except -1 nogil:
    """On the triangle that stands for an edge, u is the edge's own parameter."""
    cdef MeshAnswer found
    if not find_nearest(runner, question, &found):
        return False
    (<EdgeAnswer *>answer)[0] = EdgeAnswer(
        found.index, Closest(found.foot.point, found.foot.u, found.foot.distance))
    return True


MESH_NEAREST = operation("nearest_many", search_by_row(nearest_columns(False), find_nearest))
EDGE_NEAREST = operation("nearest_many", search_by_row(nearest_columns(True), find_nearest_edge))


cdef object nearest_record(Queries index, bint is_edge, p, max_distance, mask):
    cdef NearestQuestion q
    cdef MeshAnswer out  # which has room for an EdgeAnswer too
    cdef SearchRow find = find_nearest_edge if is_edge else find_nearest
    q.max_distance, q.mask = read_number(max_distance, "max_distance"), read_mask(mask)
    read_point(p, "p", 3, &q.p)
    if not run_row(index, nearest_columns(is_edge), find, &q, &out):
        return None
    return new_record("Nearest" if is_edge else "MeshNearest", 3, &out)


cdef class NearestTriangles(Queries):
    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=4294967295):
        """The exactly nearest triangle within `max_distance`, correctly rounded, or None."""
        return nearest_record(self, False, p, max_distance, mask)


cdef class NearestEdges(Queries):
    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=4294967295):
        """The exactly nearest edge within `max_distance`, as `closest_point` measures it.

        The radii play no part.
        """
        return nearest_record(self, True, p, max_distance, mask)
