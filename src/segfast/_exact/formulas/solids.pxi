# The comparisons of a 3D search: which item a ray meets first, and which blocks sight.
# These run one at a time, so they may branch. Where a long formula is needed several times they
# loop over it, since it is inlined and each call would be another copy in the wheel.

cdef struct RayAndItems:
    const Ray *ray
    Solid solid
    const Item *item
    const Item *rival  # for `solid_sooner`
    double limit       # for `solid_enters` and `capsule_enters`

cdef struct PointAndTriangles:
    Point p
    const Triangle *triangle
    const Triangle *rival  # for `triangle_nearer`
    double limit           # for `triangle_within`

cdef struct SegmentAndTriangle:
    Point a
    Point b
    const Triangle *triangle


cdef inline Entry box_entry(Context cx, const BoxCast *q, int *axis) noexcept nogil:
    """Where a ray enters a box.

    `axis` is that of the face entered, the lowest on a tie, or -1 if it starts inside.
    """
    cdef Slabs slabs = slabs_of(cx, 3, q)
    cdef Entry e = Entry(slabs.unlimited.hit, slabs.unlimited.hit | slabs.unlimited.miss,
                         Fraction(num(cx, 0.0), num(cx, 1.0)))
    cdef Slab s
    cdef Sign later
    cdef int k
    axis[0] = -1
    for k in range(3 if e.meets else 0):
        s = slabs.x if k == 0 else slabs.y if k == 1 else slabs.z
        if s.outside:
            later = excess(Fraction(s.near, s.speed), e.t)
            e.sure &= known(later)
            if later.above:
                e.t, axis[0] = Fraction(s.near, s.speed), k
    return e


cdef inline Entry solid_entry(Context cx, const RayAndItems *q, const Item *item) noexcept nogil:
    """Where a ray first meets a triangle or a box, whatever its max_t."""
    cdef const Ray *ray = q.ray
    cdef BoxCast box
    cdef int axis
    if q.solid == BOX:
        box = BoxCast(ray.origin, ray.direction, item.box.lo, item.box.hi, INFINITY)
        return box_entry(cx, &box, &axis)
    cdef TriangleCast cast = TriangleCast(ray.origin, ray.direction, item.triangle.a,
                                          item.triangle.b, item.triangle.c, INFINITY)
    cdef Piercing p = pierce(cx, &cast)
    return Entry(p.outcome.hit & (p.front | (not ray.cull_back)), p.outcome.hit | p.outcome.miss,
                 p.t)


cdef inline Flag solid_time(Context cx, int dim, const RayAndItems *q, double *t) noexcept nogil:
    """The rounded t at which the ray first meets the item, or NaN."""
    return put_time(solid_entry(cx, q, q.item), t)


cdef inline Flag solid_enters(
    Context cx, int dim, const RayAndItems *q, double *order
) noexcept nogil:
    """The sign of that t less the limit, or NaN if they do not meet."""
    return put_order(cx, solid_entry(cx, q, q.item), q.limit, order)


cdef inline Sign plane_side(Context cx, const Triangle *t, Point p) noexcept nogil:
    """Which side of a triangle's plane p is on, and zero if the triangle has no area.

    Above zero is the side from which the corners run counter-clockwise. The commonest zeros, which
    no error bound could show, are found by comparing coordinates.
    """
    cdef Vec normal = wedge(3, between(cx, 3, t.a, t.b), between(cx, 3, t.a, t.c))
    cdef Flag shares_a_plane = ((level(t.a.x, t.b.x, t.c.x) & (p.x == t.a.x))
                                | (level(t.a.y, t.b.y, t.c.y) & (p.y == t.a.y))
                                | (level(t.a.z, t.b.z, t.c.z) & (p.z == t.a.z)))
    return zero_if(has_corner(t[0], p) | shares_a_plane,
                   sign(dot(3, between(cx, 3, t.a, p), normal)))


cdef inline Flag in_plane_of(Context cx, const Triangle *t, const Triangle *other) noexcept nogil:
    """Whether all the other's corners surely lie in the triangle's plane."""
    cdef int corner
    for corner in range(3):
        if not plane_side(cx, t, (&other.a)[corner]).zero:
            return False
    return True


cdef inline Flag side_of_plane(
    Context cx, int dim, const PointAndTriangles *q, double *side
) noexcept nogil:
    return put_sign(plane_side(cx, q.triangle, q.p), side)


