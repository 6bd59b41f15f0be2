# Legs: the tangent between two circles, the screens that dismiss most, and the proof of one.

from libc.math cimport copysign, fabs, sqrt
from libc.stdint cimport uint32_t

from segfast._core.buffer cimport Buffer, push
from segfast._core.interrupts cimport Watch
from segfast._core.machine cimport least, most, rarely
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.shapes cimport Point
from segfast._exact.vectors cimport scaled
from segfast._paths.angles cimport across, along, length_of
from segfast._paths.mesh cimport NO_VERTEX, place_of
from segfast._paths.plan cimport Corner, Cut, Plan, contact, has_flat
from segfast._paths.views cimport Blinkers, Seen, View, view_from
from segfast._query.walls.sight cimport layers_near

cdef enum:
    BOTH_SENSES = 3  # as `senses_for` gives them

cdef struct Leg:
    Point leaves   # the normal on the first circle
    Point arrives  # and on the second
    double length


cdef inline bint fits_between_flats(
    const Plan *plan, const Corner *a, const Corner *b, double first, double second
) noexcept nogil:
    """Given their coordinates on an axis: whether a line across it passes between two corners."""
    cdef double sign = second - first
    if ((a.radius and not has_flat(plan, a, first, sign))
            or (b.radius and not has_flat(plan, b, second, -sign))):
        return False
    first += copysign(plan.radius, sign) if a.radius else 0.0
    second -= copysign(plan.radius, sign) if b.radius else 0.0
    return first <= second if sign > 0 else first >= second


cdef inline bint faces(const Plan *plan, const Corner *c, Point normal) noexcept nogil:
    """False if the normal is surely not on the corner's open side."""
    return (along(normal, c.walls[0]) <= plan.slack) & (along(normal, c.walls[1]) <= plan.slack)


cdef inline int senses_for(
    const Plan *plan, const Corner *c, Point way, double offset
) noexcept nogil:
    """A screen for `faces`, for a leg that runs `way` between centres, with at most this offset.

    Bit 0 is set if it may pass the corner in sense -1, and bit 1 for sense 1. Let a wall be x to
    the wrong side for each `way` of its length. `faces` needs x cos(a) <= offset + slack |way|,
    where sin(a) <= offset / x. That fails once x is 1.5 times the right-hand side.
    """
    cdef double first = across(way, c.walls[0]), second = across(way, c.walls[1])
    cdef double limit = 1.5 * (offset + plan.slack * (fabs(way.x) + fabs(way.y)))
    return (most(first, second) <= limit) | (least(first, second) >= -limit) << 1


cdef inline Blinkers blinkers_of(const Plan *plan, const Corner *c, Point normal) noexcept nogil:
    """They hide what `senses_for` would dismiss, and what is a body's width beyond the normal."""
    cdef Blinkers blinkers
    blinkers.normal, blinkers.walls[0], blinkers.walls[1] = normal, c.walls[0], c.walls[1]
    blinkers.width, blinkers.tilt = 3 * c.radius, 2 * plan.slack
    return blinkers


cdef inline View view_for(
    const Plan *plan, Point eye, uint32_t mask, const Blinkers *blinkers
) noexcept nogil:
    return view_from(plan.mesh, eye, mask, plan.radius, plan.margin, blinkers)


cdef inline int add_ends_of_runs(const Corner *c, Buffer *seen) except -1 nogil:
    """A corner sees only the first vertex along a wall, but has a leg to the end of its run."""
    cdef int k
    for k in range(2):
        if c.runs[k] != NO_VERTEX:
            (<Seen *>push(seen, sizeof(Seen)))[0] = Seen(c.runs[k], 0)
    return 0


cdef inline bint has_sense(int senses, int sense) noexcept nogil:
    return senses >> (sense > 0) & 1


