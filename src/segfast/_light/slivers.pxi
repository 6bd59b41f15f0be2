# Dropping the sliver of light that rounding lets along the edge of a sector.
#
# A sector's edge runs along a wall, a rounding to one side of it. There it can slip under the foot
# of a partition, and would draw a long spike of no width through the next room:
#
#                  lit      |     dark
#          o . . . . . . . .f. . . . . . . . .   the edge, from the origin o
#     ====================================== a   the wall
#
# So the light starts at the last corner f that is within the tolerance of the wall's line. What is
# dropped is either thinner than the tolerance, or seen through a gap that is.

from libc.float cimport DBL_MAX


cdef inline double nudged(double x, double step, bint rises) noexcept nogil:
    return least(x + step, DBL_MAX) if rises else most(x - step, -DBL_MAX)


cdef bint grazes(
    const Mount *mount, const Wall *edge, int inward, const Heading *h
) except -1 nogil:
    """Whether a heading aims at a corner on a sector's edge, to within the tolerance.

    The edge's wall runs towards its spoke, and `inward` is the side of it that is lit.
    """
    if h.rising != TO_POINT:
        return False
    cdef Point origin = mount.origin, tip = tip_of(h), end = end_of(edge)
    if fabs(end.x - origin.x) > fabs(end.y - origin.y):
        if not (tip.x > origin.x if end.x > origin.x else tip.x < origin.x):
            return False  # it is behind the origin, where the other edge may run on the same line
    elif not (tip.y > origin.y if end.y > origin.y else tip.y < origin.y):
        return False
    cdef Point outer = Point(nudged(tip.x, mount.tolerance, (edge.by > edge.ay) == (inward > 0)),
                             nudged(tip.y, mount.tolerance, (edge.bx < edge.ax) == (inward > 0)),
                             0.0)
    return (inward * side_of(start_of(edge), end, outer) <= 0
            and inward * side_of(origin, end, tip) >= 0)


cdef int drop_slivers(Light *v, const Sector *sector, Heading *stop) except -1 nogil:
    """Shorten the outline of an arc at both ends, and move its stop. One piece always stays."""
    cdef Piece *pieces = pieces_of(&v.outline)
    cdef Py_ssize_t i, first = 0, count = v.outline.count
    for i in range(1, count):
        if grazes(&v.mount, &sector.start_wall, 1, &pieces[i].start):
            first = i
        elif grazes(&v.mount, &sector.stop_wall, -1, &pieces[i].start):
            stop[0], count = pieces[i].start, i
            break
        tick(&v.watch, JUDGING)
    v.outline.count = count - first
    memmove(pieces, pieces + first, v.outline.count * sizeof(Piece))
    return 0
