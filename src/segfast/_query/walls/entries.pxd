# Where a ray first meets a wall, its *entry*, decided exactly and with next to no arithmetic.
#
# Nearly every tie on a level has an end of a wall on the ray, or the ray's origin on a wall. So an
# entry is found from the sides that points are on, and is kept as a part of the wall:
#
#                  |              |                           a wall that the ray passes through
#        o - - - - | - - - - - - -+ - - - - +------- - >      stays a wall; any other entry is a
#                  |                                          point of the input
#               crossed        at an end    along it
#
# Points of the ray are in the order of one coordinate, and a point is before or behind a wall by
# its side. Only two walls that cross each other need their values of t compared.

from libc.math cimport copysign, fabs

from segfast._core.machine cimport INFINITY, least, most, rarely
from segfast._exact.predicates.walls cimport (
    against, entry_order, entry_span, rival_order, side_of, turn_between,
)
from segfast._exact.questions cimport EQUAL, FAILED, LESS, MORE, Order, TwoShapes
from segfast._exact.screens.walls cimport Span, time_of_crossing, time_to_cover
from segfast._exact.shapes cimport (
    AIMED, RAY, Point, Shape, Wall, end_of, same, start_of, wall_between,
)

cdef struct Arrow:  # a ray, whose direction is tip - base. That is not zero, and is never rounded.
    Point origin
    Point base
    Point tip
    Shape shape    # AIMED, or RAY if the base is the origin, so that the tip is at t = 1
    Point step     # the direction, rounded; it may be infinite
    bint along_x   # the axis on which that is longer
    double onward  # its sign there

cdef struct Entry:
    Span t     # equal only if that is exact, as it always is for 0
    Wall part  # a wall that is crossed between its ends and after the origin, or else a point


cdef inline Arrow arrow_of(Point origin, Point tip, Shape shape) noexcept nogil:
    """`shape` is AIMED if the tip is a direction, and any other if the ray passes through it."""
    cdef Point base = Point(0.0, 0.0, 0.0) if shape == AIMED else origin
    cdef Point step = Point(tip.x - base.x, tip.y - base.y, 0.0)
    cdef bint along_x = fabs(step.x) >= fabs(step.y)
    return Arrow(origin, base, tip, AIMED if shape == AIMED else RAY, step, along_x,
                 copysign(1.0, step.x if along_x else step.y))


cdef inline double key_of(const Arrow *ray, Point p) noexcept nogil:
    """The coordinate that grows along the ray."""
    return ray.onward * (p.x if ray.along_x else p.y)


cdef inline bint is_point(const Wall *part) noexcept nogil:
    return same(2, start_of(part), end_of(part))


cdef inline TwoShapes as_question(const Arrow *ray, const Wall *w) noexcept nogil:
    return against(ray.origin, ray.tip, ray.shape, w)


cdef inline int find_part(const Arrow *ray, const Wall *w, Wall *part) except -1 nogil:
    """Whether the ray meets the wall, and if so the part of its entry."""
    cdef Point c = start_of(w), d = end_of(w), at = ray.origin
    cdef double start = key_of(ray, ray.origin), key_c = key_of(ray, c), key_d = key_of(ray, d)
    part[0] = w[0]
    if most(key_c, key_d) < start:
        return False
    cdef int side, side_c = turn_between(ray.base, ray.tip, ray.origin, c)
    cdef int side_d = turn_between(ray.base, ray.tip, ray.origin, d)
    if side_c * side_d > 0:
        return False
    if side_c * side_d < 0:
        side = side_of(c, d, ray.origin)
        if side:
            return side == side_d  # or else they cross behind the origin
    elif side_c or side_d:
        at = d if side_c else c
    elif least(key_c, key_d) > start:
        at = c if key_c < key_d else d
    part[0] = wall_between(at, at)
    return key_of(ray, at) >= start


cdef inline int find_entry(const Arrow *ray, const Wall *w, Entry *entry) except -1 nogil:
    """Whether the ray meets the wall, and if so its entry."""
    cdef Point at
    cdef TwoShapes q
    if not find_part(ray, w, &entry.part):
        return False
    at = start_of(&entry.part)
    if not is_point(&entry.part):
        entry.t = time_of_crossing(ray.origin, ray.step, w)
    elif same(2, at, ray.origin):
        entry.t = Span(0.0, 0.0)
    else:
        entry.t = time_to_cover(key_of(ray, at) - key_of(ray, ray.origin), key_of(ray, ray.step))
    if rarely(not entry.t.high - entry.t.low < INFINITY):  # all but parallel, or it overflowed
        q = as_question(ray, w)
        entry_span(&q, &entry.t)
    return True


cdef inline Order order_of_parts(
    const Arrow *ray, const Wall *mine, const Wall *other
) except FAILED nogil:
    """The t of one entry against that of another."""
    cdef double key = key_of(ray, start_of(mine)), other_key = key_of(ray, start_of(other))
    cdef int sense, first, last
    cdef Point c, d
    if is_point(mine) and is_point(other):
        return <Order>((key > other_key) - (key < other_key))
    # A part that keeps to the origin's side of a crossed wall is met before it, and one that keeps
    # to the far side after it. Of two walls that do not cross, one keeps to a side of the other.
    for sense in range(1, -2, -2):
        if not is_point(other):
            c, d = start_of(other), end_of(other)
            first = side_of(c, d, start_of(mine))
            last = first if is_point(mine) else side_of(c, d, end_of(mine))
            if first * last >= 0:
                return <Order>(-sense * (first if first else last) * side_of(c, d, ray.origin))
        mine, other = other, mine
    cdef TwoShapes q = as_question(ray, mine)
    return rival_order(&q, other)


cdef inline Order order_at_tip(const Arrow *ray, const Wall *part) except FAILED nogil:
    """An entry's t against 1, for a ray that passes through its tip."""
    cdef double key = key_of(ray, start_of(part)), tip = key_of(ray, ray.tip)
    if is_point(part):
        return <Order>((key > tip) - (key < tip))
    return <Order>(side_of(start_of(part), end_of(part), ray.tip)
                   * side_of(start_of(part), end_of(part), ray.origin))


cdef inline int blocks(const Arrow *ray, const Wall *w) except -1 nogil:
    """Whether a wall has a point strictly between the origin and the tip."""
    cdef Wall part
    if not find_part(ray, w, &part):
        return False
    if not (is_point(&part) and same(2, start_of(&part), ray.origin)):
        return order_at_tip(ray, &part) == LESS
    # The origin is on it, so it blocks only if it leads on along the ray.
    cdef Point far = start_of(w) if key_of(ray, start_of(w)) > key_of(ray, end_of(w)) else end_of(w)
    return (key_of(ray, far) > key_of(ray, ray.origin)
            and turn_between(ray.base, ray.tip, ray.origin, far) == 0)


cdef inline Order order_at(const Arrow *ray, const Entry *entry, double limit) except FAILED nogil:
    """An entry's t against a limit, which may be infinite."""
    if entry.t.high < limit or limit == INFINITY:
        return LESS
    if entry.t.low == entry.t.high == limit:
        return EQUAL
    if entry.t.low > limit or limit == 0:
        return MORE
    if limit == 1 and ray.shape == RAY:
        return order_at_tip(ray, &entry.part)
    cdef TwoShapes q = as_question(ray, &entry.part)
    return entry_order(&q, limit)
