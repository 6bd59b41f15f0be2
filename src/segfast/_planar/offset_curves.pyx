"""The raw offset curve of some rings, which winds round all within a distance of their left sides.

Each edge is moved out to its right, and a *join* leads from each moved edge to the next:

        .------           |   |           Where the ring turns left, the join is an arc or a mitre
       /              ----X---A           round the corner v. Where it turns right, the moved edges
      |   v----           | / |           overlap, and a chord leads back from A to B. Where that
      |   |           ----B---v           is safe, both are *trimmed* at their crossing X instead.

The curve is the ring's convolution with a disc (Guibas, Ramshaw and Stolfi, 1983). So it winds
round a point once for each part of the solid in the disc about that point, less once for each hole
that the disc holds whole. So a hole that is so small gets an empty curve. A chord cuts across
the convolution's backward arc, which only adds to the winding numbers near v. A trim takes one
from the points that both edges cover, as if they were one part. That leaves a point uncovered only
if it closes up a whole hole, and no trim reaches far enough to do so.

An arc is made of tangents: the moved edges, and between them the sides of one regular polygon round
the circle. Each of those lines is moved out by a `margin` more than the distance, which covers all
rounding here and in the noder. A line along an axis at a round number needs none, and gets none.
"""

from libc.math cimport fabs, floor, sqrt
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memmove

from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, contents, empty, push, release
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, most
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point, point_in
from segfast._exact.vectors cimport cross, dot, from_to, largest, moved_by, scaled

cdef enum:
    JOIN_WORK = 64  # for `tick`

cdef struct Pen:
    double distance
    double margin          # at the corner that is being drawn
    double quantum         # a power of two, whose multiples are the round numbers there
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


cdef bint may_trim(Edge e, Edge f, double reach, double room) noexcept nogil:
    """Whether the bands of both edges cover the triangle A X B, and X is within `room` of v."""
    cdef double sine = fabs(cross(e.normal, f.normal).z), cosine = dot(e.normal, f.normal)
    cdef double setback = reach * (sine if cosine > 0 else (1 - cosine) / sine)
    return (setback <= e.length and setback <= f.length
            and reach < room * sqrt(0.5 + 0.5 * cosine))


cdef int draw_join(Pen *pen, Point u, Point v, Point w, double room) except -1 nogil:
    """For the corner v between u and w. A ring that doubles back turns left."""
    cdef Edge e = edge_between(u, v), f = edge_between(v, w)
    cdef Line a = tangent(pen, v, e.normal), b = tangent(pen, v, f.normal)
    if side_of(u, v, w) >= 0:
        return draw_mitre(pen, v, a, b) if pen.is_mitred else draw_arc(pen, v, a, b)
    if may_trim(e, f, pen.distance + pen.margin, room) and meet_near_feet(a, b):
        return draw(pen, crossing(v, a, b))
    return draw_chord(pen, v, a, b)


cdef int draw_kite(Pen *pen, Point u, Point v, Point w) except -1 nogil:
    """A closed ring round what the mitre at the left turn v adds to the bands of its edges."""
    cdef Line a = tangent(pen, v, edge_between(u, v).normal)
    cdef Line b = tangent(pen, v, edge_between(v, w).normal)
    draw(pen, v)
    draw(pen, foot(v, a))
    draw_mitre(pen, v, a, b)
    return draw(pen, foot(v, b))


cdef int draw_dot(Pen *pen, Point center) except -1 nogil:
    cdef Line east = tangent(pen, center, Point(1.0, 0.0, 0.0))
    cdef Line west = tangent(pen, center, Point(-1.0, 0.0, 0.0))
    draw_arc(pen, center, east, west)
    return draw_arc(pen, center, west, east)


cdef double half_width(const double *ring, Py_ssize_t size) noexcept nogil:
    """Half the longer side of a ring's box. Every point is this far from one of its vertices."""
    cdef Point p, low = point_in(ring, 2, 0), high = low
    cdef Py_ssize_t i
    for i in range(size):
        p = point_in(ring, 2, i)
        low = Point(min(low.x, p.x), min(low.y, p.y), 0.0)
        high = Point(max(high.x, p.x), max(high.y, p.y), 0.0)
    return most(0.5 * high.x - 0.5 * low.x, 0.5 * high.y - 0.5 * low.y)


