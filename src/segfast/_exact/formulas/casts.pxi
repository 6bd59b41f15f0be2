# A ray against a box or a plane, and what every cast shares.
#
# A box is cast at by the slab method. A slab is the space between two opposite faces, and the ray
# is in the box from its last entry into a slab until its first exit from one. Rounding is
# monotonic, so the largest of several rounded parameters is the rounded largest.

cdef struct PlaneCast:
    Point origin
    Point direction
    Point point
    Point normal
    double max_t

cdef struct PlaneHit:
    double t
    Point point

cdef struct Slab:  # the ray is between two faces from t = near / speed to t = far / speed
    Num near
    Num far
    Num speed     # never negative
    Flag outside  # the origin has not reached the near face
    Flag lost     # the ray is never in the slab

cdef struct Outcome:  # neither is set if the arithmetic is not sure
    Flag hit   # surely
    Flag miss  # surely

cdef struct Slabs:
    Slab x
    Slab y
    Slab z
    Outcome unlimited  # of a ray without a max_t


cdef inline Outcome require(Outcome v, Flag waived, Sign margin) noexcept nogil:
    """Add a condition for a hit: that a margin is not negative. It is ignored if `waived`."""
    return Outcome(v.hit & (waived | at_least_zero(margin)), v.miss | ((not waived) & margin.below))


cdef inline Num finite_limit(Context cx, double max_t) noexcept nogil:
    """max_t as a Num, which cannot be infinite. The caller waives the test where it is."""
    return num(cx, select(max_t < INFINITY, max_t, 0.0))


cdef inline Slab slab(Context cx, double start, double step, double lo, double hi) noexcept nogil:
    # Mirror the axis so that the ray moves up it.
    cdef double base = start if cx.through else 0.0  # where `step` is measured from
    cdef Flag back = step < base
    cdef Num speed = num(cx, fabs(step))
    if cx.through:
        speed = diff(cx, most(step, start), least(step, start))
    cdef double near = select(back, -hi, lo), far = select(back, -lo, hi)
    start = select(back, -start, start)
    return Slab(diff(cx, near, start), diff(cx, far, start), speed, start < near,
                (start > far) | ((step == base) & (start < near)))


cdef inline Outcome enters_in_time(Outcome v, Slab s, Slab other) noexcept nogil:
    """The ray must enter one slab before it leaves the other."""
    cdef Sign margin = sign(sub(mul(other.far, s.speed), mul(s.near, other.speed)))
    return Outcome(v.hit & ((not s.outside) | at_least_zero(margin)), v.miss | margin.below)


cdef inline Outcome enters_in_reach(Context cx, const BoxCast *q, Outcome v, Slab s) noexcept nogil:
    """The ray must enter a slab by its max_t."""
    return require(v, (not s.outside) | (q.max_t == INFINITY),
                   sign(sub(mul(finite_limit(cx, q.max_t), s.speed), s.near)))


cdef inline Flag narrow(Slab s, double *enter, double *leave) noexcept nogil:
    """Cut the interval down to one slab."""
    cdef Rounded near = unless(not s.outside, 0.0, quotient(s.near, s.speed))
    cdef Rounded far = unless(vanishes(s.speed), INFINITY,
                              unless(vanishes(s.far), 0.0, quotient(s.far, s.speed)))
    enter[0], leave[0] = most(enter[0], near.value), least(leave[0], far.value)
    return near.sure & far.sure


cdef inline Slabs slabs_of(Context cx, int dim, const BoxCast *q) noexcept nogil:
    cdef Slab x = slab(cx, q.origin.x, q.direction.x, q.lo.x, q.hi.x)
    cdef Slab y = slab(cx, q.origin.y, q.direction.y, q.lo.y, q.hi.y)
    cdef Slab z = slab(cx, q.origin.z, q.direction.z, q.lo.z, q.hi.z) if dim == 3 else y
    cdef Flag lost = x.lost | y.lost | z.lost
    cdef Outcome v = enters_in_time(enters_in_time(Outcome(not lost, lost), x, y), y, x)
    if dim == 3:
        v = enters_in_time(enters_in_time(v, x, z), z, x)
        v = enters_in_time(enters_in_time(v, y, z), z, y)
    return Slabs(x, y, z, v)


cdef inline Flag raycast_box(Context cx, int dim, const BoxCast *q, Interval *out) noexcept nogil:
    cdef Slabs slabs = slabs_of(cx, dim, q)
    cdef Slab x = slabs.x, y = slabs.y, z = slabs.z
    cdef Outcome v = slabs.unlimited
    out[0] = Interval(NAN, NAN)
    if not builds(cx, not v.miss):
        return v.miss
    if (q.max_t < INFINITY) | (not cx.lazy):
        v = enters_in_reach(cx, q, enters_in_reach(cx, q, v, x), y)
        if dim == 3:
            v = enters_in_reach(cx, q, v, z)

    cdef double enter = 0.0, leave = q.max_t + 0.0
    cdef Flag sure = narrow(x, &enter, &leave)
    sure = sure & narrow(y, &enter, &leave)
    if dim == 3:
        sure = sure & narrow(z, &enter, &leave)
    out.enter, out.leave = select(v.hit, enter, NAN), select(v.hit, leave, NAN)
    return v.miss | (v.hit & sure)


cdef inline Flag raycast_plane(
    Context cx, int dim, const PlaneCast *q, PlaneHit *out
) noexcept nogil:
    cdef Vec step = ray_step(cx, 3, q.origin, q.direction), normal = vector(cx, 3, q.normal)
    cdef Num height = dot(3, between(cx, 3, q.origin, q.point), normal)
    cdef Num speed = dot(3, step, normal)
    # t = height / speed. The ray nears the plane if the two have the same sign.
    cdef Sign off = sign(height)
    cdef Sign closing = choose_sign(off.above, sign(speed), opposite(sign(speed)))
    cdef Sign excess = sign(sub(mul(finite_limit(cx, q.max_t), speed), height))
    cdef Outcome v = require(Outcome(closing.above, at_most_zero(closing)), q.max_t == INFINITY,
                             choose_sign(off.above, excess, opposite(excess)))
    cdef Flag hit = off.zero | (known(off) & v.hit)
    cdef Flag miss = (off.above | off.below) & v.miss
    out[0] = PlaneHit(NAN, nowhere())
    if not builds(cx, hit):
        return miss

    # A plane square to an axis, such as the floor, gives that coordinate with no rounding.
    cdef Flag no_x = q.normal.x == 0, no_y = q.normal.y == 0, no_z = q.normal.z == 0
    cdef Rounded t = unless(off.zero, 0.0, quotient(height, speed))
    cdef RoundedPoint p = point_unless(off.zero, q.origin, assemble(
        unless(no_y & no_z, q.point.x, advance(cx, q.origin.x, step.x, height, speed)),
        unless(no_x & no_z, q.point.y, advance(cx, q.origin.y, step.y, height, speed)),
        unless(no_x & no_y, q.point.z, advance(cx, q.origin.z, step.z, height, speed))))
    out.t, out.point = select(hit, t.value, NAN), choose(hit, p.point, nowhere())
    return miss | (hit & t.sure & p.sure)
