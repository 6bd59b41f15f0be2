# Walking the BVH. Each function calls a search's judge once for every leaf that may hold an item
# within the search's reach, the nearer leaves roughly first, and perhaps for some other leaves too.
# Which others, and in what order, may depend on the SIMD level, so no result may depend on either.
#
# For a ray with no radius, a body or a point, a leaf of triangles is screened first, and the judge
# sees only those that pass. waves.pxd has quicker walks for the commonest searches of a mesh.

from segfast._exact.shapes cimport Point
from segfast._tree.nodes cimport Bvh, Search

cdef struct Cast:   # a search along origin + t * step, for t from 0 to its reach
    Search *search
    Point origin
    Point step      # finite and not zero; it may have been rounded once

# Offer the leaves within a radius of a cast.
cdef int offer_along(const Bvh *bvh, Cast cast, double radius) except -1 nogil
# The same for a body among triangles. Its centre follows the cast, and its core is `axis` each way.
cdef int offer_swept(const Bvh *bvh, Cast cast, double radius, Point axis) except -1 nogil
# Offer the leaves within a radius of a segment, which may be a point. This sets the reach.
cdef int offer_between(
    const Bvh *bvh, Search *search, Point a, Point b, double radius
) except -1 nogil
# Offer the leaves within the reach of a box, which may be a point.
cdef int offer_in_box(const Bvh *bvh, Search *search, Point lo, Point hi) except -1 nogil


cdef inline Point half_step(Point a, Point b) noexcept nogil:
    """Half of b - a, which is finite even where the whole overflows."""
    return Point(0.5 * b.x - 0.5 * a.x, 0.5 * b.y - 0.5 * a.y, 0.5 * b.z - 0.5 * a.z)
