# A ray against a sphere or a capsule.
#
# A capsule is part of a cylinder and two spheres. It is convex, so signs can say which one of the
# three the ray enters by, and which it leaves by. Each is then one quadratic in t.
#
#            .--+-------------+--.
#     at_a  (   a    side     b   )  at_b        the three Parts
#            '--+-------------+--'

cdef struct SphereCast:
    Point origin
    Point direction
    Point center
    double radius
    double max_t

cdef struct Quadric:  # the ray is inside where A t**2 - 2 B t + C <= 0
    Num A
    Num B
    Num C
    Num D  # B**2 - A C, in a form that does not cancel for a small, far shape

cdef struct Tube:  # a ray against the endless cylinder about a capsule's axis e = b - a
    Quadric side
    Vec step
    Vec axis
    Vec start_across  # (origin - a) x e
    Vec step_across   # step x e
    Num length2       # e . e
    Num start_along   # (origin - a) . e, which is from 0 to length2 beside the axis
    Num step_along


cdef inline Quadric ball(
    Context cx, int dim, Point origin, Vec step, Point center, Num r2
) noexcept nogil:
    """The quadric of a ray against a sphere whose squared radius is r2."""
    cdef Vec m = between(cx, dim, origin, center)
    cdef Num A = length2(dim, step)
    return Quadric(A, dot(dim, m, step), sub(length2(dim, m), r2),
                   sub(mul(r2, A), area2(dim, wedge(dim, m, step))))


cdef inline Outcome reaches(Context cx, Quadric f, double max_t) noexcept nogil:
    """Whether the ray is inside the quadric at some t from 0 to max_t."""
    # From outside, it needs real roots, and their middle t = B / A must be ahead. Then max_t must
    # be past that middle, or else at a point inside the shape.
    cdef Sign outside = sign(f.C), late, limit_outside
    cdef Outcome v = require(require(Outcome(True, False), False, sign(f.D)), False, sign(f.B))
    cdef Num limit = finite_limit(cx, max_t), beyond_middle
    if (max_t < INFINITY) | (not cx.lazy):
        beyond_middle = sub(mul(limit, f.A), f.B)
        late = sign(beyond_middle)
        limit_outside = sign(add(mul(limit, sub(beyond_middle, f.B)), f.C))
        v = require(v, (max_t == INFINITY) | at_least_zero(late) | at_most_zero(limit_outside),
                    choose_sign(limit_outside.above, late, opposite(limit_outside)))
    return Outcome(at_most_zero(outside) | (outside.above & v.hit), outside.above & v.miss)


cdef inline Rounded time_in(Quadric f) noexcept nogil:
    """The t at which a ray that hits enters: the lower root, or 0 if it starts inside."""
    return unless(at_most_zero(sign(f.C)), 0.0, surd(f.B, -1, f.D, f.A))


cdef inline Flag put_interval(
    Outcome v, Quadric entered, Quadric left, double max_t, Interval *out
) noexcept nogil:
    """Give the interval from entering one quadric to leaving another, cut off at max_t."""
    cdef Rounded enter = time_in(entered)
    cdef Rounded leave = unless(sign(left.C).zero & at_most_zero(sign(left.B)), 0.0,
                                surd(left.B, 1, left.D, left.A))
    out.enter = select(v.hit, enter.value, NAN)
    out.leave = select(v.hit, least(leave.value, max_t + 0.0), NAN)
    return v.miss | (v.hit & enter.sure & leave.sure)


cdef inline Flag raycast_sphere(
    Context cx, int dim, const SphereCast *q, Interval *out
) noexcept nogil:
    cdef Quadric f = ball(cx, dim, q.origin, ray_step(cx, dim, q.origin, q.direction), q.center,
                          square(num(cx, q.radius)))
    cdef Outcome v = reaches(cx, f, q.max_t)
    out[0] = Interval(NAN, NAN)
    return put_interval(v, f, f, q.max_t, out) if builds(cx, v.hit) else v.miss


cdef inline Tube tube_of(Context cx, int dim, const CapsuleCast *q, Num r2) noexcept nogil:
    cdef Vec step = ray_step(cx, dim, q.origin, q.direction), e = between(cx, dim, q.a, q.b)
    cdef Vec s = between(cx, dim, q.a, q.origin), se = wedge(dim, s, e), de = wedge(dim, step, e)
    cdef Num A = area2(dim, de), length = length2(dim, e), clearance = mul(r2, A)
    if dim == 3:  # less the squared distance between the two lines, which is also times A
        clearance = sub(clearance, square(dot(3, s, de)))
    cdef Quadric side = Quadric(A, neg(dot_wedges(dim, se, de)),
                                sub(area2(dim, se), mul(r2, length)), mul(length, clearance))
    return Tube(side, step, e, se, de, length, dot(dim, s, e), dot(dim, step, e))


