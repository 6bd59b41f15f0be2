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


cdef int add_landing(Light *v, const Heading *h, int wall) except -1 nogil:
    cdef Point p = tip_of(h)
    cdef Bearing bearing
    if not aims_at_end(h, wall_at(&v.eye, wall)):
        bearing = bearing_of(&v.eye, h)
        landing(v.eye.origin, &bearing, wall_at(&v.eye, wall), &p)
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


cdef int trace_outline(Light *v, const Heading *stop) except -1 nogil:
    """`stop` is the end of an arc, or NULL for a full turn."""
    cdef const Piece *pieces = pieces_of(&v.outline)
    cdef Py_ssize_t i, n = v.outline.count
    cdef int before
    if stop:
        add_vertex(v, v.eye.origin)
        add_landing(v, &pieces[0].start, pieces[0].wall)
    for i in range(stop != NULL, n):
        before = pieces[i - 1 if i else n - 1].wall
        if not in_line(wall_at(&v.eye, before), wall_at(&v.eye, pieces[i].wall)):
            add_landing(v, &pieces[i].start, before)
            add_landing(v, &pieces[i].start, pieces[i].wall)
        tick(&v.watch, JUDGING)
    if stop:
        add_landing(v, stop, pieces[n - 1].wall)
    return 0


cdef int light_arc(Light *v, const Arc *arc, const Sector *sector) except -1 nogil:
    """Add the vertices of an arc, which start with the origin, or for NULL those of a full turn.

    `sector` is the one that holds the arc, or NULL.
    """
    cdef Heading stop
    cdef int first = 0, last = 3, k
    if arc:
        first = quadrant_of(&v.eye, &arc.start)
        last = quadrant_of(&v.eye, &arc.stop) + 4 * has_less_angle(&v.eye, &arc.stop, &arc.start)
    v.outline.count = v.eye.walls.count = 0
    for k in range(first, last + 1):
        light_quadrant(v, k % 4, &arc.start if arc and k == first else NULL,
                       &arc.stop if arc and k == last else NULL)
    if not arc:
        return trace_outline(v, NULL)
    stop = arc.stop
    if sector:
        drop_slivers(v, sector, &stop)
    return trace_outline(v, &stop)


cdef int illuminate(Light *v, const Arc *cone, const Point *facing) except -1 nogil:
    """Fill v.polygon. Either limit may be NULL."""
    cdef Sector sector
    cdef Arc[2] shared
    cdef const Arc *arcs = cone
    cdef int count = 1, k
    cdef bint has_sector = facing != NULL and find_sector(v, facing[0], &sector)
    if has_sector:
        arcs = &sector.arc
        if cone:
            arcs, count = shared, shared_arcs(&v.eye, cone, &sector.arc, shared)
    if count == 0:
        return add_vertex(v, v.eye.origin)
    for k in range(count):
        light_arc(v, arcs + k if arcs else NULL, &sector if has_sector else NULL)
    return close_polygon(v, arcs != NULL)
