"""The cameras' loops over all the points, for a list and an array alike. This needs no NumPy."""

cimport cython
from libc.math cimport fabs, isfinite

from segfast._core.arrays cimport items_of
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.machine cimport INFINITY, least, most
from segfast._exact.arithmetic.errorfree cimport Pair, two_product, two_sum

cdef enum:  # rough nanoseconds
    ROW_WORK = 4
    REPORT_WORK = 200

# A point's *excess* is |p - centre|² - radius², which is positive outside a ball. These bound its
# error, where each axis of p - centre is at most 1 and the radius at most 2. Let u = 2**-53.
# Underflow adds only a few times 2**-1074.
#
# In doubles, a difference drops three terms of up to u each, so its square is off by 7u. Three such
# squares, their sums and the radius come to under 40u, and this is 128u.
cdef double ROUGH_ERROR = 2.0 ** -46
# In double-doubles, only the low parts round. They add up to under 40u, and take part in under 30
# roundings or dropped terms, which comes to 1200u². This is 4096u².
cdef double FINE_ERROR = 2.0 ** -94

cdef struct Ball:
    # Lengths are scaled by shrink * grow. Shrinking comes before a subtraction, so that the
    # difference cannot overflow, and growing after it, so that the coordinates cannot.
    double shrink
    double grow
    double origin[3]  # the double nearest to the centre, shrunk
    Pair rest[3]      # from there to the centre, scaled
    Pair square       # of the radius, scaled


cdef inline double rough_excess(const Ball *ball, const double *p, int dim) noexcept nogil:
    cdef double d, total = 0.0
    cdef int k
    for k in range(dim):
        d = (p[k] * ball.shrink - ball.origin[k]) * ball.grow - ball.rest[k].hi
        total += d * d
    return total - ball.square.hi


cdef inline double fine_excess(const Ball *ball, const double *p, int dim) noexcept nogil:
    cdef Pair offset, d, square, step, total = Pair(-ball.square.hi, -ball.square.lo)
    cdef int k
    for k in range(dim):
        offset = two_sum(p[k] * ball.shrink, -ball.origin[k])
        d = two_sum(offset.hi * ball.grow, -ball.rest[k].hi)
        d.lo += offset.lo * ball.grow - ball.rest[k].lo
        square = two_product(d.hi, d.hi)
        step = two_sum(total.hi, square.hi)
        total = Pair(step.hi, total.lo + (step.lo + (square.lo + 2 * d.hi * d.lo)))
    return total.hi + total.lo


@cython.final
cdef class Rows:
    """Points of `dim` doubles each, in a flat buffer of `numbers` that is not copied.

    If they are all `finite`, `lo` and `hi` are the corners of their box.
    """

    cdef const double *flat
    cdef Py_ssize_t count
    cdef readonly object numbers
    cdef readonly int dim
    cdef readonly bint finite
    cdef readonly tuple lo, hi

    def __cinit__(self, numbers, int dim):
        cdef double[3] lo = [INFINITY, INFINITY, INFINITY], hi = [-INFINITY, -INFINITY, -INFINITY]
        cdef Watch watch = lone_watch()
        cdef bint finite = True
        cdef double value
        cdef Py_ssize_t i
        cdef int k
        if dim not in (2, 3):
            raise ValueError(f"dim must be 2 or 3, not {dim}")
        self.numbers, self.dim, self.count = numbers, dim, len(numbers) // dim
        self.flat = <double *>items_of(numbers, sizeof(double))
        for i in range(self.count):
            for k in range(dim):
                value = self.flat[i * dim + k]
                finite &= isfinite(value) != 0
                lo[k], hi[k] = least(value, lo[k]), most(value, hi[k])
            tick(&watch, ROW_WORK)
        self.finite, self.lo, self.hi = finite, self.as_tuple(lo), self.as_tuple(hi)

    def __len__(self):
        return self.count

    def __getitem__(self, Py_ssize_t index):
        if not 0 <= index < self.count:
            raise IndexError(index)
        return self.as_tuple(self.row(index))

    cdef inline const double *row(self, Py_ssize_t index) noexcept:
        return &self.flat[index * self.dim]

    cdef tuple as_tuple(self, const double *p):
        if self.dim == 2:
            return p[0], p[1]
        return p[0], p[1], p[2]

    def outermost(self, origin, double scale, weights):
        """The first point p with the greatest (p · scale − origin · scale) · weights."""
        cdef double[3] start = [0.0, 0.0, 0.0], weight = [0.0, 0.0, 0.0]
        cdef double reach, greatest = -INFINITY
        cdef Watch watch = lone_watch()
        cdef Py_ssize_t i, best = 0
        cdef const double *p
        cdef int k
        for k in range(self.dim):
            start[k], weight[k] = <double>origin[k] * scale, weights[k]
        for i in range(self.count):
            p = self.row(i)
            reach = (p[0] * scale - start[0]) * weight[0] + (p[1] * scale - start[1]) * weight[1]
            if self.dim == 3:
                reach += (p[2] * scale - start[2]) * weight[2]
            if reach > greatest:
                greatest, best = reach, i
            tick(&watch, ROW_WORK)
        return self[best]

    def maybe_outside(self, double shrink, double grow, origin, rest, square):
        """The distinct points that are not surely inside a ball, each with about its excess.

        The arguments are the fields of a `Ball`.
        """
        cdef Watch watch = lone_watch()
        cdef dict found = {}
        cdef double excess
        cdef Py_ssize_t i
        cdef Ball ball
        cdef int k
        ball.shrink, ball.grow, ball.square = shrink, grow, Pair(square[0], square[1])
        for k in range(self.dim):
            ball.origin[k], ball.rest[k] = <double>origin[k] * shrink, Pair(rest[k][0], rest[k][1])
        for i in range(self.count):
            excess = rough_excess(&ball, self.row(i), self.dim)
            if fabs(excess) <= ROUGH_ERROR:
                excess = fine_excess(&ball, self.row(i), self.dim)
            if excess >= -FINE_ERROR:
                found[self.as_tuple(self.row(i))] = excess
                tick(&watch, REPORT_WORK)
            tick(&watch, ROW_WORK)
        return found
