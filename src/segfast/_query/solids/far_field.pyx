# tuning: loops
"""The walk of a cap's tree. far_field.pxd has its contract.

Rounding, with U = 2**-53. An estimate is taken only where each of its triangles is well
conditioned, as `expand` and `measure` say. That triangle then adds under 2**19 U steradians, which
includes the error of its edges in the sum that is being bounded. Adding up n triangles errs by
under 16 n**2 U more. `rounding_of` covers these, and `plus_radians`. No coordinate is over
4 LARGEST, so nothing that is taken has overflowed.
"""

from libc.math cimport fabs, sqrt

from segfast._core.interrupts cimport tick
from segfast._core.lanes cimport lowest_bit, sign_bits
from segfast._core.machine cimport INFINITY, Flag, least, madd, most, select
from segfast._exact.screens.triangles cimport cross, dot, minus
from segfast._exact.shapes cimport Triangle
from segfast._query.solids.solid_angle cimport (
    EDGE_WORK, Angle, add_triangle, in_turns, plus_radians,
)

cdef enum:
    BATCH = 8  # nodes that are expanded together, so that their roots and divisions overlap
    VISIT_WORK = 32

cdef struct Estimates:  # of solid angles
    double[FAN] angle
    double[FAN] error  # infinite or NaN if there is no estimate


cdef inline Point point_at(const double (*rows)[FAN], Py_ssize_t lane) noexcept nogil:
    return Point(rows[0][lane], rows[1][lane], rows[2][lane])


cdef inline void expand(const CapNode *node, Point p, Estimates *out) noexcept nogil:
    """Estimate each cluster that the upward ray cannot meet, and that p is outside.

    Let its centre be at D from p and d away, and its surface at D + u, with |u| at most r. Its
    solid angle is the integral of n.(D + u) / |D + u|**3. The terms of degree 0 and 1 in u are
    (N.D + D.Q D / d**2) / d**3, where N integrates n, and Q integrates (n.u) I - 3 n u'. The term
    of degree k is a derivative of order k + 1 of 1 / d, over k!, and so at most
    (k + 1) |u|**k / d**(k + 2). From k = 2 on, those sum to less than 3 |u|**2 / (d (d - r))**2.
    The integral of 3 |u|**2 is the cluster's spread.

    A triangle's N is within 16 U r**2. Since d - r is over r / 64, that moves the terms and their
    bound by under 2**18 U. Since it is over SMALLEST, an underflow grows to less than 1e-150.
    Rounding keeps the order of differences from one centre, so the test of the reach is safe.
    """
    cdef double d, clear, inverse, near, form
    cdef Flag is_met
    cdef Py_ssize_t k
    cdef Point v
    for k in range(FAN):
        v = minus(point_at(node.centre, k), p)
        d = sqrt(dot(v, v))
        clear = d - node.radius[k]
        inverse = 1 / (d * clear)
        near = inverse * clear
        form = dot(v, Point(madd(node.quadrupole[0][k], v.x, node.quadrupole[3][k] * v.y),
                            madd(node.quadrupole[1][k], v.y, node.quadrupole[5][k] * v.z),
                            madd(node.quadrupole[2][k], v.z, node.quadrupole[4][k] * v.x)))
        out.angle[k] = madd(form, near * near, dot(point_at(node.dipole, k), v)) * (
            near * near * near)
        is_met = (fabs(v.x) <= node.reach[0][k]) & (fabs(v.y) <= node.reach[1][k]) & (v.z > 0)
        out.error[k] = select(is_met | (clear <= 0), INFINITY, node.spread[k] * inverse * inverse)


cdef inline Triangle triangle_at(const CapLeaf *leaf, Py_ssize_t lane) noexcept nogil:
    return Triangle(point_at(leaf.fields, lane), point_at(leaf.fields + 3, lane),
                    point_at(leaf.fields + 6, lane))


