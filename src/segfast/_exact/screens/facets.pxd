# Screening the eight triangles of a BVH leaf at once, in float32: where a line crosses each, or how
# far each is from a point. They give bounds that hold for the triangles' true coordinates.
#
# Write u for 2**-24, and |v| for the sum of the sizes of a vector's parts. Each stored number, and
# the origin o, is within u of its true value and 1e-33. So s = o - a is off by u (|o| + |a| + |s|),
# which is at most 2 u L for L = |o| + |s|.
#
# Below 2**38 a product of three cannot overflow. A corner or an origin beyond that is stored as
# NaN, and then the screens dismiss nothing and are sure of nothing. Each size is raised by SLIGHT,
# which covers the 1e-33, and keeps every margin above 2**-110 and so far above any underflow.

from segfast._core.lanes cimport (
    Floats, at_most, if_at_most, least8, load, magnitude, minus, most8, over, plus, root8, splat,
    times, times_minus, times_plus,
)
from segfast._core.machine cimport INFINITY, NAN, least, most, rarely, select
from segfast._exact.screens.triangles cimport dot, moved, size_of
from segfast._exact.shapes cimport Point

cdef extern from *:
    const double FARTHEST "274877906944.0"  # 2**38
    const double NEARBY "16.0"  # most of a scene lies within this of the middle of its frame
    const float SLIGHT "9.31322574615478515625e-10f"  # 2**-30
    const float MARGIN "9.5367431640625e-7f"  # 16 u

cdef struct Facets:  # eight triangles abc: 320 bytes, or five cache lines
    float[3][8] a
    float[3][8] e  # b - a
    float[3][8] f  # c - a
    int[8] ids     # their indexes in the mesh

cdef struct Line:  # or a point, which has no step
    float[3] origin
    float size     # |origin| + SLIGHT
    float[3] step  # its largest part is 1 in size, and each is within 2 u of itself or 1e-44
    float[2] shift  # bounds on the t at `origin`, with 2 u to spare

cdef struct Spans8:  # bounds on eight values of t, or on eight distances
    Floats low   # at least 0, and never NaN
    Floats high  # infinite for a triangle that is not surely met, and never NaN

cdef struct Points8:
    Floats x
    Floats y
    Floats z


cdef inline void set_facet(Facets *facets, int lane, Point a, Point e, Point f) noexcept nogil:
    cdef bint is_near = size_of(a) + size_of(e) + size_of(f) < FARTHEST
    cdef int axis
    for axis in range(3):
        facets.a[axis][lane] = <float>select(is_near, (&a.x)[axis], NAN)
        facets.e[axis][lane] = <float>select(is_near, (&e.x)[axis], NAN)
        facets.f[axis][lane] = <float>select(is_near, (&f.x)[axis], NAN)


cdef inline void set_origin(Line *line, Point origin) noexcept nogil:
    cdef double size = size_of(origin), poison = select(size < FARTHEST, 0.0, NAN)
    line.origin[0], line.origin[1] = <float>(origin.x + poison), <float>(origin.y + poison)
    line.origin[2], line.size = <float>(origin.z + poison), <float>(size + poison) + SLIGHT


cdef inline void set_line(Line *line, Point origin, Point step, double largest) noexcept nogil:
    """The step is divided by the `largest` of its parts.

    The margins grow with the distance of the origin. So a ray from afar is screened from the place
    where it passes the middle of the frame. Moving there in doubles errs by less than 2**-47 of the
    first origin's size, which is covered by adding 2**-22 of that to L.
    """
    step = Point(step.x / largest, step.y / largest, step.z / largest)
    cdef double size = size_of(origin)
    cdef float shift = 0
    if rarely(NEARBY < size < 1e18):
        shift = <float>most(-dot(origin, step) / dot(step, step), 0.0)
        origin = moved(origin, shift, step)
        set_origin(line, origin)
        line.size += <float>(size * 2.0 ** -22)
    else:
        set_origin(line, origin)
    line.step[0], line.step[1], line.step[2] = <float>step.x, <float>step.y, <float>step.z
    line.shift[0], line.shift[1] = shift - shift * MARGIN / 4, shift + shift * MARGIN / 4