cdef inline Flag misses_tube(int dim, const CapsuleCast *q, Tube tube) noexcept nogil:
    """Whether the ray surely never enters the endless cylinder, and so misses the capsule."""
    return ((not same(dim, q.a, q.b)) & sign(tube.side.C).above
            & (sign(tube.side.D).below | at_most_zero(sign(tube.side.B))))


cdef inline Sign root_sign(Num base, Num factor, Num radicand) noexcept nogil:
    """The sign of base + factor * sqrt(radicand): that of the larger term."""
    cdef Sign first = sign(base), second = sign(factor)
    cdef Flag agree = (first.above & second.above) | (first.below & second.below)
    if always_sure() and agree:
        return first
    cdef Sign larger = sign(sub(square(base), mul(square(factor), radicand)))
    return choose_sign(larger.above | agree, first, choose_sign(larger.below, second, larger))


cdef inline Part part_between(Sign past_a, Sign past_b) noexcept nogil:
    """The part that a point is beside, from how far along the axis it is past a and past b."""
    return Part(past_a.below, past_b.above, at_least_zero(past_a) & at_most_zero(past_b))


cdef inline Part part_at_root(Tube tube, int side) noexcept nogil:
    """Where along the axis the ray enters the cylinder, or for a side of 1 leaves it."""
    cdef Num base = add(mul(tube.start_along, tube.side.A), mul(tube.step_along, tube.side.B))
    cdef Num factor = tube.step_along if side > 0 else neg(tube.step_along)
    return part_between(root_sign(base, factor, tube.side.D),
                        root_sign(sub(base, mul(tube.length2, tube.side.A)), factor, tube.side.D))


cdef inline Part choose_part(Flag first, Part one, Flag second, Part other) noexcept nogil:
    """One part or the other by their conditions, or no part if neither is sure."""
    return Part((first & one.at_a) | (second & other.at_a),
                (first & one.at_b) | (second & other.at_b),
                (first & one.side) | (second & other.side))


cdef inline Part part_entered(int dim, const CapsuleCast *q, Tube tube) noexcept nogil:
    """The only part by which the ray can enter the capsule.

    It is the one beside which the ray enters the cylinder, or starts in it. In the cylinder beyond
    an end, a ray can reach the rest only through that end's ball.
    """
    cdef Sign outside = sign(tube.side.C)
    cdef Flag approaches = (outside.above & at_least_zero(sign(tube.side.D))
                            & sign(tube.side.B).above)
    cdef Part start = part_between(sign(tube.start_along),
                                   sign(sub(tube.start_along, tube.length2)))
    cdef Flag is_ball = same(dim, q.a, q.b)
    cdef Part entered = start if always_sure() and not approaches else part_at_root(tube, -1)
    return choose_part(is_ball, Part(True, False, False), not is_ball,
                       choose_part(approaches, entered, at_most_zero(outside), start))


cdef inline Part part_left(int dim, const CapsuleCast *q, Tube tube) noexcept nogil:
    """The part by which a ray that hits leaves. If parallel to the axis, it is the end ahead."""
    cdef Sign across = sign(tube.side.A), along = sign(tube.step_along)
    cdef Flag is_ball = same(dim, q.a, q.b)
    return choose_part(is_ball, Part(True, False, False), not is_ball, choose_part(
        across.above, part_at_root(tube, 1), across.zero, Part(along.below, along.above, False)))


cdef inline Flag is_known(Part part) noexcept nogil:
    return part.at_a | part.at_b | part.side


cdef inline Quadric quadric_of(
    Context cx, int dim, const CapsuleCast *q, Tube tube, Num r2, Part part
) noexcept nogil:
    """The quadric of one part: the cylinder, or the ball at an end."""
    cdef Quadric end = ball(cx, dim, q.origin, tube.step, choose(part.at_a, q.a, q.b), r2)
    return Quadric(pick(part.side, tube.side.A, end.A), pick(part.side, tube.side.B, end.B),
                   pick(part.side, tube.side.C, end.C), pick(part.side, tube.side.D, end.D))


cdef inline Flag raycast_capsule(
    Context cx, int dim, const CapsuleCast *q, Interval *out
) noexcept nogil:
    cdef Num r2 = square(num(cx, q.radius))
    cdef Tube tube = tube_of(cx, dim, q, r2)
    cdef Flag lost = misses_tube(dim, q, tube)
    out[0] = Interval(NAN, NAN)
    if not builds(cx, not lost):
        return lost
    cdef Part way_in = part_entered(dim, q, tube)
    cdef Quadric entered = quadric_of(cx, dim, q, tube, r2, way_in)
    cdef Outcome v = reaches(cx, entered, q.max_t)
    v = Outcome(is_known(way_in) & v.hit, lost | (is_known(way_in) & v.miss))
    if not builds(cx, v.hit):
        return v.miss
    cdef Part way_out = part_left(dim, q, tube)
    return (put_interval(v, entered, quadric_of(cx, dim, q, tube, r2, way_out), q.max_t, out)
            & (v.miss | is_known(way_out)))
