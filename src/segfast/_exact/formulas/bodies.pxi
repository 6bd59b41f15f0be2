# A ball or a capsule against one pairing with a triangle. bodies.pxd explains the words.
#
# The body's end is at w(t) = start + t * step from the pairing's corner. The prism has three edges
# there, and the flat is spanned by the first `rank` of them. The pairing is the nearest one if w
# projects into its feature, and the other edges lead away from w. These are the Karush-Kuhn-Tucker
# conditions, and each is linear in t. The distance is convex in t, so if they hold when the body
# comes within its radius of the flat, that is when it first touches the triangle.
#
# These run one at a time, so they may branch.

from segfast._exact.bodies cimport (
    NORMAL, NUMBERS, PLACE, SHAFT, WEIGHTS, WHEN, Encounter, Touch, Verdict, rank_of,
)

cdef struct Flat:
    int rank
    Vec start
    Vec step
    Vec[3] edges
    Vec normal    # of a plane
    Vec[2] duals  # w . duals[k] / size is how far w projects along edges[k]
    Num size      # the squared length or area that the edges span
    Num gap       # the squared distance at t = 0, times the size
    Sign side     # of a plane, that the body starts on
    Quadric time  # it comes within its radius at (B - sqrt(D)) / A, and C is positive before that

cdef struct Linear:  # base + rate * t
    Num base
    Num rate


cdef inline Vec scaled_by(Num factor, Vec v) noexcept nogil:
    return Vec(mul(factor, v.x), mul(factor, v.y), mul(factor, v.z))


cdef inline Num part_of(const Vec *v, int axis) noexcept nogil:
    return (&v.x)[axis]


cdef inline void set_flat(Context cx, const Encounter *q, Flat *f) noexcept nogil:
    cdef Point h = q.axis, a = q.corners.a
    cdef Vec w = between(cx, 3, a, q.center), d = ray_step(cx, 3, q.center, q.motion), x
    cdef Num r2 = square(num(cx, q.radius)), height
    cdef Vec start_across, step_across
    cdef int shaft = q.pairing.sides if q.pairing.end == SHAFT else 2  # its place among the edges
    f.edges[shaft == 0] = between(cx, 3, a, q.corners.b)
    f.edges[1 + (shaft < 2)] = between(cx, 3, a, q.corners.c)
    if not q.is_ball:
        f.edges[shaft] = between(cx, 3, Point(-h.x, -h.y, -h.z), h)
        w = Vec(add(w.x, num(cx, h.x)), add(w.y, num(cx, h.y)), add(w.z, num(cx, h.z)))
    f.rank, f.start, f.step, x = rank_of(q.pairing), w, d, f.edges[0]
    f.side = Sign(True, False, False, 1.0)
    if f.rank == 2:
        f.normal = wedge(3, x, f.edges[1])
        f.duals[0], f.duals[1] = wedge(3, f.edges[1], f.normal), wedge(3, f.normal, x)
        f.size, height = length2(3, f.normal), dot(3, w, f.normal)
        f.gap, f.side = square(height), sign(height)
        f.time.A = dot(3, d, f.normal)
        f.time.A = pick(f.side.below, f.time.A, neg(f.time.A))
        f.time.B, f.time.D = pick(f.side.below, neg(height), height), mul(r2, f.size)
    elif f.rank == 1:
        start_across, step_across = wedge(3, w, x), wedge(3, d, x)
        f.duals[0], f.size, f.gap = x, length2(3, x), length2(3, start_across)
        f.time.A, f.time.B = length2(3, step_across), neg(dot(3, start_across, step_across))
        f.time.D = mul(f.size, sub(mul(r2, f.time.A), square(dot(3, w, step_across))))
    else:
        f.size, f.gap = num(cx, 1.0), length2(3, w)
        f.time.A, f.time.B = length2(3, d), neg(dot(3, w, d))
        f.time.D = sub(mul(r2, f.time.A), length2(3, wedge(3, w, d)))
    f.time.C = sub(f.gap, mul(r2, f.size))


cdef inline Vec off_flat(const Flat *f, const Vec *v) noexcept nogil:
    """The part of a vector that is perpendicular to the flat, times the size."""
    if f.rank == 2:
        return scaled_by(dot(3, v[0], f.normal), f.normal)
    return wedge(3, f.edges[0], wedge(3, v[0], f.edges[0])) if f.rank else v[0]


cdef inline Linear along_way(const Flat *f, const Vec *v) noexcept nogil:
    return Linear(dot(3, f.start, v[0]), dot(3, f.step, v[0]))


cdef inline Linear less(Linear x, Linear y) noexcept nogil:
    return Linear(sub(x.base, y.base), sub(x.rate, y.rate))


cdef inline Num at_middle(const Flat *f, Linear x) noexcept nogil:
    """Its value at t = B / A, times A."""
    return add(mul(x.base, f.time.A), mul(x.rate, f.time.B))


