# Whether a wall blocks a circle that starts touching or overlapping it.
#
# It does so at t = 0 or never, since their distance is convex in t. So signs decide, with no root.

from segfast._exact.predicates.walls cimport side_of, turn_between
from segfast._exact.questions cimport CapsuleCast
from segfast._exact.screens.circles cimport AT_END, AT_START, ON_SIDE, UNTOUCHED
from segfast._exact.shapes cimport Point, same


cdef inline int sign_of_dot(Point a, Point b, Point c, Point d) except -2 nogil:
    """The exact sign of (b - a) . (d - c), which is a cross product after a quarter turn."""
    return turn_between(a, b, Point(-c.y, c.x, 0.0), Point(-d.y, d.x, 0.0))


cdef inline int part_neared(const CapsuleCast *q, bint through) except -1 nogil:
    """The Touch for the wall's part that is nearest to the centre, or UNTOUCHED if the step does
    not lead towards it. A centre that is level with an end counts as beside the wall."""
    cdef Point base = q.origin if through else Point(0.0, 0.0, 0.0)
    cdef bint at_start = same(2, q.a, q.b) or sign_of_dot(q.a, q.b, q.a, q.origin) < 0
    if at_start or sign_of_dot(q.a, q.b, q.b, q.origin) > 0:
        if sign_of_dot(base, q.direction, q.origin, q.a if at_start else q.b) > 0:
            return AT_START if at_start else AT_END
    elif side_of(q.a, q.b, q.origin) * turn_between(q.a, q.b, base, q.direction) < 0:
        return ON_SIDE
    return UNTOUCHED