cdef inline void measure(const CapLeaf *leaf, Point p, Estimates *out) noexcept nogil:
    """Estimate each triangle whose box the upward ray misses, and that does not loom large.

    Van Oosterom and Strackee give the tangent t of half its solid angle. Three terms of the
    arctangent's series are within |t|**7 / 7 of it, so |t| is under 1 in an estimate that is taken.
    The top and bottom of t are within 32 U of the product of the corners' distances, and so t is
    within 2**12 U if the bottom is over a 64th of that. Then no edge passes close to p, either.
    With a bottom over 1e-45, no distance is under 1e-147, and so no square of one has underflowed.
    """
    cdef double ra, rb, rc, product, bottom, t, s, outside
    cdef Py_ssize_t k
    cdef Triangle corners
    cdef Point a, b, c
    for k in range(FAN):
        corners = triangle_at(leaf, k)
        a, b, c = minus(corners.a, p), minus(corners.b, p), minus(corners.c, p)
        ra, rb, rc = sqrt(dot(a, a)), sqrt(dot(b, b)), sqrt(dot(c, c))
        product = ra * rb * rc
        bottom = product + dot(Point(dot(b, c), dot(c, a), dot(a, b)), Point(ra, rb, rc))
        t = dot(a, cross(b, c)) / bottom
        s = t * t
        out.angle[k] = t * madd(s, madd(s, 2.0 / 5, -2.0 / 3), 2.0)
        outside = most(most(least(least(a.x, b.x), c.x), least(least(a.y, b.y), c.y)),
                       -least(least(most(most(a.x, b.x), c.x), most(most(a.y, b.y), c.y)),
                              most(most(a.z, b.z), c.z)))
        out.error[k] = select((outside > 0) & (bottom > madd(product, 1.0 / 64, 1e-45)),
                              2.0 / 7 * fabs(t) * s * (s * s), INFINITY)


cdef inline unsigned take(const Estimates *e, double tolerance, Estimates *sums) noexcept nogil:
    """Add those that are within the tolerance to the sums, and give a bit for each of the rest."""
    cdef double[FAN] left
    cdef Flag is_taken
    cdef Py_ssize_t k
    for k in range(FAN):
        is_taken = e.error[k] <= tolerance
        sums.angle[k] += select(is_taken, e.angle[k], 0.0)
        sums.error[k] += select(is_taken, e.error[k], 0.0)
        left[k] = select(is_taken, 0.0, -1.0)
    return <unsigned>sign_bits(left, FAN)


cdef inline Py_ssize_t add_leaves(
    const Cap *cap, const int *leaves, Py_ssize_t n, Point p, double tolerance, Estimates *sums,
    Angle *near, Watch *watch,
) except -1 nogil:
    """Add each triangle to the sums, or else its edges to `near`. Returns the work."""
    cdef unsigned[BATCH * FAN] left
    cdef Py_ssize_t i, work = VISIT_WORK * n
    cdef Estimates found
    cdef Triangle triangle
    for i in range(n):
        measure(cap.leaves + leaves[i], p, &found)
        left[i] = take(&found, tolerance, sums)
    for i in range(n):
        while left[i]:
            triangle = triangle_at(cap.leaves + leaves[i], lowest_bit(left[i]))
            add_triangle(near, p, &triangle, watch)
            left[i], work = left[i] & (left[i] - 1), work + 3 * EDGE_WORK
    return work


cdef Py_ssize_t bound_turns(
    const Cap *cap, Point p, double tolerance, Span *turns, Watch *watch
) except -1 nogil:
    # The stack stays in order of depth, and holds the children of one batch at most for each.
    cdef int[BATCH * FAN * DEEPEST] stack
    cdef int[BATCH * FAN] leaves
    cdef const CapNode *batch[BATCH]
    cdef unsigned[BATCH] left
    cdef Estimates found, sums
    cdef Angle near = Angle(0, 0.0)
    cdef Py_ssize_t i, k, n, listed, work = 0, top = 1
    cdef int child
    stack[0] = 0
    for k in range(FAN):
        sums.angle[k] = sums.error[k] = 0
    while top:
        n, listed = min(top, <Py_ssize_t>BATCH), 0
        top -= n
        for i in range(n):
            batch[i] = cap.nodes + stack[top + i]
            expand(batch[i], p, &found)
            left[i] = take(&found, tolerance, &sums)
        for i in range(n):
            for k in range(FAN):
                child = batch[i].child[k]
                stack[top], leaves[listed] = child, ~child
                top += left[i] >> k & (child >= 0)
                listed += left[i] >> k & (child < 0)
        tick(watch, VISIT_WORK * (n + listed))
        work += VISIT_WORK * n + add_leaves(cap, leaves, listed, p, tolerance, &sums, &near, watch)
    cdef double far = 0, error = rounding_of(cap)
    for k in range(FAN):
        far, error = far + sums.angle[k], error + sums.error[k]
    turns.low = in_turns(plus_radians(near, -0.5 * (far + error)))  # an Angle is half a solid one
    turns.high = in_turns(plus_radians(near, -0.5 * (far - error)))
    return work
