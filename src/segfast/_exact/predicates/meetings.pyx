"""How two triangles meet. meetings.pxd says what the answers mean.

The signs alone classify two triangles that have area, after Guigue and Devillers ("Fast and robust
triangle-triangle overlap test using orientation predicates", 2003). The corners of what they share
are listed only for a point, or for a triangle without area. A corner that both have is a known
zero, so the neighbours in a mesh need no exact arithmetic to tell that.
"""

from libc.math cimport fabs

from segfast._exact.predicates.planes cimport cross_plane, side_of_plane
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.screens.triangles cimport cross, minus
from segfast._exact.shapes cimport CROSS, MISS, OVERLAP, TOUCH, has_corner, precedes, same, tidy

cdef struct Face:  # one of the two triangles, and how it lies against the other
    Point[3] corners
    unsigned common  # a bit for each corner that the other has too
    int[3] sides     # of the other's plane, for each corner
    # `measure` sets the rest. It moves the two ends of a segment to the front.
    int count        # of the corners that matter: 3, 2 for a segment, or 1 for a point
    int axis         # along which a triangle is seen to have area
    int turn         # 1 if it then runs counter-clockwise, and otherwise -1

cdef struct Shared:  # the corners of what two triangles share, so far
    int kind
    bint is_joint    # they are all corners of both
    bint is_lone     # there is only one, where a segment passes through the other triangle
    Point first


cdef inline const Triangle *triangle_of(const Face *f) noexcept nogil:
    return <const Triangle *>f.corners


cdef inline int after(int corner) noexcept nogil:
    return 0 if corner == 2 else corner + 1


cdef int turn_seen(int axis, const Point *a, const Point *b, const Point *p) except -2 nogil:
    """`side_of`, as seen along an axis."""
    cdef int x = after(axis), y = after(x)
    return side_of(Point((&a.x)[x], (&a.x)[y], 0.0), Point((&b.x)[x], (&b.x)[y], 0.0),
                   Point((&p.x)[x], (&p.x)[y], 0.0))


cdef int twist(Point p, Point q, Point r, Point s) except -2 nogil:
    """Which way the lines pq and rs pass each other: 0 if they are in one plane."""
    cdef Triangle plane = Triangle(p, q, r)
    return side_of_plane(&plane, &s)


cdef inline void pair_up(const Triangle *a, const Triangle *b, Face *f, Face *g) noexcept nogil:
    cdef unsigned equal
    cdef int i, j
    (<Triangle *>f.corners)[0], (<Triangle *>g.corners)[0], f.common, g.common = a[0], b[0], 0, 0
    for i in range(3):
        for j in range(3):
            equal = same(3, (&a.a)[i], (&b.a)[j])
            f.common, g.common = f.common | equal << i, g.common | equal << j


cdef int find_sides(Face *f, const Face *other) except -1 nogil:
    """Set the sides. Returns whether the other's plane meets it in its common corners at most."""
    cdef int k, total = 0, count = 0
    for k in range(3):
        f.sides[k] = 0
        if not f.common >> k & 1:
            f.sides[k] = side_of_plane(triangle_of(other), f.corners + k)
            total, count = total + f.sides[k], count + 1
    return count and (total == count or total == -count)


cdef inline bint is_level(const Face *f) noexcept nogil:
    """Whether it lies in the other's plane, or the other has none."""
    return not (f.sides[0] | f.sides[1] | f.sides[2])


cdef inline bint straddles(const Face *f) noexcept nogil:
    return (min(f.sides[0], f.sides[1], f.sides[2]) < 0
            and max(f.sides[0], f.sides[1], f.sides[2]) > 0)


cdef int measure(Face *f) except -1 nogil:
    """Find whether it is a triangle, a segment or a point, trying the likeliest axis first."""
    cdef Point *c = f.corners
    cdef Point normal = cross(minus(c[1], c[0]), minus(c[2], c[0]))
    cdef int k
    f.axis = fabs(normal.y) > fabs(normal.x)
    f.axis, f.count = 2 if fabs(normal.z) > fabs((&normal.x)[f.axis]) else f.axis, 3
    for k in range(3):
        f.turn = turn_seen(f.axis, c, c + 1, c + 2)
        if f.turn:
            return 0
        f.axis = after(f.axis)
    for k in range(1, 3):
        if precedes(3, c[k], c[0]):
            c[0], c[k], f.sides[0], f.sides[k] = c[k], c[0], f.sides[k], f.sides[0]
    if precedes(3, c[1], c[2]):
        c[1], c[2], f.sides[1], f.sides[2] = c[2], c[1], f.sides[2], f.sides[1]
    f.count = 1 if same(3, c[0], c[1]) else 2
    return 0


