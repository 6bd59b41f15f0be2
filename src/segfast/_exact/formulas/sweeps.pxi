# A moving circle against a wall. That is the same as the ray of its centre, up to t = 1, against
# the capsule of its radius about the wall, so this builds on rounds.pxi.
#
# These run one at a time, so they may branch. They do not read max_t.


cdef inline Quadric quadric_in_plane(
    Context cx, const CapsuleCast *q, Tube tube, Num r2, Part part
) noexcept nogil:
    """`quadric_of` in 2D, with a branch in place of computing both."""
    if part.side:
        return tube.side
    return ball(cx, 2, q.origin, tube.step, choose(part.at_a, q.a, q.b), r2)


cdef inline Flag circle_time(Context cx, int dim, const CapsuleCast *q, double *t) noexcept nogil:
    """The first t at which the circle touches or overlaps the wall and is nearing it, or NaN.

    The distance is convex in t, so that is where the ray enters the capsule, if it then goes on
    inward. A circle that only grazes the wall, or is leaving it, is not blocked.
    """
    cdef Num r2 = square(num(cx, q.radius))
    cdef Tube tube = tube_of(cx, 2, q, r2)
    t[0] = NAN
    if misses_tube(2, q, tube):
        return True
    cdef Part part = part_entered(2, q, tube)
    cdef Quadric f = quadric_in_plane(cx, q, tube, r2, part)
    cdef Sign nearing = sign(f.B), piercing = sign(f.D)
    cdef Outcome v = reaches(cx, f, 1.0)
    if v.miss or at_most_zero(nearing) or at_most_zero(piercing):
        return is_known(part)
    cdef Rounded time = time_in(f)
    t[0] = time.value
    return is_known(part) & v.hit & nearing.above & piercing.above & time.sure


cdef inline Rounded contact_on_side(Context cx, Tube tube, double start, Num axis) noexcept nogil:
    """One coordinate of the wall's point that the circle touches."""
    if vanishes(axis):
        return Rounded(start, True)
    return on_entry(tube.side, add(mul(num(cx, start), tube.length2), mul(axis, tube.start_along)),
                    mul(axis, tube.step_along), tube.length2)


cdef inline Flag side_hit(Context cx, const CapsuleCast *q, Tube tube, Hit *out) noexcept nogil:
    """The hit of a circle that touches the wall between its ends."""
    cdef Rounded t = time_in(tube.side)
    cdef Rounded u = on_entry(tube.side, tube.start_along, tube.step_along, tube.length2)
    cdef RoundedPoint point = assemble(contact_on_side(cx, tube, q.a.x, tube.axis.x),
                                       contact_on_side(cx, tube, q.a.y, tube.axis.y),
                                       Rounded(0.0, True))
    cdef Sign right = sign(tube.start_across.z)
    cdef Point wall = along(cx, q.a, q.b)
    out.t, out.u, out.point = t.value, u.value, point.point
    out.normal = unit(cx, 2, Point(wall.y * right.value, -wall.x * right.value, 0.0)).point
    return t.sure & u.sure & point.sure & known(right)


cdef inline Flag end_hit(
    Context cx, const CapsuleCast *q, Vec step, Num r2, Flag at_b, Hit *out
) noexcept nogil:
    """The hit of a circle that touches an end. The normal leads from there to the centre."""
    cdef Point end = choose(at_b, q.b, q.a)
    cdef Quadric f = ball(cx, 2, q.origin, step, end, r2)
    cdef Rounded t = time_in(f)
    cdef Vec base = between(cx, 2, end, q.origin)
    cdef RoundedPoint offset = RoundedPoint(along(cx, end, q.origin), True)
    if not at_most_zero(sign(f.C)):  # the offset is in radii, so that it cannot underflow
        offset = assemble(on_entry(f, base.x, step.x, num(cx, q.radius)),
                          on_entry(f, base.y, step.y, num(cx, q.radius)), Rounded(0.0, True))
    out.t, out.u, out.point = t.value, select(at_b, 1.0, 0.0), tidy(end)
    out.normal = unit(cx, 2, offset.point).point
    return t.sure & offset.sure & known(sign(f.C))


cdef inline Flag hit_on_part(Context cx, const CapsuleCast *q, Part part, Hit *out) noexcept nogil:
    """The hit on a wall that is known to block the circle, at a known part of its capsule."""
    cdef Num r2 = square(num(cx, q.radius))
    if part.side:
        return side_hit(cx, q, tube_of(cx, 2, q, r2), out)
    return end_hit(cx, q, ray_step(cx, 2, q.origin, q.direction), r2, part.at_b, out)


cdef inline Flag circle_hit(Context cx, int dim, const CapsuleCast *q, Hit *out) noexcept nogil:
    """The hit on a wall that is known to block the circle."""
    cdef Part part = part_entered(2, q, tube_of(cx, 2, q, square(num(cx, q.radius))))
    return is_known(part) and hit_on_part(cx, q, part, out)
