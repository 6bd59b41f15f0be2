"""The points of a path: propose, then prove.

An arc becomes a polygon outside its circle, whose sides touch at the compass points. At 22.5
degrees apart, that is 1.0131 times as long as the arc. A side that a wall blocks is halved.

The polygon's vertices, its *apexes*, are in the path. The places where it touches the circle lie on
the straight lines between them, and are kept *in reserve*. They are put in only where rounding, or
the end of a flat, leaves the straight line blocked.
"""

from libc.math cimport ceil, floor
from libc.stdint cimport uint32_t

from segfast._core.buffer cimport Buffer, push
from segfast._core.interrupts cimport Watch
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point, precedes, same, tidy
from segfast._exact.vectors cimport moved_by
from segfast._paths.angles cimport (
    SIXTEENTH, across, along, angle_of, compass_point, direction_to, turn_from,
)
from segfast._paths.legs cimport Leg, find_leg, walls_outside
from segfast._paths.plan cimport Corner, Plan, contact, end_at, snap_to_flat
from segfast._paths.tree cimport Arrival, Ends, Route, Tree, arrival_in, corner_of, past_frame
from segfast._query.walls.sight cimport has_open_line, has_passage

cdef extern from *:
    # A compass point within this angle of an arc's end is passed over, so that no side is tiny. A
    # side may then span 23 degrees, and be 1.0136 times its arc.
    const double LEAST_SIDE "0.004"
    const double NO_TURN "1e-9"  # an arc that is no more than rounding

cdef enum:
    HALVINGS = 24  # a side that is halved so often is nearer to its circle than the margin

cdef struct Tracing:
    const Plan *plan
    uint32_t mask
    Watch *watch
    bint first_only
    Buffer *points
    Py_ssize_t firm  # how many of them are in the path; the rest are in reserve


cdef inline Point *point_at(const Tracing *t, Py_ssize_t index) noexcept nogil:
    return <Point *>t.points.data + index


cdef inline bint is_done(const Tracing *t) noexcept nogil:
    return t.first_only and t.firm > 1


cdef inline int is_clear(const Tracing *t, Point a, Point b) except -1 nogil:
    return has_passage(t.plan.walls, a, b, t.plan.radius, t.mask, t.watch)


cdef int append(Tracing *t, Point p) except -1 nogil:
    """Add a point in reserve. It replaces one that lies exactly on the way to it."""
    cdef Py_ssize_t count = t.points.count
    cdef Point last = point_at(t, count - 1)[0], before
    if same(2, last, p):
        return 0
    if count > t.firm:
        before = point_at(t, count - 2)[0]
        if precedes(2, before, last) == precedes(2, last, p) and not side_of(before, last, p):
            t.points.count -= 1
    (<Point *>push(t.points, sizeof(Point)))[0] = tidy(p)
    return 0


cdef int reach(Tracing *t, Point p) except -1 nogil:
    """Lead the path to a point, by the farthest reserve that is clear each time. True if it can."""
    cdef Py_ssize_t last, index, taken = t.firm - 1
    if not same(2, point_at(t, t.points.count - 1)[0], p):
        (<Point *>push(t.points, sizeof(Point)))[0] = tidy(p)
    last = t.points.count - 1
    while taken < last:
        index = last
        while index > taken and not is_clear(t, point_at(t, t.firm - 1)[0], point_at(t, index)[0]):
            index -= 1
        if index == taken:
            break
        if not same(2, point_at(t, t.firm - 1)[0], point_at(t, index)[0]):
            point_at(t, t.firm)[0] = point_at(t, index)[0]
            t.firm += 1
        taken = index
    if taken == last:
        t.points.count = t.firm
        return True
    for index in range(taken + 1, last):  # keep the reserves that are left, for another try
        point_at(t, t.firm + index - taken - 1)[0] = point_at(t, index)[0]
    t.points.count = t.firm + last - taken - 1
    return False


cdef Point apex_of(const Plan *plan, const Corner *c, Point a, Point b) noexcept nogil:
    """Where the tangents with two normals meet. One on a flat is at the body's own radius."""
    cdef double sine = across(a, b), cosine = along(a, b)
    if snap_to_flat(plan, c, &b):
        a, b, sine = b, a, -sine
    elif not snap_to_flat(plan, c, &a):
        return moved_by(c.center, c.radius / (1 + cosine), moved_by(a, 1.0, b))
    cdef double aside = (c.radius - plan.radius + plan.radius * (sine * sine / (1 + cosine))) / sine
    return moved_by(contact(plan, c, a), aside, Point(-a.y, a.x, 0.0))


