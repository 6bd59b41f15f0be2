# Screening the eight boxes of a BVH node at once, in float32: against a ray by the slab method, or
# by their distance from a box. These screens only ever let too many through.
#
# `bounds` is 48 floats: the eight low x, then the low y and z, and then the high ones likewise.
#
# Write u for 2**-24. A point is replaced by a box about it, rounded outward, so every difference
# below errs to the safe side but for its own rounding.

from libc.math cimport copysign, fabs

from segfast._core.lanes cimport (
    Floats, at_most, least8, load, minus, most8, splat, times, times_plus,
)
from segfast._core.machine cimport INFINITY, least, select
from segfast._exact.shapes cimport Point

cdef struct Beam:  # one axis of a ray, which is scaled so that its largest step is 1
    size_t near       # the offset in `bounds` of the faces that it comes to first
    size_t far        # and of the opposite ones
    float front       # its origin rounded forward, which makes entries early
    float back        # and rounded backward, which makes exits late
    float near_scale  # one over its step, rounded towards zero for entries
    float far_scale   # and away from zero for exits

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


cdef inline void cut_by_all(
    const float *bounds, const Beam *beams, Floats *enter, Floats *leave
) noexcept nogil:
    """Bounds on when the ray enters and leaves each box; `leave` starts as a limit."""
    enter[0] = splat(1e-37)  # no later than leaving any box that it meets, since that is padded
    cut_by(bounds, beams[0], enter, leave)
    cut_by(bounds, beams[1], enter, leave)
    cut_by(bounds, beams[2], enter, leave)


cdef inline unsigned may_enter(
    const float *bounds, const Beam *beams, float limit, Floats *enter
) noexcept nogil:
    """A bit for each box that the ray may enter by the limit."""
    cdef Floats leave = splat(limit)
    cut_by_all(bounds, beams, enter, &leave)
    return at_most(enter[0], leave)


cdef inline bint is_sharp(const Beam *beams) noexcept nogil:
    """Whether its origin is finite in float32, so that it surely misses an empty box."""
    return fabs(<double>beams[0].back + beams[1].back + beams[2].back) < INFINITY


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


cdef inline unsigned may_be_near(
    const float *bounds, const Blur *b, float limit, Floats *squares
) noexcept nogil:
    """A bit for each box whose squared distance, after five roundings, is within the limit."""
    cdef Floats x = gap_on(bounds, b, 0), y = gap_on(bounds, b, 1), z = gap_on(bounds, b, 2)
    squares[0] = times_plus(x, x, times_plus(y, y, times(z, z)))
    return at_most(squares[0], splat(limit))


cdef inline float float_above(double x) noexcept nogil:
    """A float32 limit for `may_enter` or `may_be_near`, with 64 u to spare for their roundings."""
    return <float>(x * (1 + 2.0 ** -18) + 2e-37) if x < 1e38 else <float>INFINITY
