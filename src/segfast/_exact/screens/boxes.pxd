# Screening the eight boxes of a BVH node at once, in float32: against a ray by the slab method, or
# by their distance from a box. These screens only ever let too many through.
#
# `bounds` is 48 floats: the eight low x, then the low y and z, and then the high ones likewise.
#
# Write u for 2**-24. A point is replaced by a box about it, rounded outward, so every difference
# below errs to the safe side but for its own rounding.

from libc.math cimport copysign, fabs

from segfast._core.lanes cimport (
    Floats, at_most, least8, load, minus, most8, splat, times, times_minus, times_plus,
)
from segfast._core.machine cimport INFINITY, NAN, least, madd, most, select
from segfast._exact.shapes cimport Point

cdef extern from *:
    const double STEEPEST "1152921504606846976.0"  # 2**60, the largest inverse in `Slopes`

cdef struct Beam:  # one axis of a ray, which is scaled so that its largest step is 1
    size_t near       # the offset in `bounds` of the faces that it comes to first
    size_t far        # and of the opposite ones
    float front       # its origin rounded forward, which makes entries early
    float back        # and rounded backward, which makes exits late
    float near_scale  # one over its step, rounded towards zero for entries
    float far_scale   # and away from zero for exits

# The same ray without a radius, for the fused test. It has a spare fourth axis, so that one vector
# operation sets each field.
cdef struct Slopes:
    float[4] inverse  # one over its step
    float[4] front    # its origin padded forward, times the inverse
    float[4] back     # and padded backward
    unsigned[4] near  # 24 if it comes to the high faces first, and otherwise 0

cdef struct Blur:  # a box or a point, rounded outward to float32
    float[3] low
    float[3] high


cdef inline float float_below(double x, double radius) noexcept nogil:
    """A float32 that is at most x - radius, and at most 1e30.

    That holds even if x and the radius are each off by a few U of themselves, and by 1e-33.
    """
    x = least(x, 1e30)
    x = x - radius - (fabs(x) + radius) * 2.0 ** -23 - 1e-30
    return <float>select(x > -1e38, x, -INFINITY)


cdef inline Beam beam_of(int axis, double start, double inverse, double radius) noexcept nogil:
    """`inverse` is one over the step, with its sign even if that is zero."""
    # A t takes three roundings, and the step was within a few U: 8 u covers them. Cutting the near
    # scale short only makes an entry earlier. A far one of infinity can give NaN, which is ignored.
    cdef int falling = inverse < 0
    cdef double way = copysign(1.0, inverse), size = fabs(inverse)
    return Beam(
        8 * (axis + 3 * falling), 8 * (axis + 3 - 3 * falling),
        <float>-way * float_below(-way * start, radius),
        <float>way * float_below(way * start, radius),
        <float>(way * least(size, 1e30) * (1 - 2.0 ** -21)),
        <float>(select(size < 1e30, inverse, way * INFINITY) * (1 + 2.0 ** -21)))


cdef inline void cut_by(
    const float *bounds, Beam beam, Floats *enter, Floats *leave
) noexcept nogil:
    """Narrow the eight intervals of t to the boxes' slabs on one axis."""
    enter[0] = most8(times(minus(load(bounds + beam.near), splat(beam.front)),
                           splat(beam.near_scale)), enter[0])
    leave[0] = least8(times(minus(load(bounds + beam.far), splat(beam.back)),
                            splat(beam.far_scale)), leave[0])


cdef inline unsigned may_enter(
    const float *bounds, const Beam *beams, float limit, Floats *enter
) noexcept nogil:
    """A bit for each box that the ray may enter by the limit, and a lower bound on when it does."""
    cdef Floats leave = splat(limit)
    enter[0] = splat(0)
    cut_by(bounds, beams[0], enter, &leave)
    cut_by(bounds, beams[1], enter, &leave)
    cut_by(bounds, beams[2], enter, &leave)
    return at_most(enter[0], leave)