cdef int add_side(
    Tracing *t, const Corner *c, Point a, Point b, Point end, int halvings
) except -1 nogil:
    """Go round a circle from one normal to the next, whose place is `end`."""
    if same(2, a, b) or is_done(t):
        return True
    cdef Point apex = apex_of(t.plan, c, a, b)
    if is_clear(t, apex, end) and reach(t, apex):
        append(t, end)
        return True
    cdef Point middle = direction_to(Point(0.0, 0.0, 0.0), moved_by(a, 1.0, b))
    snap_to_flat(t.plan, c, &middle)
    return (halvings < HALVINGS
            and add_side(t, c, a, middle, contact(t.plan, c, middle), halvings + 1)
            and add_side(t, c, middle, b, end, halvings + 1))


cdef int go_round(
    Tracing *t, const Corner *c, int sense, Point a, Point b, Point end
) except -1 nogil:
    cdef double angle = angle_of(a), turn = turn_from(angle, angle_of(b), sense, t.plan.slack), gone
    cdef int step = <int>(floor(angle / SIXTEENTH) if sense > 0 else ceil(angle / SIXTEENTH))
    cdef Point normal
    append(t, contact(t.plan, c, a))
    if turn > NO_TURN:
        snap_to_flat(t.plan, c, &a)
        while True:
            step += sense
            gone, normal = sense * (step * SIXTEENTH - angle), compass_point(step)
            if gone >= turn:
                break
            if snap_to_flat(t.plan, c, &normal) or LEAST_SIDE < gone < turn - LEAST_SIDE:
                if not add_side(t, c, a, normal, contact(t.plan, c, normal), 0):
                    return False
                a = normal
        normal = b
        snap_to_flat(t.plan, c, &normal)
        if not add_side(t, c, a, normal, end, 0):
            return False
    append(t, contact(t.plan, c, b))
    return True


cdef int trace_body(Tracing *t, const Tree *tree, const Corner *here, int first) except -1 nogil:
    cdef const Arrival *a = arrival_in(&tree.arrivals, first)
    cdef const Corner *there = corner_of(tree, a)
    cdef Point normal, end
    cdef int sense
    cdef Leg leg
    find_leg(t.plan, here, 0, there, -a.sense, &leg)
    while a.corner >= 0:
        here, sense, normal = there, -a.sense, leg.arrives
        a = arrival_in(&tree.arrivals, a.parent)
        there = corner_of(tree, a)
        find_leg(t.plan, here, sense, there, -a.sense, &leg)
        end = contact(t.plan, here, leg.leaves)
        if a.corner < 0 and leg.length == 0:  # the goal is within this circle's margin
            end = there.center
        if not go_round(t, here, sense, normal, leg.leaves, end):
            return False
        if is_done(t):
            return True
    return reach(t, there.center)


cdef int needs_stand_in(const Tracing *t, Point p, const Corner *c, int sense) except -1 nogil:
    """Whether an end itself cannot take the leg by which its stand-in reaches a corner."""
    cdef Corner end = end_at(p)
    return (walls_outside(t.plan, c, -sense, &end, False) & t.mask != 0
            or not has_open_line(t.plan.walls, p, c.center, t.mask, t.watch))


cdef int trace_point(Tracing *t, const Tree *tree, const Corner *start, int first) except -1 nogil:
    cdef const Arrival *a = arrival_in(&tree.arrivals, past_frame(tree, first))
    cdef Corner goal = end_at(tree.goal.point), last
    cdef const Corner *before = &last
    cdef int sense = 0
    cdef const Corner *after = corner_of(tree, a) if a.corner >= 0 else <const Corner *>&goal
    if needs_stand_in(t, point_at(t, 0)[0], after, -a.sense):
        append(t, start.center)
    last = end_at(point_at(t, t.points.count - 1)[0])
    while a.corner >= 0:
        append(t, corner_of(tree, a).center)
        if t.first_only:
            return True
        before, sense = corner_of(tree, a), a.sense
        a = arrival_in(&tree.arrivals, past_frame(tree, a.parent))
    if needs_stand_in(t, goal.center, before, sense):
        append(t, corner_of(tree, a).center)
    append(t, goal.center)
    return True


cdef int trace(
    const Tree *tree, const Ends *start, Route route, bint first_only, Buffer *points, Watch *watch
) except -1 nogil:
    cdef Tracing t = Tracing(tree.plan, tree.mask, watch, first_only, points, 1)
    cdef const Corner *place = &start.places[route.place]
    cdef Point first = tidy(place.center if tree.plan.radius else start.point)
    (<Point *>push(points, sizeof(Point)))[0] = first
    if not (trace_body(&t, tree, place, route.arrival) if tree.plan.radius
            else trace_point(&t, tree, place, route.arrival)):
        return False
    if points.count == 1:  # it is at its goal
        (<Point *>push(points, sizeof(Point)))[0] = first
    return True