def offset_curves(points, starts, holes, normals, bint is_mitred, double distance, margins, quanta,
                  Py_ssize_t limit, bint as_kites, curve_starts):
    """The bytes of the curves' points, or None if there are over `limit`. It fills `curve_starts`.

    The paths are as in offsets.py, and the number of `normals` is a power of two. Each point has
    its own margin and quantum. For `as_kites`, each path is a corner between its two neighbours.
    """
    cdef Pen pen = Pen(distance, 0.0, 0.0, is_mitred,
                       <double *>items_of(normals, sizeof(double)), len(normals), empty())
    cdef int64_t *curve_start = <int64_t *>items_of(curve_starts, sizeof(int64_t))
    cdef const int64_t *start = <int64_t *>items_of(starts, sizeof(int64_t))
    cdef const double *xy = <double *>items_of(points, sizeof(double))
    cdef const char *is_hole = <char *>items_of(holes, 1)
    cdef const double *margin = <double *>items_of(margins, sizeof(double))
    cdef const double *quantum = <double *>items_of(quanta, sizeof(double))
    cdef const double *ring
    cdef Point u, v, w
    cdef Py_ssize_t i, k, size, drawn, rings = len(holes)
    cdef double room
    cdef Watch watch = lone_watch()
    try:
        with nogil:
            for k in range(rings):
                ring, size = xy + 2 * start[k], start[k + 1] - start[k]
                room = half_width(ring, size) if is_hole[k] else INFINITY
                if is_hole[k] and room <= distance + margin[start[k]]:
                    size = 0
                for i in range(size):
                    drawn = pen.curve.count
                    if drawn > limit:
                        break
                    pen.margin, pen.quantum = margin[start[k] + i], quantum[start[k] + i]
                    u, v = point_in(ring, 2, i - 1 if i else size - 1), point_in(ring, 2, i)
                    w = point_in(ring, 2, i + 1 if i + 1 < size else 0)
                    if size == 1:
                        draw_dot(&pen, v)
                    elif not as_kites:
                        draw_join(&pen, u, v, w, room)
                    elif i == 1:
                        draw_kite(&pen, u, v, w)
                    tick(&watch, JOIN_WORK * (pen.curve.count - drawn))
                curve_start[k + 1] = pen.curve.count
        if pen.curve.count > limit:
            return None
        return contents(&pen.curve, 2 * sizeof(double))
    finally:
        release(&pen.curve)


cdef int is_dent(const double *five, double distance, double chord, bint is_mitred) except -1 nogil:
    """Whether `fill_dents` drops the middle one of five vertices."""
    cdef Point t = point_in(five, 2, 0), u = point_in(five, 2, 1), v = point_in(five, 2, 2)
    cdef Point w = point_in(five, 2, 3), x = point_in(five, 2, 4)
    if largest(from_to(u, w)) > chord or side_of(u, v, w) >= 0 or edge_between(u, w).length > chord:
        return False
    if may_trim(edge_between(u, v), edge_between(v, w), distance, INFINITY):
        return False
    # Both neighbours will turn further right. A right turn must not pass 180 degrees, and a left
    # one must stay as it is if it has a mitre.
    return ((side_of(t, u, w) < 0 if side_of(t, u, v) < 0 else not is_mitred)
            and (side_of(u, w, x) < 0 if side_of(v, w, x) < 0 else not is_mitred))


def fill_dents(points, starts, bint is_mitred, double distance, double sag):
    """Fill the narrow dents of some paths as by Graham's scan, in place.

    The joins in such dents cross each other very often, and hardly show. A chord of length c adds
    only points within c² / (8 distance) of what its ends cover: here at most `sag` distances.
    """
    cdef int64_t *start = <int64_t *>items_of(starts, sizeof(int64_t))
    cdef double *kept = <double *>items_of(points, sizeof(double))
    cdef Py_ssize_t i, k, first, stop = 0, count = 0, rings = len(starts) - 1
    cdef double chord = distance * sqrt(8 * sag)
    cdef Watch watch = lone_watch()
    with nogil:
        for k in range(rings):
            first, stop = stop, start[k + 1]
            for i in range(first, stop):
                memmove(kept + 2 * count, kept + 2 * i, 2 * sizeof(double))
                count += 1
                while (count - start[k] >= 5
                       and is_dent(kept + 2 * (count - 5), distance, chord, is_mitred)):
                    memmove(kept + 2 * (count - 3), kept + 2 * (count - 2), 4 * sizeof(double))
                    count -= 1
                tick(&watch, JOIN_WORK)
            start[k + 1] = count
