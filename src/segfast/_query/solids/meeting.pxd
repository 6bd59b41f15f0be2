# Whether a triangle, capsule or box meets a segment, or a box. All are closed, and both are exact.
#
# A meeting with a box is reduced to meetings with segments, so it needs no formula of its own.

from segfast._core.interrupts cimport Watch, tick
from segfast._core.machine cimport least, most
from segfast._exact.predicates.feet cimport triangle_is_within
from segfast._exact.predicates.solids cimport PREDICATE_WORK, solid_order, solid_span
from segfast._exact.questions cimport EQUAL, LESS, MORE, Order
from segfast._exact.screens.slabs cimport entering_of
from segfast._exact.screens.triangles cimport box_of, minus, piercing_of
from segfast._exact.screens.walls cimport Crossing, Span
from segfast._exact.shapes cimport BOX, CAPSULE, TRIANGLE, Cuboid, Item, Point, Ray, Solid, Triangle, same


cdef inline bint overlaps(Cuboid box, Point lo, Point hi) noexcept nogil:
    return (box.lo.x <= hi.x and box.lo.y <= hi.y and box.lo.z <= hi.z
            and lo.x <= box.hi.x and lo.y <= box.hi.y and lo.z <= box.hi.z)


cdef inline int meets_segment(
    Solid solid, const Item *item, Point a, Point b, double growth, Span *t
) except -1 nogil:
    """The segment may be a point, and `growth` adds to a capsule's radius. `t` is as in solid_span."""
    cdef Ray ray = Ray(a, b, True, 1.0, growth, False)
    if same(3, a, b):
        t[0] = Span(0.0, 0.0)
        if solid == BOX:
            return overlaps(item.box, a, a)
        if solid == TRIANGLE:
            return triangle_is_within(a, &item.triangle, 0.0)
        ray = Ray(a, Point(1.0, 0.0, 0.0), False, 0.0, growth, False)  # it ends where it starts
    solid_span(&ray, solid, item, t)
    return t.high <= 1 or (t.low <= 1 and solid_order(&ray, solid, item, 1.0) != MORE)


cdef inline int is_on_segment(Solid solid, const Item *item, Point a, Point b) except -1 nogil:
    """The same without t, and so behind a screen."""
    cdef Ray ray = Ray(a, b, True, 1.0, 0.0, False)
    cdef Point step = minus(b, a)
    cdef Span unused
    if solid == CAPSULE or same(3, a, b):
        return meets_segment(solid, item, a, b, 0.0, &unused)
    cdef Crossing c = (entering_of(a, step, item.box.lo, item.box.hi) if solid == BOX
                       else piercing_of(a, step, item.triangle, False))
    if c.aside or (c.crosses and (c.t.high < 0 or c.t.low > 1)):
        return False
    if c.crosses and c.t.low > 0 and c.t.high < 1:
        return True
    cdef Order order = solid_order(&ray, solid, item, 1.0)
    return order == LESS or order == EQUAL


cdef inline Point corner_of(Cuboid box, int corner) noexcept nogil:
    """Bit k of its number says whether it is high on axis k."""
    return Point(box.hi.x if corner & 1 else box.lo.x, box.hi.y if corner & 2 else box.lo.y,
                 box.hi.z if corner & 4 else box.lo.z)


cdef inline Point nearest_in(Cuboid box, Point p) noexcept nogil:
    return Point(least(most(p.x, box.lo.x), box.hi.x), least(most(p.y, box.lo.y), box.hi.y),
                 least(most(p.z, box.lo.z), box.hi.z))


cdef inline bint bounds_overlap(Cuboid box, Triangle t) noexcept nogil:
    cdef Cuboid bounds = box_of(t)
    return overlaps(box, bounds.lo, bounds.hi)


cdef inline int side_meets_box(Point a, Point b, Cuboid box) except -1 nogil:
    cdef Item item
    item.box = box
    return bounds_overlap(box, Triangle(a, b, b)) and is_on_segment(BOX, &item, a, b)


cdef inline int triangle_meets_box(const Item *item, Cuboid box) except -1 nogil:
    """If no side meets the box, then the triangle holds all of its plane's cut of the box, or none.

    A plane that cuts a box also cuts one of its four diagonals.
    """
    cdef const Point *corners = &item.triangle.a
    cdef int k
    for k in range(3):
        if side_meets_box(corners[k], corners[(k + 1) % 3], box):
            return True
    for k in range(4):
        if is_on_segment(TRIANGLE, item, corner_of(box, k), corner_of(box, 7 - k)):
            return True
    return False


cdef inline int capsule_meets_box(const Item *item, Cuboid box) except -1 nogil:
    """A segment that misses a box is nearest to it at one of its own ends, or at an edge of it."""
    cdef const Point *ends = &item.capsule.a
    cdef Point p
    cdef int k, corner, axis
    if side_meets_box(ends[0], ends[1], box):
        return True
    if item.capsule.radius == 0:
        return False
    for k in range(2):
        p = nearest_in(box, ends[k])
        if is_on_segment(CAPSULE, item, p, p):
            return True
    if same(3, ends[0], ends[1]):
        return False
    for corner in range(8):
        for axis in range(3):
            if not corner >> axis & 1 and is_on_segment(CAPSULE, item, corner_of(box, corner),
                                                        corner_of(box, corner | 1 << axis)):
                return True
    return False


cdef inline int meets_box(Solid solid, const Item *item, Cuboid box, Watch *watch) except -1 nogil:
    cdef const Point *points = &item.triangle.a
    cdef int k
    if solid == BOX:
        return overlaps(item.box, box.lo, box.hi)
    for k in range(3 if solid == TRIANGLE else 2):
        if overlaps(box, points[k], points[k]):
            return True
    if solid == TRIANGLE and not bounds_overlap(box, item.triangle):
        return False
    tick(watch, 4 * PREDICATE_WORK)
    return triangle_meets_box(item, box) if solid == TRIANGLE else capsule_meets_box(item, box)