cdef inline double fused_margin(double x, double largest) noexcept nogil:
    """The padding that the fused test needs on a coordinate x of a box, or of a ray's origin.

    `largest` is at least each coordinate of either in size. The test takes the time at a face b as
    b * inverse - origin * inverse. Rounding the inverse, and then a product, is like moving b or
    the origin by 2 u of itself, and the last rounding keeps the order of any two times.

    A step below 1 / STEEPEST is taken as that much. The ray meets the box, if at all, by the time
    that is the sum of the two `largest`, and by then this has moved it at most that / STEEPEST.
    """
    return madd(fabs(x), 2.0 ** -22, madd(largest, 2 / STEEPEST, 1e-30))


cdef inline void set_slopes(Slopes *s, Point origin, Point step, double size) noexcept nogil:
    """The step is divided by `size`, which is its largest part.

    From beyond 1e18 a product could overflow, so the times become NaN and every box passes.
    """
    cdef double[4] starts = [origin.x, origin.y, origin.z, 0.0]
    cdef double[4] steps = [step.x, step.y, step.z, size]
    cdef double largest = most(most(fabs(origin.x), fabs(origin.y)), fabs(origin.z))
    cdef double inverse, margin
    cdef int axis
    largest = select(largest < 1e18, largest, NAN)
    for axis in range(4):
        inverse = least(most(size / steps[axis], -STEEPEST), STEEPEST)
        margin = fused_margin(starts[axis], largest) * fabs(inverse)
        s.inverse[axis] = <float>inverse
        s.front[axis] = <float>madd(starts[axis], inverse, margin)
        s.back[axis] = <float>madd(starts[axis], inverse, -margin)
        s.near[axis] = 24 if s.inverse[axis] < 0 else 0


cdef inline void cut_by_slope(
    const float *bounds, const Slopes *s, int axis, Floats *enter, Floats *leave
) noexcept nogil:
    cdef Floats inverse = splat(s.inverse[axis])
    cdef size_t near = s.near[axis]
    enter[0] = most8(times_minus(load(bounds + 8 * axis + near), inverse, splat(s.front[axis])),
                     enter[0])
    leave[0] = least8(times_minus(load(bounds + 8 * axis + 24 - near), inverse,
                                  splat(s.back[axis])), leave[0])


cdef inline void cut_by_slopes(
    const float *bounds, const Slopes *s, Floats *enter, Floats *leave
) noexcept nogil:
    """Narrow the eight intervals of t to the boxes, in half the arithmetic of `may_enter`.

    Each box must be padded by `fused_margin`, and lie within 1e30 or else be all of space. So a
    product that overflows stands for a time long before or after any at which the ray is in it.
    """
    cut_by_slope(bounds, s, 0, enter, leave)
    cut_by_slope(bounds, s, 1, enter, leave)
    cut_by_slope(bounds, s, 2, enter, leave)


cdef inline Blur blur_of(Point low, Point high) noexcept nogil:
    cdef Blur b
    b.low[0], b.high[0] = float_below(low.x, 0.0), -float_below(-high.x, 0.0)
    b.low[1], b.high[1] = float_below(low.y, 0.0), -float_below(-high.y, 0.0)
    b.low[2], b.high[2] = float_below(low.z, 0.0), -float_below(-high.z, 0.0)
    return b


cdef inline Floats gap_on(const float *bounds, const Blur *b, int axis) noexcept nogil:
    """The distance to each of the eight boxes along one axis, which is zero where they overlap."""
    return most8(most8(minus(load(bounds + 8 * axis), splat(b.high[axis])),
                       minus(splat(b.low[axis]), load(bounds + 8 * (3 + axis)))), splat(0))


cdef inline Floats squared_gaps(const float *bounds, const Blur *b) noexcept nogil:
    """At most the squared distance to each of the eight boxes, but for five roundings."""
    cdef Floats x = gap_on(bounds, b, 0), y = gap_on(bounds, b, 1), z = gap_on(bounds, b, 2)
    return times_plus(x, x, times_plus(y, y, times(z, z)))


cdef inline float float_above(double x) noexcept nogil:
    """A float32 limit for `may_enter` or `squared_gaps`, with 64 u to spare for their roundings."""
    return <float>(x * (1 + 2.0 ** -18) + 2e-37) if x < 1e38 else <float>INFINITY