cdef inline int lone_corner(const Face *f) noexcept nogil:
    """The corner that the other's plane parts from the other two, or the only one on that plane."""
    cdef int k, own, next, last
    for k in range(2):
        own, next, last = f.sides[k], f.sides[after(k)], f.sides[after(after(k))]
        if own * next <= 0 and own * last <= 0 and (own or next == last):
            return k
    return 2


cdef inline int contact_across(const Face *f, const Face *g) except -1 nogil:
    """For triangles that each meet the other's plane, and do not lie in it.

    Each meets the line where the planes cross in an interval, whose ends are on the two sides that
    leave its lone corner. How one such side passes one of the other's gives the order of two ends.
    """
    cdef int i = lone_corner(f), j = lone_corner(g)
    cdef int i1 = after(i), i2 = after(i1), j1 = after(j), j2 = after(j1)
    if f.sides[i] < f.sides[i1]:  # turn each so that the other's lone corner is in front of it
        j1, j2 = j2, j1
    if g.sides[j] < g.sides[j1]:
        i1, i2 = i2, i1
    cdef int one = twist(f.corners[i], f.corners[i1], g.corners[j], g.corners[j1])
    if one > 0:
        return MISS
    cdef int two = twist(f.corners[i], f.corners[i2], g.corners[j2], g.corners[j])
    if two > 0:
        return MISS
    if one and two:
        return CROSS if straddles(f) and straddles(g) else TOUCH
    return <int>TOUCH | JOINT if f.common else TOUCH  # they share one point


cdef int contact_beside(const Face *f, const Face *g) except -1 nogil:
    """For triangles in one plane: the contact if a side of f parts them, and otherwise OVERLAP."""
    cdef const Point *a
    cdef const Point *b
    cdef Point low, high
    cdef unsigned on_line  # a bit for each corner of g
    cdef int i, k, side = 0
    for i in range(3):
        a, b, on_line = f.corners + i, f.corners + after(i), 0
        for k in range(3):
            if g.common >> k & 1:
                side = not (same(3, g.corners[k], a[0]) | same(3, g.corners[k], b[0]))
            else:
                side = f.turn * turn_seen(f.axis, a, b, g.corners + k)
            if side > 0:
                break
            on_line |= <unsigned>(side == 0) << k
        if side > 0:
            continue
        if not on_line & ~g.common:
            return <int>TOUCH | JOINT if on_line else MISS
        # They share what this side shares with g's corner, or side, on its line.
        low = g.corners[0 if on_line & 1 else 1 if on_line & 2 else 2]
        high = g.corners[2 if on_line & 4 else 1 if on_line & 2 else 0]
        if precedes(3, high, low):
            low, high = high, low
        if precedes(3, b[0], a[0]):
            a, b = b, a
        if precedes(3, high, a[0]) or precedes(3, b[0], low):
            return MISS
        return <int>TOUCH | JOINT if same(3, high, a[0]) or same(3, b[0], low) else TOUCH
    return OVERLAP


cdef int holds(const Face *f, const Point *p) except -1 nogil:
    """Whether it holds a point, which must be in its plane if it has one."""
    cdef const Point *c = f.corners
    cdef int k
    if f.count < 3 and (precedes(3, p[0], c[0]) or precedes(3, c[1], p[0])):
        return False
    for k in range(3):
        if (f.turn * turn_seen(f.axis, c + k, c + after(k), p) < 0 if f.count == 3
                else turn_seen(k, c, c + 1, p) != 0):
            return False
    return True


cdef inline void add_corner(Shared *shared, Point p, bint is_common) noexcept nogil:
    if shared.kind == MISS or precedes(3, p, shared.first):
        shared.first = tidy(p)
    shared.kind, shared.is_joint = shared.kind or TOUCH, shared.is_joint and is_common


