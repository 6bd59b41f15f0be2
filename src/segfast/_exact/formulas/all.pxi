# The geometry, written once and compiled for each arithmetic: rough, fine, fixed and exact.
#
# A formula takes a question, fills an answer, and returns whether it is sure of all of it; if not,
# the caller tries the next arithmetic. It decides from the signs of polynomials in the inputs, and
# only then constructs numbers, each with one rounding. So a fraction is carried as its *top* and
# *bottom* (numerator and denominator), and is divided last.
#
# An arithmetic supplies the type Num, and these operations:
#
#     num(cx, x), diff(cx, x, y)   an input, and the difference of two inputs
#     add, neg, mul, square
#     determinant(a, b, c, d)      a d - b c of four `diff`s, precise even if nearly all cancels
#     pick(condition, yes, no)     a choice without a branch
#     sign(x)                      a Sign, which may be unknown
#     is_zero(x)                   whether it is surely zero; it may know where `sign` does not
#     vanishes(x)                  the same for a `num` or a `diff`, where it always knows
#     quotient(top, bottom)        a Rounded: the nearest double, and whether that is sure
#     divide(top, bottom)          the same as a Quotient, for directed rounding
#     surd(a, side, b, c)          (a + side * sqrt(b)) / c, as a Rounded
#     unproved(x)                  x without the proof of bound.pxd, where that would be wasted
#     builds(cx, needed)           whether to go on to construct numbers; never, in rough
#     always_sure()                whether this is an exact arithmetic: fixed, or exact itself
#
# So that the same text runs in vector loops, a formula branches only on constants, on
# `builds(cx, needed)` and on `needed | (not cx.lazy)`. The last two skip work that a lone question
# does not need. Otherwise it computes every case and chooses with `select`, `pick`, `either`,
# `choose` or `unless`. A formula that never runs in a vector loop says that it may branch, and so
# may any formula where `always_sure()`. What only big numbers can do also tests `cx.lazy`.
#
# Each arithmetic gets its own copy of the structs that are declared in these files, and all are
# laid out alike. The single calls use rough's. The structs of questions.pxd are shared.

from libc.math cimport copysign, fabs, sqrt
from libc.stdint cimport INT64_MAX, int64_t

from segfast._core.machine cimport (
    INFINITY, NAN, Flag, bits_of, double_of, least, most, rarely, select,
)
from segfast._exact.arithmetic.errorfree cimport Pair, two_product, two_sum
from segfast._exact.arithmetic.scaling cimport Stretch, stretched
from segfast._exact.arithmetic.signs cimport (
    Context, Quotient, Rounded, Sign, at_least_zero, at_most_zero, choose_sign, either, known,
    opposite, unless, with_proof, zero_if,
)
from segfast._exact.min_t cimport threshold
from segfast._exact.questions cimport (
    BoxCast, BoxHit, Candidate, CapsuleCast, Closest, Corner, Foot, Hit, Intersection, Interval,
    MeshHit, Part, PointAndSegment, TriangleHit, TwoSegments, TwoShapes, Winner,
)
from segfast._exact.screens.facing cimport face_met
from segfast._exact.shapes cimport (
    AFTER, AIMED, BEFORE, BOX, COLLINEAR, CROSS, END, INSIDE, LINE, MISS, OFF_LINE, OVERLAP,
    PARALLEL, RAY, SEGMENT, START, STRAIGHT, TOUCH, TRIANGLE, Bearing, Capsule, Item, Point, Ray,
    Solid, Triangle, Wall, choose, end_of, has_corner, is_a, is_finite, precedes, same, start_of,
    tidy,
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
include "feet.pxi"
include "candidates.pxi"
include "front.pxi"
include "hits.pxi"
include "sweeps.pxi"
include "bearings.pxi"
include "edges.pxi"
include "meetings.pxi"
include "faults.pxi"
include "bodies.pxi"
