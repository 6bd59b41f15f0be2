# Screening the eight triangles of a BVH leaf against a moving ball or capsule, in float32.
#
# Each triangle's box gives the times when the body may touch it. Two planes that have the triangle
# behind them may then rule those out: its own, and the one that faces the body half way through.
# facets.pxd has the notation, and the errors of what is stored. NaN dismisses nothing.

from segfast._core.lanes cimport (
    Floats, at_most, if_at_most, least8, magnitude, minus, most8, over, plus, root8, splat, store,
    times, times_plus,
)
from segfast._exact.screens.boxes cimport Beam, cut_by
from segfast._exact.screens.facets cimport (
    MARGIN, SLIGHT, Facets, Line, Points8, cross3, dot3, load3, minus3, moved3, nearest_on_facets,
    points8, size3, splat3,
)

cdef struct Girth:  # of a body, in the frame; each number is within 2 u of itself or 1e-44
    float[3] axis
    float radius
    bint is_ball

cdef struct Heights8:  # the body is surely more than gap + rate * t clear of each plane
    Floats gap
    Floats rate


cdef inline void set_slab(float *bounds, Floats a, Floats e, Floats f, Floats error) noexcept nogil:
    store(bounds, minus(plus(a, least8(least8(e, f), splat(0))), error))
    store(bounds + 24, plus(plus(a, most8(most8(e, f), splat(0))), error))


cdef inline Heights8 heights_along(
    Points8 n, Points8 s, Points8 e, Points8 f, const Line *line, const Girth *girth, Floats spare
) noexcept nogil:
    """`spare` is the radius and the error. n is scaled to a length of at most 1 + 4 u.

    With that, a dot product's three roundings and those of its factor, each term is within 10 u of
    its size. The rest of 16 u covers the sums, here and in the caller.
    """
    cdef Floats inverse = over(splat(1), root8(plus(dot3(n, n), splat(1e-30))))
    cdef Heights8 h
    n = points8(times(n.x, inverse), times(n.y, inverse), times(n.z, inverse))
    h.gap = minus(minus(dot3(n, s), most8(most8(dot3(n, e), dot3(n, f)), splat(0))),
                  plus(magnitude(dot3(n, splat3(girth.axis))), spare))
    h.rate = minus(dot3(n, splat3(line.step)), splat(3 * MARGIN))
    return h


cdef inline unsigned stays_clear(Heights8 h, Floats enter, Floats leave) noexcept nogil:
    return (at_most(splat(0), times_plus(enter, h.rate, h.gap))
            & at_most(splat(0), times_plus(leave, h.rate, h.gap)))


cdef inline unsigned may_sweep(
    const Facets *facets, unsigned lanes, const Line *line, const Beam *beams, const Girth *girth,
    float limit,
) noexcept nogil:
    """Those of the lanes whose triangles the body may touch, up to a limit on t."""
    cdef Points8 a = load3(facets.a[0]), e = load3(facets.e[0]), f = load3(facets.f[0])
    cdef Floats zero = splat(0), enter = zero, leave = splat(limit)
    cdef Floats edges = plus(size3(e, SLIGHT), size3(f, 0))
    cdef Floats error = times(plus(size3(a, 0), edges), splat(MARGIN))
    cdef float[48] bounds
    set_slab(bounds, a.x, e.x, f.x, error)
    set_slab(bounds + 8, a.y, e.y, f.y, error)
    set_slab(bounds + 16, a.z, e.z, f.z, error)
    cut_by(bounds, beams[0], &enter, &leave)
    cut_by(bounds, beams[1], &enter, &leave)
    cut_by(bounds, beams[2], &enter, &leave)
    lanes &= at_most(enter, leave)
    if not lanes:
        return 0

    cdef Points8 s = minus3(splat3(line.origin), a), n = cross3(e, f), step = splat3(line.step)
    cdef Floats spare = times_plus(
        plus(size3(s, line.size + girth.radius), plus(edges, size3(splat3(girth.axis), 0))),
        splat(MARGIN), splat(girth.radius))
    cdef Floats side = if_at_most(zero, dot3(n, moved3(s, enter, step)), splat(1), splat(-1))
    cdef Heights8 h = heights_along(points8(times(n.x, side), times(n.y, side), times(n.z, side)),
                                    s, e, f, line, girth, spare)
    lanes &= ~stays_clear(h, enter, leave)
    if not lanes:
        return 0
    enter = most8(over(most8(h.gap, zero), most8(minus(zero, h.rate), splat(SLIGHT))), enter)

    # From here on, `a` is taken from a point of the core: the centre, and then a nearer one.
    cdef Points8 nowhere = points8(zero, zero, zero), axis = splat3(girth.axis)
    cdef int _
    a = minus3(nowhere, moved3(s, times(plus(enter, leave), splat(0.5)), step))
    for _ in range(2):
        n = nearest_on_facets(a, e, f)
        h = heights_along(minus3(nowhere, n), s, e, f, line, girth, spare)
        lanes &= ~stays_clear(h, enter, leave)
        if not lanes or girth.is_ball:
            break
        a = moved3(a, least8(most8(over(dot3(n, axis), minus(zero, dot3(axis, axis))), splat(-1)),
                             splat(1)), axis)
    return lanes