cdef int add_corners(const Face *f, const Face *g, Shared *shared) except -1 nogil:
    """Add each corner of f that is on g, and each point where a side of f passes through g."""
    cdef const Point *c = g.corners
    cdef Point p, q, point
    cdef bint is_common
    cdef int k, one, two, three
    for k in range(f.count):
        is_common = has_corner(triangle_of(g)[0], f.corners[k])
        if is_common or f.sides[k] == 0 and holds(g, f.corners + k):
            add_corner(shared, f.corners[k], is_common)
    for k in range(3 if f.count == 3 else f.count - 1):
        if f.sides[k] * f.sides[after(k)] >= 0:
            continue
        p, q = f.corners[k], f.corners[after(k)]
        one, two = twist(p, q, c[0], c[1]), twist(p, q, c[1], c[2])
        if one * two < 0:
            continue
        three = twist(p, q, c[2], c[0])
        if one * three >= 0 and two * three >= 0:
            cross_plane(triangle_of(g), p, q, &point)
            add_corner(shared, point, False)
            if f.count == 2:
                shared.is_lone, shared.kind = True, CROSS if one * two * three else TOUCH
    return 0


cdef int add_crossing(
    const Point *p, const Point *q, const Point *r, const Point *s, int axis, Shared *shared
) except -1 nogil:
    """Add the point where two edges in one plane are seen to cross, and return whether they are."""
    cdef Triangle plane = Triangle(r[0], s[0], r[0])  # to be the one through rs along the axis
    cdef Point point
    if (same(3, p[0], r[0]) | same(3, p[0], s[0]) | same(3, q[0], r[0]) | same(3, q[0], s[0])
            or turn_seen(axis, p, q, r) * turn_seen(axis, p, q, s) >= 0
            or turn_seen(axis, r, s, p) * turn_seen(axis, r, s, q) >= 0):
        return False
    (&plane.c.x)[axis] = 0.0 if (&r.x)[axis] else 1.0
    cross_plane(&plane, p[0], q[0], &point)
    add_corner(shared, point, False)
    return True


cdef int list_shared(const Face *f, const Face *g, Shared *shared) except -1 nogil:
    """Go through the corners of what two measured faces share.

    The kind is right if either has no area, and only the first corner if both have.
    """
    cdef const Point *a
    cdef const Point *b
    cdef int i, j
    if f.count < g.count:
        f, g = g, f
    a, b = f.corners, g.corners
    shared.kind, shared.is_joint, shared.is_lone = MISS, True, False
    add_corners(f, g, shared)
    add_corners(g, f, shared)
    if f.count == 3 and g.count > 1 and is_level(g):
        for i in range(3):
            for j in range(3 if g.count == 3 else 1):
                add_crossing(a + i, a + after(i), b + j, b + after(j), f.axis, shared)
    elif f.count == g.count == 2 and twist(a[0], a[1], b[0], b[1]) == 0:
        for i in range(3):
            if add_crossing(a, a + 1, b, b + 1, i, shared):
                shared.is_lone, shared.kind = True, CROSS
                break
    return 0


cdef inline int classify(Face *f, Face *g) except -1 nogil:
    cdef Shared shared
    cdef int contact
    if find_sides(g, f) or find_sides(f, g):
        return <int>TOUCH | JOINT if f.common else MISS
    if not (is_level(f) or is_level(g)):
        return contact_across(f, g)
    measure(f)
    measure(g)
    if f.count == g.count == 3:
        contact = contact_beside(f, g)
        return contact_beside(g, f) if contact == OVERLAP else contact
    list_shared(f, g, &shared)
    return shared.kind | JOINT if f.common and (shared.is_joint or shared.is_lone) else shared.kind


cdef int contact_between(const Triangle *a, const Triangle *b) except -1 nogil:
    cdef Face f, g
    pair_up(a, b, &f, &g)
    return classify(&f, &g)


cdef int shared_point(const Triangle *a, const Triangle *b, Point *point) except -1 nogil:
    cdef Face f, g
    cdef Shared shared = Shared(MISS, True, False, Point(0.0, 0.0, 0.0))
    cdef int k
    pair_up(a, b, &f, &g)
    cdef int contact = classify(&f, &g)
    if contact & JOINT or f.common == 7 and contact == OVERLAP:
        for k in range(3):
            if f.common >> k & 1:
                add_corner(&shared, (&a.a)[k], True)
    elif contact:
        measure(&f)
        measure(&g)
        list_shared(&f, &g, &shared)
    point[0] = shared.first
    return contact
