"""The raw offset curve of some rings, which winds round all within a distance of their left sides.

Each edge is moved out to its right, and a *join* leads from each moved edge to the next:

        .------           |   |           Where the ring turns left, the join is an arc or a mitre
       /              ----X---A           round the corner v. Where it turns right, the moved edges
      |   v----           | / |           overlap, and a chord leads back from A to B. Where that
      |   |           ----B---v           is safe, both are *trimmed* at their crossing X instead.

The curve is the ring's convolution with a disc (Guibas, Ramshaw and Stolfi, 1983). So it winds
round a point once for each part of the solid in the disc about that point, less once for each hole
that the disc holds whole. The caller leaves out the holes that are so small. A chord cuts across
the convolution's backward arc, which only adds to the winding numbers near v. A trim takes one
from the points that both edges cover, as if they were one part. That leaves a point uncovered only
if it closes up a whole hole, and no trim reaches far enough to do so.

An arc is made of tangents: the moved edges, and between them the sides of one regular polygon round
the circle. Each of those lines is moved out by a `margin` more than the distance, which covers all
rounding here and in the noder. A line along an axis at a round number needs none, and gets none.
"""

from libc.math cimport fabs, floor, sqrt
from libc.stdint cimport int64_t
from libc.string cimport memcpy

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, contents, empty, push, release
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, most
from segfast._core.memory cimport allocate, free
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point, point_in
from segfast._move.vectors cimport cross, dot, from_to, largest, moved_by, scaled

from segfast._input.arrays import np

cdef enum:
    JOIN_WORK = 64  # for `tick`

cdef struct Pen:
    double distance
    double margin
    double quantum         # a power of two, whose multiples are the round numbers
    double longest_chord   # of those that `thin` makes
    bint is_mitred
    const double *normals  # of the regular polygon's sides, counter-clockwise from +x
    int sides
    Buffer curve           # of pairs of doubles

cdef struct Line:  # a tangent at a corner
    Point normal     # a unit vector
    double distance  # from the corner

cdef struct Edge:
    Point normal  # to its right
    double length


cdef Edge edge_between(Point a, Point b) noexcept nogil:
    """The points differ. Only the length can overflow."""
    cdef Point step = from_to(a, b)
    cdef double size = largest(step)
    if size == INFINITY:
        step = from_to(scaled(0.5, a), scaled(0.5, b))
    step = Point(step.x / largest(step), step.y / largest(step), 0.0)
    cdef double length = sqrt(dot(step, step))
    return Edge(Point(step.y / length, -step.x / length, 0.0), size * length)


cdef inline bint is_round(const Pen *pen, double x) noexcept nogil:
    return floor(x / pen.quantum) * pen.quantum == x


cdef Line tangent(const Pen *pen, Point corner, Point normal) noexcept nogil:
    cdef bint is_exact = is_round(pen, pen.distance) and (
        (normal.y == 0 and is_round(pen, corner.x)) or (normal.x == 0 and is_round(pen, corner.y)))
    return Line(normal, pen.distance if is_exact else pen.distance + pen.margin)


cdef inline Point foot(Point corner, Line line) noexcept nogil:
    return moved_by(corner, line.distance, line.normal)


cdef inline Point along(Point corner, Line line, double length) noexcept nogil:
    """The point so far ahead of the foot."""
    return moved_by(foot(corner, line), length, Point(-line.normal.y, line.normal.x, 0.0))


cdef inline double half_turn_tangent(Point m, Point n) noexcept nogil:
    """tan(θ / 2) for the turn θ from m to n, by whichever formula does not cancel."""
    cdef double sine = cross(m, n).z, cosine = dot(m, n)
    return sine / (1 + cosine) if cosine > 0 else (1 - cosine) / sine


cdef inline bint meet_near_feet(Line a, Line b) noexcept nogil:
    """A margin on just one of two lines slides their crossing along them, the more as they near
    parallel. This says that it slides by under a quarter of its way from either foot."""
    return 4 * fabs(a.distance - b.distance) <= (
        a.distance * cross(a.normal, b.normal).z * half_turn_tangent(a.normal, b.normal))


cdef Point crossing(Point corner, Line a, Line b) noexcept nogil:
    """It is measured along the nearer line, so that it lies on that exactly if that is exact."""
    if b.distance < a.distance:
        a, b = b, a
    cdef double length = a.distance * half_turn_tangent(a.normal, b.normal)
    if b.distance > a.distance:
        length += (b.distance - a.distance) / cross(a.normal, b.normal).z
    return along(corner, a, length)