cdef inline Points8 points8(Floats x, Floats y, Floats z) noexcept nogil:
    """Cython's own constructor would bring code to convert vectors to Python objects."""
    cdef Points8 p
    p.x, p.y, p.z = x, y, z
    return p


cdef inline Points8 load3(const float *rows) noexcept nogil:
    return points8(load(rows), load(rows + 8), load(rows + 16))


cdef inline Points8 splat3(const float *p) noexcept nogil:
    return points8(splat(p[0]), splat(p[1]), splat(p[2]))


cdef inline Points8 minus3(Points8 p, Points8 q) noexcept nogil:
    return points8(minus(p.x, q.x), minus(p.y, q.y), minus(p.z, q.z))


cdef inline Points8 moved3(Points8 p, Floats t, Points8 step) noexcept nogil:
    return points8(times_plus(t, step.x, p.x), times_plus(t, step.y, p.y),
                   times_plus(t, step.z, p.z))


cdef inline Floats dot3(Points8 p, Points8 q) noexcept nogil:
    return times_plus(p.x, q.x, times_plus(p.y, q.y, times(p.z, q.z)))


cdef inline Points8 cross3(Points8 p, Points8 q) noexcept nogil:
    return points8(times_minus(p.y, q.z, times(p.z, q.y)), times_minus(p.z, q.x, times(p.x, q.z)),
                   times_minus(p.x, q.y, times(p.y, q.x)))


cdef inline Floats size3(Points8 p, float extra) noexcept nogil:
    return plus(plus(magnitude(p.x), magnitude(p.y)), plus(magnitude(p.z), splat(extra)))


cdef inline unsigned may_cross(
    const Facets *facets, const Line *line, float culling, float not_before, float surely_after,
    Spans8 *t,
) noexcept nogil:
    """A bit for each triangle that the line may meet, unless that is surely before `not_before`.

    It counts as surely met only at a t of `surely_after` or more. `culling` is infinity to dismiss
    those that face away, and otherwise 0. The terms are those of formulas/triangles.pxi.
    """
    cdef Points8 e = load3(facets.e[0]), f = load3(facets.f[0]), step = splat3(line.step)
    cdef Points8 s = minus3(splat3(line.origin), load3(facets.a[0]))
    cdef Points8 away = cross3(f, e), twist = cross3(s, step)  # `away` is the normal, reversed
    cdef Floats zero = splat(0), infinity = splat(<float>INFINITY)
    cdef Floats bottom = dot3(step, away), u = dot3(f, twist), v = minus(zero, dot3(e, twist))
    cdef Floats w = minus(minus(bottom, u), v)
    cdef Floats lowest = least8(least8(u, v), w)
    cdef Floats highest = plus(most8(most8(u, v), w), splat(culling))

    # A triple product takes five roundings, besides the errors of its factors. So u is within
    # 10 u |f| L, v within 10 u |e| L, and `bottom` within 9 u |e| |f|. With two more roundings, w
    # is within 12 u (|e| + |f|) L + 11 u |e| |f|. The rest of 16 u covers the sizes' roundings.
    cdef Floats e_size = size3(e, SLIGHT), f_size = size3(f, SLIGHT), far = size3(s, line.size)
    cdef Floats slack = times(times(e_size, f_size), splat(MARGIN))
    cdef Floats error = times_plus(plus(e_size, f_size), times(far, splat(MARGIN)), slack)

    # The top of t is within 9 u |e| |f| L. So t is off by less than slack (L + |t|) over what
    # `bottom` is at least, and the 7 u to spare cover the roundings of the quotient and the bounds.
    # If `bottom` may be zero, the doubt is infinite or NaN.
    cdef Floats at = over(minus(zero, dot3(s, away)), bottom)
    cdef Floats doubt = over(times(slack, plus(far, magnitude(at))),
                             most8(minus(magnitude(bottom), slack), zero))
    cdef Floats high = plus(plus(at, doubt), splat(line.shift[1]))
    cdef Floats inside = most8(lowest, minus(zero, highest))
    t.low = most8(plus(minus(at, doubt), splat(line.shift[0])), zero)
    t.high = least8(high, infinity)
    t.high = if_at_most(error, inside, if_at_most(splat(surely_after), t.low, t.high, infinity),
                        infinity)
    return ~(at_most(error, least8(minus(zero, lowest), highest))
             | at_most(high, splat(not_before)))


