# Directed rounding, which keeps a hit point in front of the wall or triangle that it lies on.
#
# Let n be the normal that faces the ray. If each coordinate is rounded the way that its component
# of n points, then no term of n . (rounded point - true point) is negative, so the rounded point is
# not behind the surface. A coordinate whose component is zero plays no part, and goes to nearest.
#
# A coordinate is first rounded to nearest. The sign of the remainder says on which side of that
# double the truth lies, and so whether to take one step. On round numbers the remainder is often
# zero, which only the proof can show. So the numbers that come here should carry the proof.

cdef struct Share:  # the parameter of a hit on its ray
    Num top
    Num bottom
    double sign  # of the bottom, or NaN if that is unknown


cdef inline Sign sign_or_zero(Num x) noexcept nogil:
    return zero_if(is_zero(x), sign(x))


cdef inline Share reduced(Context cx, Share t) noexcept nogil:
    """The same, but 1 / 1 if it is 1, as it is for a ray aimed at a point of the surface.

    The remainder then has few enough bits for the proof, wherever the ray starts.
    """
    cdef Flag is_one = is_zero(sub(t.top, t.bottom))
    cdef Num one = num(cx, 1.0)
    return Share(pick(is_one, one, t.top), pick(is_one, one, t.bottom), select(is_one, 1.0, t.sign))


cdef inline double next_double(double x, double way) noexcept nogil:
    """The neighbour of x above it if `way` is 1, and below it if `way` is -1."""
    x = select(x == 0, copysign(0.0, way), x)
    return select(x * way < 0, double_of(bits_of(x) - 1), double_of(bits_of(x) + 1))


cdef inline Rounded in_front(
    Context cx, Rounded nearest, double start, Num step, Share t, double facing
) noexcept nogil:
    """start + step * t, rounded up if `facing` is 1 and down if it is -1. NaN is an unknown way."""
    cdef Flag stays = (facing == 0) | vanishes(step)
    if not builds(cx, not stays):
        return nearest
    cdef Sign rest = sign_or_zero(add(mul(diff(cx, start, nearest.value), t.bottom),
                                      mul(step, t.top)))
    cdef double shortfall = select(stays | rest.zero, 0.0, rest.value * t.sign * facing)
    return Rounded(select(shortfall > 0, next_double(nearest.value, facing), nearest.value),
                   nearest.sure & (shortfall == shortfall))