cdef inline Flag solid_sooner(
    Context cx, int dim, const RayAndItems *q, double *order
) noexcept nogil:
    """The sign of the item's t less the rival's. The ray must meet both."""
    cdef const Triangle *mine = &q.item.triangle
    cdef const Triangle *other = &q.rival.triangle
    cdef Sign start
    # A ray that starts off a plane meets it only once. So two triangles in that plane tie, as a
    # decal does with its wall, and that is cheaper to show than that two fractions are equal.
    if q.solid == TRIANGLE:
        start = plane_side(cx, mine, q.ray.origin)
        if (start.above or start.below) and in_plane_of(cx, mine, other):
            order[0] = 0.0
            return True
    cdef Entry[2] e
    cdef int k
    for k in range(2):
        e[k] = solid_entry(cx, q, q.rival if k else q.item)
    return e[0].sure & e[1].sure & put_sign(excess(e[0].t, e[1].t), order)


cdef inline Flag capsule_time(Context cx, int dim, const RayAndItems *q, double *t) noexcept nogil:
    """The t at which the ray enters a capsule by its max_t, or NaN."""
    cdef const Capsule *capsule = &q.item.capsule
    cdef CapsuleCast cast = CapsuleCast(q.ray.origin, q.ray.direction, capsule.a, capsule.b,
                                        capsule.radius, q.ray.max_t)
    cdef Num r2 = square(diff(cx, capsule.radius, -q.ray.radius))
    cdef Tube tube = tube_of(cx, 3, &cast, r2)
    t[0] = NAN
    if misses_tube(3, &cast, tube):
        return True
    cdef Part part = part_entered(3, &cast, tube)
    cdef Quadric f = quadric_of(cx, 3, &cast, tube, r2, part)
    cdef Outcome v = reaches(cx, f, cast.max_t)
    if not (is_known(part) and v.hit):
        return is_known(part) & v.miss
    cdef Rounded time = time_in(f)
    t[0] = time.value
    return time.sure


cdef inline Flag capsule_enters(
    Context cx, int dim, const RayAndItems *q, double *order
) noexcept nogil:
    """The sign of that t less the limit, which is finite and positive. The ray must enter."""
    cdef const Capsule *capsule = &q.item.capsule
    cdef CapsuleCast cast = CapsuleCast(q.ray.origin, q.ray.direction, capsule.a, capsule.b,
                                        capsule.radius, q.ray.max_t)
    cdef Num r2 = square(diff(cx, capsule.radius, -q.ray.radius)), limit = num(cx, q.limit)
    cdef Tube tube = tube_of(cx, 3, &cast, r2)
    cdef Part part = part_entered(3, &cast, tube)
    cdef Quadric f = quadric_of(cx, 3, &cast, tube, r2, part)
    # Up to the middle of the two roots, the quadric is positive only before the first of them.
    cdef Num beyond_middle = sub(mul(limit, f.A), f.B)
    cdef Sign outside = sign(f.C), late = sign(beyond_middle)
    if at_most_zero(outside) or late.above:
        order[0] = -1.0
        return is_known(part)
    return (put_sign(sign(add(mul(limit, sub(beyond_middle, f.B)), f.C)), order) & is_known(part)
            & known(outside) & known(late))


cdef inline Flag triangle_blocks(
    Context cx, int dim, const SegmentAndTriangle *q, double *truth
) noexcept nogil:
    """Whether the triangle has a point strictly between a and b, which must differ.

    `cx.through` must be true.
    """
    cdef const Triangle *t = q.triangle
    cdef Sign first = plane_side(cx, t, q.a), second = plane_side(cx, t, q.b)
    truth[0] = 0.0
    if not (first.value * second.value < 0 or (always_sure() and first.zero and second.zero)):
        return known(first) & known(second) & (not (first.zero & second.zero))
    # If a and b are on opposite sides of the plane, any hit is strictly between them. If both are
    # in it, a ray from each must meet the triangle before it reaches the other.
    cdef TriangleCast cast = TriangleCast(q.a, q.b, t.a, t.b, t.c, 1.0)
    cdef Piercing p = pierce(cx, &cast)
    if always_sure() and first.zero and p.outcome.hit:
        if not sign(sub(p.t.top, p.t.bottom)).below:
            return True
        cast.origin, cast.direction = q.b, q.a
        p = pierce(cx, &cast)
        truth[0] = p.outcome.hit and sign(sub(p.t.top, p.t.bottom)).below
        return p.outcome.hit | p.outcome.miss
    truth[0] = p.outcome.hit
    return p.outcome.hit | p.outcome.miss