cdef int draw(Pen *pen, Point p) except -1 nogil:
    memcpy(push(&pen.curve, 2 * sizeof(double)), &p, 2 * sizeof(double))
    return 0


cdef int turn_left(Pen *pen, Point corner, Line a, Line b) except -1 nogil:
    """Pass from one tangent to the next, which is turned from it by at most 120 degrees."""
    if meet_near_feet(a, b):
        return draw(pen, crossing(corner, a, b))
    if a.distance < b.distance:  # step between the exact line and the other
        draw(pen, foot(corner, a))
        return draw(pen, crossing(corner, Line(a.normal, b.distance), b))
    draw(pen, crossing(corner, a, Line(b.normal, a.distance)))
    return draw(pen, foot(corner, b))


cdef int side_before(const Pen *pen, Point normal) noexcept nogil:
    """The last side whose normal is not counter-clockwise from this one, by a binary search."""
    cdef int step = pen.sides // 2
    cdef int side = step if normal.y < 0 or (normal.y == 0 and normal.x < 0) else 0
    while step > 1:
        step //= 2
        side += step * (cross(point_in(pen.normals, 2, side + step), normal).z >= 0)
    return side


cdef int draw_arc(Pen *pen, Point corner, Line a, Line b) except -1 nogil:
    """A side within 1/256 of a step of either edge is left out, since it would be a speck."""
    cdef double speck = pen.normals[3] / 256
    cdef int k, first = side_before(pen, a.normal) + 1
    cdef int count = (side_before(pen, b.normal) + 1 - first) & (pen.sides - 1)
    cdef Line side, last = a
    cdef Point normal
    if count > pen.sides // 2 + 1:  # rounding has put two nearly equal normals out of order
        count = 0
    for k in range(first, first + count):
        normal = point_in(pen.normals, 2, k & (pen.sides - 1))
        if cross(a.normal, normal).z > speck and cross(normal, b.normal).z > speck:
            side = tangent(pen, corner, normal)
            turn_left(pen, corner, last, side)
            last = side
    return turn_left(pen, corner, last, b)


cdef int draw_mitre(Pen *pen, Point corner, Line a, Line b) except -1 nogil:
    """Past 120 degrees its tip would be twice the distance away, so a tangent bevels it."""
    cdef Line bevel
    if dot(a.normal, b.normal) >= -0.5:
        return turn_left(pen, corner, a, b)
    bevel = tangent(pen, corner, edge_between(a.normal, b.normal).normal)
    turn_left(pen, corner, a, bevel)
    return turn_left(pen, corner, bevel, b)


cdef int draw_chord(Pen *pen, Point corner, Line a, Line b) except -1 nogil:
    """If one line is exact, the chord must stay in the disc that touches it. So it leaves the other
    by a ramp, which leads into that disc and away from the other's own edge."""
    cdef double step = a.distance - b.distance
    cdef Line outer = a if step > 0 else b
    draw(pen, foot(corner, a))
    if step != 0:
        outer.distance -= 2 * fabs(step)
        draw(pen, along(corner, outer, step))
    return draw(pen, foot(corner, b))


cdef bint may_trim(const Pen *pen, Edge e, Edge f, double room) noexcept nogil:
    """Whether the bands of both edges cover the triangle A X B, and X is within `room` of v."""
    cdef double reach = pen.distance + pen.margin, cosine = dot(e.normal, f.normal)
    cdef double sine = fabs(cross(e.normal, f.normal).z)
    cdef double setback = reach * (sine if cosine > 0 else (1 - cosine) / sine)
    return (setback <= e.length and setback <= f.length
            and reach < room * sqrt(0.5 + 0.5 * cosine))


cdef int draw_join(Pen *pen, Point u, Point v, Point w, double room) except -1 nogil:
    """For the corner v between u and w. A ring that doubles back turns left."""
    cdef Edge e = edge_between(u, v), f = edge_between(v, w)
    cdef Line a = tangent(pen, v, e.normal), b = tangent(pen, v, f.normal)
    if side_of(u, v, w) >= 0:
        return draw_mitre(pen, v, a, b) if pen.is_mitred else draw_arc(pen, v, a, b)
    if may_trim(pen, e, f, room) and meet_near_feet(a, b):
        return draw(pen, crossing(v, a, b))
    return draw_chord(pen, v, a, b)