cdef inline Flag pairing_verdict(
    Context cx, int dim, const Encounter *q, Verdict *out
) noexcept nogil:
    cdef Flat f
    cdef Linear[6] limits  # none of them may be negative
    cdef Linear whole, left
    cdef Vec along
    cdef Sign s
    cdef int k, count = 0
    out[0] = Verdict(NAN, 0.0)
    set_flat(cx, q, &f)
    cdef Sign spread = sign(f.size), outside = sign(f.time.C), piercing = sign(f.time.D)
    cdef Sign nearing = sign(f.time.A) if f.rank == 2 and not f.side.zero else sign(f.time.B)
    cdef Sign order = outside
    cdef Flag sure = spread.above & known(f.side) & known(outside)
    if spread.zero:
        return True
    whole = left = Linear(f.size, num(cx, 0.0))
    if q.moves:
        if at_most_zero(outside) or at_most_zero(piercing) or (
                known(f.side) and at_most_zero(nearing)):
            return True
        sure &= nearing.above & piercing.above
        if not sure:
            return False
        limits[0], count = Linear(num(cx, 1.0), num(cx, -1.0)), 1
    else:
        sure &= outside.above | known(nearing)

    for k in range(3 - q.is_ball):
        along = f.duals[k] if k < f.rank else off_flat(&f, &f.edges[k])
        limits[count] = along_way(&f, &along)
        if k >= f.rank:
            limits[count] = Linear(neg(limits[count].base), neg(limits[count].rate))
        else:
            left = less(left if q.pairing.sides == 2 else whole, limits[count])
            if k or q.pairing.sides < 2:
                count += 1
                limits[count] = left
        count += 1
    for k in range(count):
        if q.moves:
            s = root_sign(at_middle(&f, limits[k]), neg(limits[k].rate), f.time.D)
            order = order if k else opposite(s)
        else:
            s = sign(limits[k].base)
        if s.below:
            return True
        sure &= known(s)
    out[0] = Verdict(order.value, nearing.value)
    return sure


cdef inline Flag touch_numbers(
    Context cx, int dim, const Encounter *q, Touch *out
) noexcept nogil:
    """Round the wanted numbers, for a pairing that is the nearest. Each is a surd.

    At no distance, the normal is zero for a point or a line, and the front of a plane.
    """
    cdef Flat f
    cdef Linear[3] weights  # of the corners, times the size
    cdef Vec[2] offset      # from the flat to the body at t = 0, and its rate
    cdef Linear x
    cdef Num nothing = num(cx, 0.0), one = num(cx, 1.0), base, bottom, radicand, edge
    cdef Rounded value
    cdef Sign rising
    cdef int k, side
    set_flat(cx, q, &f)
    weights[0] = Linear(f.size, nothing)
    weights[1] = weights[2] = Linear(nothing, nothing)
    for side in range(q.pairing.sides if q.wanted >> PLACE else 0):
        weights[1 + side] = along_way(&f, &f.duals[side])
        weights[0] = less(weights[0], weights[1 + side])
    for k in range(2 if f.rank < 2 else 0):
        offset[k] = off_flat(&f, &f.step if k else &f.start)

    out.unsure = 0
    for k in range(<int>NUMBERS):
        if not q.wanted >> k & 1:
            continue
        x, bottom, radicand = Linear(nothing, one), f.size, f.time.D
        if k >= WEIGHTS:
            x = weights[(k - WEIGHTS + 4 - q.pairing.corner) % 3]
        elif k >= PLACE:
            x = Linear(mul(num(cx, (&q.corners.a.x)[k - PLACE]), f.size), nothing)
            for side in range(q.pairing.sides):
                edge = part_of(&f.edges[side], k - PLACE)
                x = Linear(add(x.base, mul(edge, weights[1 + side].base)),
                           add(x.rate, mul(edge, weights[1 + side].rate)))
        elif k == WHEN:
            bottom = one
        elif f.rank < 2:
            x = Linear(part_of(&offset[0], k - 1), part_of(&offset[1], k - 1))
            bottom = mul(f.size, num(cx, q.radius))

        # The number is (base - x.rate * sqrt(radicand)) / bottom.
        if q.moves and not (f.rank == 2 and NORMAL <= k < PLACE):
            base, bottom = at_middle(&f, x), mul(bottom, f.time.A)
        elif k >= PLACE:
            base, x.rate = x.base, nothing
        elif k == WHEN or f.rank < 2:  # the offset's length is sqrt(gap * size)
            base, radicand = nothing, mul(f.gap, f.size)
            x.rate, bottom = neg(x.base if k else one), radicand if k else f.size
        else:
            base, radicand, x.rate = nothing, f.size, part_of(&f.normal, k - 1)
            x.rate = pick(f.side.below, x.rate, neg(x.rate))
        rising = sign(x.rate)
        value = surd(base, -1 if rising.above else 1, mul(square(x.rate), radicand), bottom)
        out.numbers[k] = value.value
        out.unsure |= <unsigned>(not (value.sure & known(rising) & known(f.side))) << k
    return out.unsure == 0
