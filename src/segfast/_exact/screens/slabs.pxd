# The screen, in doubles, of a ray against a box that a search has been offered: the slab method.

from libc.math cimport fabs

from segfast._core.machine cimport INFINITY, Flag, least, madd, most, select
from segfast._exact.arithmetic.bound cimport U
from segfast._exact.screens.walls cimport Crossing, Span
from segfast._exact.shapes cimport Point


cdef inline Flag cut_to_slab(
    double origin, double step, double lo, double hi, Span *inside
) noexcept nogil:
    """Narrow the times at which a ray is in a box. False if something has overflowed."""
    cdef double first = (lo - origin) / step, second = (hi - origin) / step
    # With no step on this axis, the ray is in the slab for ever or never.
    cdef double resting = select((lo <= origin) & (origin <= hi), INFINITY, -INFINITY)
    inside.low = most(inside.low, select(step == 0, 0.0, least(first, second)))
    inside.high = least(inside.high, select(step == 0, resting, most(first, second)))
    return (step == 0) | (fabs(first) + fabs(second) + fabs(step) < INFINITY)


cdef inline Crossing entering_of(Point origin, Point step, Point lo, Point hi) noexcept nogil:
    """Whether and when a ray from t = 0 enters a box. `step` may have been rounded once."""
    cdef Span t = Span(0.0, INFINITY)
    cdef Flag finite = (cut_to_slab(origin.x, step.x, lo.x, hi.x, &t)
                        & cut_to_slab(origin.y, step.y, lo.y, hi.y, &t)
                        & cut_to_slab(origin.z, step.z, lo.z, hi.z, &t))
    # Each time has been rounded thrice, so two that are close differ from the truth by 6 U between
    # them. The rest of 16 U covers the roundings here, and 1e-300 a quotient's underflow.
    cdef double doubt = madd(t.low, 16 * U, 1e-300)
    return Crossing(finite & (t.low + doubt < t.high), finite & (t.low - doubt > t.high),
                    Span(t.low - doubt, t.low + doubt))


cdef inline Span times_in_box(Point origin, Point step, Point lo, Point hi) noexcept nogil:
    """Bounds on every t from 0 on at which a ray is in a box. They cross only if there is none."""
    cdef Span t = Span(0.0, INFINITY)
    cdef Flag finite = (cut_to_slab(origin.x, step.x, lo.x, hi.x, &t)
                        & cut_to_slab(origin.y, step.y, lo.y, hi.y, &t)
                        & cut_to_slab(origin.z, step.z, lo.z, hi.z, &t))
    # As above, each is within 3 U of itself and 1e-300. The sign of a time is always right.
    return Span(select(finite, madd(t.low, 1 - 8 * U, -1e-300), 0.0),
                select(finite, madd(t.high, 1 + 8 * U, 1e-300), INFINITY))
