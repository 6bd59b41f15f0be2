# The geometry, written once and compiled for each arithmetic: rough, fine and exact.
#
# An arithmetic supplies Num, num, diff, add, neg, mul, square, pick, unproved, sign, is_zero,
# vanishes, builds, always_sure, divide, quotient and surd, which is (a + side * sqrt(b)) / c.
#
# A formula takes a question, fills an answer, and returns whether it is sure of
# all of it; if not, the caller asks the next arithmetic. So that the same text runs in vector
# loops, it branches only on constants, on `builds(cx, needed)` and on `needed | (not cx.lazy)`. The
# last two skip work that a lone question does not need.
#
# Each arithmetic gets its own copy of the structs that are declared in these files, and all are
# laid out alike. The single calls use rough's. The structs of questions.pxd are shared.

from libc.math cimport copysign, fabs, sqrt

from segfast._core.machine cimport (
    INFINITY, NAN, Flag, bits_of, double_of, least, most, rarely, select,
)
from segfast._exact.arithmetic.errorfree cimport Pair, two_product, two_sum
from segfast._exact.arithmetic.signs cimport (
    Context, Quotient, Rounded, Sign, at_least_zero, at_most_zero, choose_sign, either, known,
    opposite, unless, with_proof, zero_if,
)
from segfast._exact.questions cimport (
    BoxCast, BoxHit, CapsuleCast, Closest, Corner, Foot, Hit, Intersection, Interval, MeshHit, Part,
    PointAndSegment, TriangleHit, TwoSegments, TwoShapes,
)
from segfast._exact.shapes cimport (
    AFTER, AIMED, BEFORE, BOX, COLLINEAR, CROSS, END, INSIDE, LINE, MISS, OFF_LINE, OVERLAP,
    PARALLEL, RAY, SEGMENT, START, STRAIGHT, TOUCH, TRIANGLE, Bearing, Capsule, Item, Point, Ray,
    Solid, Triangle, Wall, choose, end_of, is_a, is_finite, precedes, same, start_of, tidy,
)

include "vectors.pxi"
include "locate.pxi"
include "contact.pxi"
include "closest.pxi"
include "casts.pxi"
include "rounds.pxi"
include "triangles.pxi"
include "rivals.pxi"
include "solids.pxi"
include "front.pxi"
include "hits.pxi"
include "sweeps.pxi"
include "bearings.pxi"
include "edges.pxi"
