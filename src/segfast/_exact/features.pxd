# The features of a triangle: its corners, its edges and its face. Each has a Voronoi region, which
# holds the points to which the triangle's nearest point lies on that feature.

from segfast._core.machine cimport Flag, select
from segfast._exact.questions cimport Closest, Foot
from segfast._exact.shapes cimport Point, Triangle, same

# A point on the border of two regions, or beside a triangle without area, gets the first that fits.
cdef enum Feature:
    AT_A
    AT_B
    ON_AB  # without its ends
    AT_C
    ON_AC
    ON_BC
    ON_FACE


cdef inline Point start_of_feature(const Triangle *t, Feature f) noexcept nogil:
    """The corner, or the start of the edge. The digits are the corners' numbers, from the last."""
    return (&t.a)[0x0102010 >> 4 * <int>f & 3]


cdef inline Point end_of_feature(const Triangle *t, Feature f) noexcept nogil:
    return (&t.a)[0x0222110 >> 4 * <int>f & 3]


cdef inline Flag same_corner_or_edge(
    const Triangle *t, Feature f, const Triangle *other, Feature g
) noexcept nogil:
    """Whether two triangles' features are one corner or one edge, as is common in a mesh."""
    cdef Point a = start_of_feature(t, f), b = end_of_feature(t, f)
    cdef Point c = start_of_feature(other, g), d = end_of_feature(other, g)
    return ((f != ON_FACE) & (g != ON_FACE)
            & ((same(3, a, c) & same(3, b, d)) | (same(3, a, d) & same(3, b, c))))


cdef inline Foot foot_from(Feature f, Closest on) noexcept nogil:
    """The foot on a corner or an edge, from the closest point between the feature's ends.

    On bc, u is left to be measured back from c, since 1 - v would round twice.
    """
    return Foot(on.point, select(f == ON_AB, on.t, f == AT_B),
                select((f == ON_AC) | (f == ON_BC), on.t, f == AT_C), on.distance)
