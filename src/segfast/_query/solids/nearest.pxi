# The triangle or edge nearest to a point. An edge is a triangle with its last corner twice.

cdef struct NearestQuestion:
    Point p
    double max_distance
    double mask

cdef struct Seeker:
    Search search  # its reach is a bound above the best one's distance, or at first the limit
    const Solids *scene
    const NearestQuestion *q
    double below   # a bound below that distance, or at first the limit
    int best
    Item item

cdef struct FootAnswer:
    double index
    rough.Foot found

cdef struct ClosestAnswer:
    double index
    rough.Closest found


cdef inline Triangle as_triangle(const Leaf *leaf, Py_ssize_t lane, bint is_edge) noexcept nogil:
    return Triangle(point_of(leaf, lane, 0), point_of(leaf, lane, 3),
                    point_of(leaf, lane, 3 if is_edge else 6))


cdef int weigh(Seeker *s, int index, const Item *item, Span distance) except -1 nogil:
    cdef Order order = LESS
    if not distance.high < s.below:
        tick(s.search.watch, CAREFUL_WORK)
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


cdef inline int judge_distances(Seeker *s, const Leaf *leaf, bint is_edge) except -1 nogil:
    cdef Leaf own = leaf[0]
    cdef Point p = s.q.p
    cdef double reach = s.search.reach
    cdef double[LEAF] wanted
    cdef Spans distances
    cdef Py_ssize_t lane
    cdef Span span
    cdef Item item
    for lane in range(LEAF):
        span = triangle_distance(p, as_triangle(&own, lane, is_edge), is_edge)
        distances.low[lane], distances.high[lane] = span.low, span.high
        wanted[lane] = select(span.low > reach, 0.0, -1.0)
    cdef unsigned lanes = lanes_in(leaf, wanted)
    while lanes:
        lane, lanes = lowest_bit(lanes), lanes & (lanes - 1)
        if (not distances.low[lane] > s.search.reach
                and sees(s.scene.layers, <uint32_t>s.q.mask, leaf.ids[lane])):
            item.triangle = as_triangle(leaf, lane, is_edge)
            weigh(s, leaf.ids[lane], &item, Span(distances.low[lane], distances.high[lane]))
    return 0


cdef int judge_near_triangles(Search *search, const Leaf *leaf) except -1 nogil:
    return judge_distances(<Seeker *>search, leaf, False)


cdef int judge_near_edges(Search *search, const Leaf *leaf) except -1 nogil:
    return judge_distances(<Seeker *>search, leaf, True)


cdef int seek_nearest(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef FootAnswer *out = <FootAnswer *>answer
    cdef Seeker s
    s.scene, s.q = <const Solids *>runner.subject, <const NearestQuestion *>question
    s.best = NO_ITEM
    s.search, s.below = Search(s.q.max_distance, judge_near_edges, &runner.watch), s.q.max_distance
    if s.scene.tree.solid == TRIANGLE:
        s.search.judge = judge_near_triangles
    offer_in_box(&s.scene.tree, &s.search, s.q.p, s.q.p)
    if s.best == NO_ITEM:
        return False
    out.index = s.best
    round_foot(s.q.p, &s.item.triangle, &out.found)
    return True


cdef int seek_nearest_edge(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef FootAnswer foot
    if not seek_nearest(runner, question, &foot):
        return False
    (<ClosestAnswer *>answer)[0] = ClosestAnswer(
        foot.index, rough.Closest(foot.found.point, foot.found.u, foot.found.distance))
    return True


cdef inline Columns nearest_columns(Kinds found) noexcept nogil:
    return Columns("p max_distance mask", takes(POINT, LIMIT, MASK), found, 3)


MESH_NEAREST = operation("nearest_many", search_by_row(
    nearest_columns(gives(INDEX, FOUND_POINT, NUMBER, NUMBER, NUMBER)), seek_nearest))
EDGE_NEAREST = operation("nearest_many", search_by_row(
    nearest_columns(gives(INDEX, FOUND_POINT, NUMBER, NUMBER)), seek_nearest_edge))