cdef inline bint find_leg(
    const Plan *plan, const Corner *a, int a_sense, const Corner *b, int b_sense, Leg *leg
) noexcept nogil:
    """The tangent that leaves one circle and reaches another in the given senses, if there is one.

    Its left normal n has n . (b - a) = offset. A path's end may be inside a circle's margin. It
    then counts as on the circle, and the leg has no length.
    """
    cdef Point d = Point(b.center.x - a.center.x, b.center.y - a.center.y, 0.0), n
    cdef double offset = b_sense * b.radius - a_sense * a.radius, apart = length_of(d)
    cdef double spare_x = fabs(offset) - fabs(d.x), spare_y = fabs(offset) - fabs(d.y), sine, cosine
    cdef bint is_tight = a_sense != b_sense and plan.radius > 0
    n = Point(copysign(1.0, d.x) * copysign(1.0, offset), 0.0, 0.0)
    if rarely(is_tight and 0 <= spare_x <= 4 * plan.margin and d.y * n.x <= 0
              and fits_between_flats(plan, a, b, a.center.x, b.center.x)):
        leg.length = fabs(d.y)
    else:
        n = Point(0.0, copysign(1.0, d.y) * copysign(1.0, offset), 0.0)
        if rarely(is_tight and 0 <= spare_y <= 4 * plan.margin and d.x * n.y >= 0
                  and fits_between_flats(plan, a, b, a.center.y, b.center.y)):
            leg.length = fabs(d.x)
        else:
            if apart <= fabs(offset):
                if apart == 0 or (a.radius and b.radius):
                    leg[0] = Leg(n, n, 0.0)
                    return False
                offset = copysign(apart, offset)
            d, sine = Point(d.x / apart, d.y / apart, 0.0), offset / apart
            cosine = sqrt((1 - sine) * (1 + sine)) if offset else 1.0
            n = Point(sine * d.x - cosine * d.y, sine * d.y + cosine * d.x, 0.0)
            leg.length = cosine * apart
    leg.leaves, leg.arrives = scaled(-a_sense, n), scaled(-b_sense, n)
    return True


cdef inline bint find_open_leg(
    const Plan *plan, const Corner *a, int a_sense, const Corner *b, int b_sense, Leg *leg
) noexcept nogil:
    return (find_leg(plan, a, a_sense, b, b_sense, leg)
            and faces(plan, a, leg.leaves) & faces(plan, b, leg.arrives))


cdef inline uint32_t walls_outside(
    const Plan *plan, const Corner *c, int side, const Corner *other, bint changes_side
) except? 0xFFFFFFFF nogil:
    """For a point's leg from a corner to another: the layers of the corner's walls that are not on
    the given side of it. A wall along the leg counts if the leg would have to cross it."""
    cdef uint32_t layers = 0
    cdef Cut cut
    if c.vertex == NO_VERTEX:
        return 0
    for cut in plan.cuts[c.cuts:c[1].cuts]:
        if (changes_side if cut.vertex == other.vertex
                else side_of(c.center, other.center, place_of(plan.mesh, cut.vertex)) == -side):
            layers |= cut.layers
    return layers


cdef inline uint32_t blockers_of(
    const Plan *plan, const Corner *a, int a_sense, const Corner *b, int b_sense, const Leg *leg,
    uint32_t mask, uint32_t enough, Watch *watch,
) except? 0xFFFFFFFF nogil:
    """The layers, within the mask, that block a leg. It may stop at any that are `enough`. Exact.

    For a point, only the walls at the two ends are tried. The mesh tells of those between.
    """
    if plan.radius == 0:
        return mask & (walls_outside(plan, a, a_sense, b, a_sense != b_sense)
                       | walls_outside(plan, b, -b_sense, a, a_sense != b_sense))
    cdef Point start = contact(plan, a, leg.leaves), end = contact(plan, b, leg.arrives)
    if leg.length == 0 and not (a.radius and b.radius):  # it is the path's end alone
        return 0
    return layers_near(plan.walls, start, end, plan.radius, mask, enough, watch)
