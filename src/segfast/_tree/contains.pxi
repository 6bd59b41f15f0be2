# Whether a point is inside a closed mesh: count the triangles straight above it.
#
# The line upward is moved aside by (e, e**2) for a vanishing e, so that it meets no edge and no
# corner. That changes the count for no point but those on a triangle, which are found apart.

cdef enum Containment:
    OUTSIDE = 0
    BOUNDARY = 1
    WITHIN = 2

cdef struct ContainsQuestion:
    Point p
    double mask

cdef struct Counter:
    Search search  # its reach is negative once the point is on a triangle
    const Solids *scene
    const ContainsQuestion *q
    bint is_odd


cdef inline int side_when_moved(Point a, Point b, Point p) except -2 nogil:
    """`side_of` from above, which is 0 only if a and b are one point from there."""
    cdef int side = side_of(a, b, p)
    if side == 0:
        side = (a.y > b.y) - (a.y < b.y) if a.y != b.y else (b.x > a.x) - (b.x < a.x)
    return side


cdef inline Flag spans(double x, double a, double b, double c) noexcept nogil:
    return (x >= least(least(a, b), c)) & (x <= most(most(a, b), c))


cdef int count_above(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Counter *c = <Counter *>search
    cdef Point p = c.q.p
    cdef Triangle t
    cdef int lane, turn, height
    for lane in range(leaf.count):
        t = triangle_in(leaf, lane)
        if not (spans(p.x, t.a.x, t.b.x, t.c.x) & spans(p.y, t.a.y, t.b.y, t.c.y)
                and sees(c.scene.layers, <uint32_t>c.q.mask, leaf.ids[lane])):
            continue
        tick(search.watch, CAREFUL_WORK)
        height = side_of_plane(p, &t)
        if height == 0 and spans(p.z, t.a.z, t.b.z, t.c.z) and triangle_is_within(p, &t, 0.0):
            search.reach = -1.0
            break
        turn = side_when_moved(t.a, t.b, p)
        if height * turn < 0 and side_when_moved(t.b, t.c, p) == turn == side_when_moved(t.c, t.a,
                                                                                         p):
            c.is_odd = not c.is_odd
    return 0


cdef inline Columns contains_columns() noexcept nogil:
    return Columns("p mask", takes(POINT, MASK), gives(CODE), 3)


cdef int locate_in_mesh(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef Counter c = Counter(Search(INFINITY, count_above, &runner.watch),
                             <const Solids *>runner.subject,
                             <const ContainsQuestion *>question, False)
    offer_along(&c.scene.tree, &c.search, c.q.p, Point(0.0, 0.0, 1.0), 0.0)
    cdef Containment found = BOUNDARY if c.search.reach < 0 else WITHIN if c.is_odd else OUTSIDE
    (<double *>answer)[0] = <int>found
    return True


CONTAINS = operation("contains_many", search_by_row(contains_columns(), locate_in_mesh))