cdef inline Points8 nearest_on_edges(Points8 start, Points8 edge) noexcept nogil:
    """The point of each edge that is nearest to (0, 0, 0)."""
    cdef Floats share = over(minus(splat(0), dot3(start, edge)), dot3(edge, edge))
    return moved3(start, least8(most8(share, splat(0)), splat(1)), edge)


cdef inline void keep_nearer(Points8 *g, Floats *square, Points8 p, Floats p_square) noexcept nogil:
    g.x = if_at_most(p_square, square[0], p.x, g.x)
    g.y = if_at_most(p_square, square[0], p.y, g.y)
    g.z = if_at_most(p_square, square[0], p.z, g.z)
    square[0] = least8(p_square, square[0])


cdef inline Points8 nearest_on_facets(Points8 a, Points8 e, Points8 f) noexcept nogil:
    """A point of each triangle: the nearest to (0, 0, 0), unless overflow or rounding misleads."""
    cdef Floats zero = splat(0), one = splat(1)
    cdef Points8 normal = cross3(e, f), twist = cross3(a, normal)
    cdef Points8 g = nearest_on_edges(a, e), p = nearest_on_edges(a, f)
    cdef Floats square = dot3(g, g), inverse = over(one, dot3(normal, normal))
    keep_nearer(&g, &square, p, dot3(p, p))
    p = nearest_on_edges(moved3(a, one, e), minus3(f, e))
    keep_nearer(&g, &square, p, dot3(p, p))
    cdef Floats u = times(dot3(f, twist), inverse), v = minus(zero, times(dot3(e, twist), inverse))
    p = moved3(moved3(a, u, e), v, f)
    keep_nearer(&g, &square, p, if_at_most(
        zero, least8(least8(u, v), minus(minus(one, u), v)), dot3(p, p), splat(<float>INFINITY)))
    return g


cdef inline Spans8 distances_to(const Facets *facets, const Line *point) noexcept nogil:
    """Bounds on each triangle's distance, by the argument of `triangle_distance` in triangles.pxd.

    That holds for any point g of the triangle.
    """
    cdef Floats zero = splat(0), one = splat(1), infinity = splat(<float>INFINITY)
    cdef Points8 e = load3(facets.e[0]), f = load3(facets.f[0])
    cdef Points8 a = minus3(load3(facets.a[0]), splat3(point.origin))
    cdef Points8 b = moved3(a, one, e), g = nearest_on_facets(a, e, f)

    # Let W = |a| + |e| + |f|, with a taken from the point. g is within 2 u |o| + 8 u W of the
    # triangle, and its length takes 4 u W more. A corner is within 2 u |o| + 4 u W, and its
    # projection takes 8 u W more. A g so short that its square underflows is far below the error,
    # and so is `reach`, which is at most its length.
    cdef Floats length = root8(dot3(g, g))
    cdef Floats error = times(plus(size3(a, 0.25 * point.size), plus(size3(e, 0), size3(f, 0))),
                              splat(MARGIN))
    cdef Floats reach = least8(least8(dot3(g, a), dot3(g, b)), dot3(g, moved3(a, one, f)))
    cdef Spans8 distances
    distances.low = most8(minus(least8(over(reach, length), length), error), zero)
    distances.high = least8(plus(length, error), infinity)
    return distances
