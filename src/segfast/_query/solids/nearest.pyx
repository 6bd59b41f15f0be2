# tuning: loops
"""The triangle, edge or box nearest to a point. Ties go to the lowest index.

Triangles are shortlisted by a wave's walk. Each listed one's nearest feature is then found, which
shows most ties without any arithmetic, since neighbours share their corners and edges.

For edges the search keeps the best so far, with bounds on its distance, and compares exactly only
where bounds overlap. An edge is treated as a triangle that has its end for two corners, and a box
as an edge that has both ends at its nearest point.
"""

from libc.stdint cimport int64_t, uint32_t

from segfast._calls.batch.block cimport (
    Block, Runner, SearchRow, first_rows, mark, search_by_block, search_by_row,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.records cimport new_record
from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit
from segfast._core.layers cimport sees
from segfast._core.machine cimport least, rarely
from segfast._exact.columns cimport (
    FOUND_POINT, INDEX, LIMIT, MASK, NUMBER, POINT, Columns, Kinds, gives, takes, valid,
)
from segfast._exact.features cimport ON_AB, Feature
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.feet cimport (
    distance_order, feature_of, round_foot, triangle_is_within,
)
from segfast._exact.predicates.solids cimport PREDICATE_WORK
from segfast._exact.questions cimport EQUAL, LESS, MORE, Closest, Foot, Order
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport BOX, CAPSULE, TRIANGLE, Item, Point, Solid, Triangle, point_in
from segfast._input.points cimport read_mask, read_number, read_point
from segfast._query.running cimport Queries, run_row
from segfast._query.solids.feet cimport Feet, round_feet
from segfast._query.solids.leaves cimport EdgeFields, Spans, as_edges, as_triangle, screen_edges
from segfast._query.solids.scene cimport NO_ITEM, Scene, Solids
from segfast._query.solids.shortlists cimport (
    FEW, LoneStack, WaveScratch, full_wave, lone_wave, prefetch_listed, sift_by_distance,
)
from segfast._tree.nodes cimport Leaf, Mesh, Search, same_item, triangle_of
from segfast._tree.offers cimport offer_in_box
from segfast._tree.walkers cimport Walker, has_answer
from segfast._tree.waves cimport NEAREST, WAVE, Wave, walk

from segfast._core.machine import guarded

cdef struct NearestQuestion:
    Point p
    double max_distance
    double mask


cdef inline Columns nearest_columns(Solid solid, int dim) noexcept nogil:
    cdef Kinds found = (gives(INDEX, FOUND_POINT, NUMBER) if solid == BOX
                        else gives(INDEX, FOUND_POINT, NUMBER, NUMBER) if solid == CAPSULE
                        else gives(INDEX, FOUND_POINT, NUMBER, NUMBER, NUMBER))
    return Columns("p max_distance mask", takes(POINT, LIMIT, MASK), found, dim)


# Triangles

cdef struct MeshAnswer:
    double index
    Foot foot

cdef struct MeshScratch:
    WaveScratch wave
    Feet feet


cdef int keep_nearest(Walker *w, const Wave *wave) except -1 nogil:
    """Leave only the exactly nearest triangle on a shortlist, or none. Returns its Feature."""
    cdef const Mesh *mesh = &wave.bvh.mesh
    cdef Point p = w.ray.origin
    cdef Item best, item
    cdef Feature feature
    cdef Order order
    cdef unsigned place
    if w.count == 0:
        return ON_AB
    best.triangle = triangle_of(mesh, w.ids[0])
    cdef Feature best_feature = <Feature>feature_of(p, &best.triangle)
    for place in range(1, w.count):
        tick(wave.watch, PREDICATE_WORK)
        item.triangle, feature, order = triangle_of(mesh, w.ids[place]), best_feature, EQUAL
        if not same_item(&item, &best):
            feature = <Feature>feature_of(p, &item.triangle)
            order = distance_order(p, &item.triangle, feature, &best.triangle, best_feature)
        if order == LESS or (order == EQUAL and w.ids[place] < w.ids[0]):
            best, best_feature, w.ids[0], w.lows[0] = item, feature, w.ids[place], w.lows[place]
    tick(wave.watch, PREDICATE_WORK)
    w.count = has_answer(w) or triangle_is_within(p, &best.triangle, w.ray.max_t)
    return best_feature


cdef int shorten(Walker *w, const Wave *wave) except -1 nogil:
    sift_by_distance(w, &wave.bvh.mesh)
    return keep_nearest(w, wave) if w.count > FEW else 0


cdef inline int nearest_listed(Walker *w, const Wave *wave) except -1 nogil:
    """`keep_nearest` after the walk, with a screen first where that pays."""
    if rarely(w.count > FEW or (w.count > 2 and w.lows[0] == 0)):  # the point may be a vertex
        sift_by_distance(w, &wave.bvh.mesh)
    return keep_nearest(w, wave)


cdef inline void set_walker(Walker *w, const NearestQuestion *q) noexcept nogil:
    w.ray.origin, w.ray.max_t, w.mask = q.p, q.max_distance, <uint32_t>q.mask


cdef int find_triangle(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef MeshAnswer *out = <MeshAnswer *>answer
    cdef LoneStack stack
    cdef Wave wave = lone_wave(runner, shorten, &stack)
    cdef Walker w
    set_walker(&w, <const NearestQuestion *>question)
    walk(&wave, NEAREST, &w, 1)
    cdef Feature feature = <Feature>nearest_listed(&w, &wave)
    if w.count == 0:
        return False
    cdef Triangle t = triangle_of(&wave.bvh.mesh, w.ids[0])
    out.index = w.ids[0]
    round_foot(w.ray.origin, &t, feature, &out.foot)
    return True


cdef int nearest_rows(Block *b, Tier tier, int n) except -1 nogil:
    """Search a wave at a time, and then round all the feet in vector loops."""
    cdef MeshScratch *scratch = <MeshScratch *>b.runner.scratch
    cdef Wave wave = full_wave(b.runner, shorten, &scratch.wave)
    cdef int64_t *index = <int64_t *>b.found[0]
    cdef Walker *walkers = scratch.wave.walkers
    cdef int *rows = scratch.wave.rows
    cdef int row = 0, count, k
    cdef NearestQuestion q
    b.marks = first_rows(0)
    while row < n:
        count = 0
        while row < n and count < WAVE:
            q = NearestQuestion(point_in(b.given[0], 3, row), b.given[1][row], b.given[2][row])
            if valid(nearest_columns(TRIANGLE, 3), 3, &q):
                set_walker(walkers + count, &q)
                rows[count], count = row, count + 1
            else:
                index[row], scratch.feet.features[row] = NO_ITEM, ON_AB
                mark(&b.marks, row, 1)
            row += 1
        walk(&wave, NEAREST, walkers, count)
        prefetch_listed(&wave.bvh.mesh, walkers, count)
        for k in range(count):
            scratch.feet.features[rows[k]] = <Feature>nearest_listed(walkers + k, &wave)
            index[rows[k]] = walkers[k].ids[0] if walkers[k].count else NO_ITEM
    return round_feet(b, n, &wave.bvh.mesh, &scratch.feet)


# Edges and boxes, in 2D or 3D. A 2D point has z = 0.

cdef struct EdgeAnswer:
    double index
    Closest closest

cdef struct BoxAnswer:
    double index
    Point point
    double distance

cdef struct EdgeSearch:
    Search search  # its reach is an upper bound on the best edge's distance
    double below   # and this is a lower bound; until there is an edge, both are max_distance
    const Solids *scene
    const NearestQuestion *q
    int best       # the index of the nearest edge so far, or NO_ITEM
    Item item      # a copy of that edge


cdef int judge_edge(EdgeSearch *s, int index, const Item *item, Span distance) except -1 nogil:
    """Take an edge if it is within max_distance, and nearer than the best so far."""
    cdef const Triangle *mine = &item.triangle
    cdef const Triangle *best = &s.item.triangle
    cdef Order order = LESS
    if not distance.high < s.below:
        tick(s.search.watch, PREDICATE_WORK)
        if s.best == NO_ITEM:
            order = LESS if triangle_is_within(s.q.p, mine, s.q.max_distance) else MORE
        elif same_item(item, &s.item):
            order = EQUAL
        else:
            order = distance_order(s.q.p, mine, <Feature>feature_of(s.q.p, mine),
                                   best, <Feature>feature_of(s.q.p, best))
    if order == LESS or (order == EQUAL and index < s.best):
        s.best, s.item, s.below = index, item[0], distance.low
        s.search.reach = least(distance.high, s.search.reach)
    return 0


cdef int judge_edges(Search *search, const Leaf *leaf) except -1 nogil:
    cdef EdgeSearch *s = <EdgeSearch *>search
    cdef Spans distances
    cdef unsigned lanes = screen_edges(leaf, s.q.p, search.reach, &distances)
    cdef Item item
    cdef int lane
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if (not distances.low[lane] > search.reach
                and sees(s.scene.layers, <uint32_t>s.q.mask, leaf.ids[lane])):
            item.triangle = as_triangle(leaf, lane)
            judge_edge(s, leaf.ids[lane], &item, Span(distances.low[lane], distances.high[lane]))
    return 0


cdef int judge_boxes(Search *search, const Leaf *leaf) except -1 nogil:
    cdef EdgeFields room
    cdef Leaf edges = as_edges(leaf, (<EdgeSearch *>search).q.p, &room)
    return judge_edges(search, &edges)


cdef int find_edge_or_box(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef EdgeSearch s
    cdef Foot foot
    s.scene, s.q = <const Solids *>runner.subject, <const NearestQuestion *>question
    cdef bint is_box = s.scene.bvh.solid == BOX
    s.search = Search(s.q.max_distance, judge_edges, &runner.watch)
    if is_box:
        s.search.judge = judge_boxes
    s.best, s.below = NO_ITEM, s.q.max_distance
    offer_in_box(&s.scene.bvh, &s.search, s.q.p, s.q.p)
    if s.best == NO_ITEM:
        return False
    round_foot(s.q.p, &s.item.triangle, ON_AB, &foot)
    if is_box:
        (<BoxAnswer *>answer)[0] = BoxAnswer(s.best, foot.point, foot.distance)
    else:
        (<EdgeAnswer *>answer)[0] = EdgeAnswer(s.best, Closest(foot.point, foot.u, foot.distance))
    return True


cdef dict by_dimension(Solid solid):
    cdef int dim
    return {
        dim: operation("nearest_many", search_by_row(nearest_columns(solid, dim), find_edge_or_box))
        for dim in (0, 2, 3)
    }


MESH_NEAREST = operation("nearest_many", search_by_block(
    nearest_columns(TRIANGLE, 3), nearest_rows, sizeof(MeshScratch)))
EDGE_NEAREST, BOX_NEAREST = by_dimension(CAPSULE), by_dimension(BOX)


cdef object nearest_record(Queries index, Solid solid, str record, p, max_distance, mask):
    cdef NearestQuestion q
    cdef MeshAnswer out  # which has room for the other answers too
    cdef SearchRow find = find_triangle if solid == TRIANGLE else find_edge_or_box
    cdef int dim = 0 if index.scene is None else (<Scene>index.scene).dim
    q.max_distance, q.mask = read_number(max_distance, "max_distance"), read_mask(mask)
    dim = read_point(p, "p", dim, &q.p)
    if not run_row(index, nearest_columns(solid, dim), find, &q, &out):
        return None
    return new_record(record, dim, &out)


cdef class NearestTriangles(Queries):
    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=None):
        """Find the point of the mesh that is nearest to a point.

        Args:
            p: The point to measure from.
            max_distance: The greatest distance that counts.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `MeshNearest`, or None if no triangle is that near.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.nearest((1, 2, 3))
            MeshNearest(index=0, point=(1.0, 2.0, 0.0), u=0.25, v=0.5, distance=3.0)

        Notes:
            The triangle is chosen exactly, and the numbers are correctly rounded. On a triangle
            without area, many pairs of `u` and `v` give the same point, and you get one of them.
        """
        return nearest_record(self, TRIANGLE, "MeshNearest", p, max_distance, mask)


cdef class NearestEdges(Queries):
    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=None):
        """Find the edge that is nearest to a point, ignoring the radii.

        Args:
            p: The point to measure from.
            max_distance: The greatest distance that counts.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `Nearest`, measured as by `closest_point`, or None if no edge is that near.

        Example:
            >>> from segfast import EdgeIndex
            >>> pole = EdgeIndex([(5, 0), (5, 4)], [(0, 1)], radius=1)
            >>> pole.nearest((0, 1))
            Nearest(index=0, point=(5.0, 1.0), t=0.25, distance=5.0)
        """
        return nearest_record(self, CAPSULE, "Nearest", p, max_distance, mask)


cdef class NearestBoxes(Queries):
    @guarded
    def nearest(self, p, *, max_distance=1e999, mask=None):
        """Find the box that is nearest to a point.

        Args:
            p: The point to measure from. Inside a box, it is its own nearest point, at distance 0.
            max_distance: The greatest distance that counts.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `BoxNearest`, or None if no box is that near.

        Example:
            >>> from segfast import BoxIndex
            >>> crates = BoxIndex([(3, 0)], [(5, 2)])
            >>> crates.nearest((8, 6))
            BoxNearest(index=0, point=(5.0, 2.0), distance=5.0)
        """
        return nearest_record(self, BOX, "BoxNearest", p, max_distance, mask)
