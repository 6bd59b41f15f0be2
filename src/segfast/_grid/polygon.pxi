# From the quadrants' pieces to the visibility polygon, without needless vertices.

cdef int add_vertex(Light *v, Point p) except -1 nogil:
    """Append a point, dropping earlier ones that it makes needless."""
    reserve(&v.polygon, 1, sizeof(Point))
    cdef Point *points = <Point *>v.polygon.data
    cdef Py_ssize_t n = v.polygon.count
    while n > 1 and side_of(points[n - 2], points[n - 1], p) == 0:
        n -= 1
    if n == 0 or not same(2, points[n - 1], p):
        points[n] = tidy(p)
        n += 1
    v.polygon.count = n
    return tick(&v.watch, JUDGING)


cdef int add_landing(Light *v, const Bearing *b, const Wall *w) except -1 nogil:
    cdef Point p = end_of(&b.first)
    if not aims_at_end(v, b, w):
        landing(v.origin, b, w, &p)
    return add_vertex(v, p)


cdef inline bint in_line(const Wall *a, const Wall *b) except -1 nogil:
    return (side_of(start_of(a), end_of(a), end_of(b)) == 0
            and side_of(start_of(a), end_of(a), start_of(b)) == 0)


cdef int close_polygon(Light *v, bint has_apex) except -1 nogil:
    """Drop the needless vertices where the last ones meet the first."""
    cdef Point *points = <Point *>v.polygon.data
    cdef Py_ssize_t first = 0, n = v.polygon.count
    while n - first > 3:
        if side_of(points[n - 2], points[n - 1], points[first]) == 0:
            n -= 1
        elif not has_apex and side_of(points[n - 1], points[first], points[first + 1]) == 0:
            first += 1
        else:
            break
    memmove(points, points + first, (n - first) * sizeof(Point))
    v.polygon.count = n - first
    return 0


cdef int trace_outline(Light *v, const Bearing *stop) except -1 nogil:
    """`stop` is the end of a cone, or NULL for a full turn."""
    cdef Piece *pieces = <Piece *>v.outline.data
    cdef Py_ssize_t i, n = v.outline.count
    cdef Wall *before
    if stop:
        add_vertex(v, v.origin)
        add_landing(v, &pieces[0].start, &pieces[0].wall)
    for i in range(stop != NULL, n):
        before = &pieces[(i + n - 1) % n].wall
        if not in_line(before, &pieces[i].wall):
            add_landing(v, &pieces[i].start, before)
            add_landing(v, &pieces[i].start, &pieces[i].wall)
    if stop:
        add_landing(v, stop, &pieces[n - 1].wall)
    close_polygon(v, stop != NULL)
    return 0


cdef inline int quadrant_of(Point d) noexcept nogil:
    """Each quadrant owns the axis at which it starts."""
    if d.y > 0 or (d.y == 0 and d.x > 0):
        return d.x <= 0
    return 2 + (d.x >= 0)


cdef int illuminate(Light *v, const Box *square, const Point *cone, bint reflex) except -1 nogil:
    """Fill v.polygon. `cone` is NULL or two directions, over a half turn apart if `reflex`."""
    cdef int first = 0, last = 3, k
    cdef Bearing start, stop
    if cone:
        start = straight(Point(0.0, 0.0, 0.0), cone[0])
        stop = straight(Point(0.0, 0.0, 0.0), cone[1])
        first = quadrant_of(cone[0])
        last = first + (quadrant_of(cone[1]) - first + 4) % 4
        if last == first and reflex:
            last += 4
    for k in range(first, last + 1):
        light_quadrant(v, square, k % 4, &start if cone and k == first else NULL,
                       &stop if cone and k == last else NULL)
    return trace_outline(v, &stop if cone else NULL)