cdef int draw_dot(Pen *pen, Point center) except -1 nogil:
    cdef Line east = tangent(pen, center, Point(1.0, 0.0, 0.0))
    cdef Line west = tangent(pen, center, Point(-1.0, 0.0, 0.0))
    draw_arc(pen, center, east, west)
    return draw_arc(pen, center, west, east)


cdef int is_needless(const Pen *pen, const Point *p) except -1 nogil:
    """Whether `thin` drops p[2], the middle of five vertices."""
    cdef int k
    if largest(from_to(p[1], p[3])) > pen.longest_chord:
        return False
    for k in range(3):
        if side_of(p[k], p[k + 1], p[k + 2]) >= 0:
            return False
    return (side_of(p[0], p[1], p[3]) < 0 and side_of(p[1], p[3], p[4]) < 0
            and edge_between(p[1], p[3]).length <= pen.longest_chord
            and not may_trim(pen, edge_between(p[1], p[2]), edge_between(p[2], p[3]), INFINITY))


cdef Py_ssize_t thin(
    const Pen *pen, const double *points, Py_ssize_t count, Point *ring, Watch *watch
) except -1 nogil:
    """Copy a ring without most vertices of its tight concave curves, and give its new size.

    The moved edges of such a curve would all cross near its centre. A chord of length c in their
    place adds only points within c² / (8 distance) of those that its two ends cover.
    """
    cdef Py_ssize_t i, size = 0
    for i in range(count):
        ring[size] = point_in(points, 2, i)
        size += 1
        while size >= 5 and is_needless(pen, ring + size - 5):
            ring[size - 3], ring[size - 2] = ring[size - 2], ring[size - 1]
            size -= 1
        tick(watch, JOIN_WORK)
    return size


cdef double half_width(const Point *ring, Py_ssize_t size) noexcept nogil:
    """Of the ring, at least. Every point of the plane is this far from one of the vertices."""
    cdef Point low = ring[0], high = ring[0], p
    for p in ring[:size]:
        low = Point(min(low.x, p.x), min(low.y, p.y), 0.0)
        high = Point(max(high.x, p.x), max(high.y, p.y), 0.0)
    return most(0.5 * high.x - 0.5 * low.x, 0.5 * high.y - 0.5 * low.y)


def offset_curves(points, starts, is_hole, normals, bint is_mitred, double distance, double sag,
                  double margin, double quantum, Py_ssize_t limit):
    """The points and the starts of the curves; or None if there are more than `limit` points.

    Ring k is points[starts[k]:starts[k + 1]], and is clockwise if is_hole[k]. Neighbouring points
    differ. A ring may be one point, or run along a polyline and back. The number of `normals` is a
    power of two, and `thin` may add `sag` times the distance.
    """
    cdef Pen pen = Pen(distance, margin, quantum, distance * sqrt(8 * sag), is_mitred,
                       <double *>items_of(normals, sizeof(double)), len(normals), empty())
    curve_starts = np.zeros(len(starts), np.int64)
    cdef int64_t *curve_start = <int64_t *>items_of(curve_starts, sizeof(int64_t))
    cdef const int64_t *start = <int64_t *>items_of(starts, sizeof(int64_t))
    cdef const double *xy = <double *>items_of(points, sizeof(double))
    cdef const char *is_clockwise = <char *>items_of(is_hole, 1)
    cdef Py_ssize_t i, k, size, drawn, rings = len(is_hole)
    cdef double room
    cdef Watch watch = lone_watch()
    cdef Point *ring = <Point *>allocate((len(points) + 1) * sizeof(Point))
    try:
        with nogil:
            for k in range(rings):
                size = thin(&pen, xy + 2 * start[k], start[k + 1] - start[k], ring, &watch)
                room = half_width(ring, size) if is_clockwise[k] else INFINITY
                for i in range(size if room > distance else 0):  # thinning may have closed a hole
                    drawn = pen.curve.count
                    if drawn > limit:
                        break
                    if size == 1:
                        draw_dot(&pen, ring[0])
                    else:
                        draw_join(&pen, ring[i - 1 if i else size - 1], ring[i],
                                  ring[i + 1 if i + 1 < size else 0], room)
                    tick(&watch, JOIN_WORK * (pen.curve.count - drawn))
                curve_start[k + 1] = pen.curve.count
        if pen.curve.count > limit:
            return None
        return np.frombuffer(contents(&pen.curve, 2 * sizeof(double))).reshape(-1, 2), curve_starts
    finally:
        free(ring)
        release(&pen.curve)
