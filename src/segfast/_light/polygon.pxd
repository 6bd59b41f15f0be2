# From the stretches of a lower envelope to the vertices of the visibility polygon.
#
# This is the only step that rounds: a vertex is a wall's own end, or else the correctly rounded
# point where a heading meets a wall. A vertex that repeats, or is in line with its neighbours, is
# dropped. `polygon` is always a buffer of Points.

from libc.string cimport memmove

from segfast._core.buffer cimport Buffer, push
from segfast._core.interrupts cimport tick
from segfast._exact.predicates.walls cimport landing, side_of
from segfast._exact.shapes cimport Bearing, Point, Wall, end_of, same, start_of, tidy
from segfast._grid.scene cimport JUDGING
from segfast._light.envelope cimport Stretch, stretches_in
from segfast._light.headings cimport Heading, Light, aims_at_end, bearing_of, tip_of, wall_at


cdef inline int add_vertex(Light *light, Buffer *polygon, Point p) except -1 nogil:
    """Append a point, dropping earlier ones that it makes needless."""
    cdef const Point *points = <Point *>polygon.data
    cdef Py_ssize_t n = polygon.count
    while n > 1 and side_of(points[n - 2], points[n - 1], p) == 0:
        n -= 1
    polygon.count = n
    if n == 0 or not same(2, points[n - 1], p):
        (<Point *>push(polygon, sizeof(Point)))[0] = tidy(p)
    return tick(&light.watch, JUDGING)


cdef inline int add_hit(
    Light *light, Buffer *polygon, const Heading *h, const Wall *w
) except -1 nogil:
    """Append the point where a heading meets a wall."""
    cdef Point p = tip_of(h)
    cdef Bearing bearing
    if not aims_at_end(h, w):
        bearing = bearing_of(light, h)
        landing(light.origin, &bearing, w, &p)
    return add_vertex(light, polygon, p)


cdef inline bint are_collinear(const Wall *a, const Wall *b) except -1 nogil:
    return (side_of(start_of(a), end_of(a), end_of(b)) == 0
            and side_of(start_of(a), end_of(a), start_of(b)) == 0)


cdef inline int trace_outline(
    Light *light, Buffer *polygon, const Buffer *outline, const Heading *stop
) except -1 nogil:
    """Append the vertices of an arc's stretches, which have no gap and no end marker.

    `stop` is where the arc ends, or NULL for a full turn. An arc's first vertex is the origin.
    """
    cdef const Stretch *stretches = stretches_in(outline)
    cdef const Wall *before = wall_at(light, stretches[outline.count - 1].wall)
    cdef const Wall *w
    cdef Py_ssize_t i
    if stop:
        before = wall_at(light, stretches[0].wall)
        add_vertex(light, polygon, light.origin)
        add_hit(light, polygon, &stretches[0].start, before)
    for i in range(stop != NULL, outline.count):
        w = wall_at(light, stretches[i].wall)
        if not are_collinear(before, w):  # the outline steps from one wall to the other
            add_hit(light, polygon, &stretches[i].start, before)
            add_hit(light, polygon, &stretches[i].start, w)
        before = w
        tick(&light.watch, JUDGING)
    return add_hit(light, polygon, stop, before) if stop else 0


cdef inline int close_polygon(Buffer *polygon, bint keeps_first) except -1 nogil:
    """Drop the needless vertices where the last ones meet the first."""
    cdef Point *points = <Point *>polygon.data
    cdef Py_ssize_t first = 0, n = polygon.count
    while n - first > 3:
        if side_of(points[n - 2], points[n - 1], points[first]) == 0:
            n -= 1
        elif not keeps_first and side_of(points[n - 1], points[first], points[first + 1]) == 0:
            first += 1
        else:
            break
    memmove(points, points + first, (n - first) * sizeof(Point))
    polygon.count = n - first
    return 0
