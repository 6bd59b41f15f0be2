# The geometry, written once and compiled for each arithmetic: rough, fine and exact.
#
# An arithmetic supplies Num, num, diff, add, neg, mul, square, pick, sign, vanishes, builds,
# quotient and surd. A formula takes a question, fills an answer, and returns whether it is sure of
# all of it; if not, the caller asks the next arithmetic. The only branches are on compile-time
# constants and on `builds`, so that the same text runs in vector loops.
#
# Each arithmetic gets its own copy of the structs, and all are laid out alike. Code outside the
# formulas uses rough's.

from libc.math cimport fabs, sqrt

from segfast._kernels.arithmetic.signs cimport (
    Context, Rounded, Sign, at_least_zero, at_most_zero, choose_sign, either, known, opposite,
    unless, zero_if,
)
from segfast._kernels.machine cimport INFINITY, NAN, Flag, least, most, rarely, select
from segfast._kernels.shapes cimport (
    AFTER, AIMED, BEFORE, COLLINEAR, CROSS, END, INSIDE, LINE, MISS, OFF_LINE, OVERLAP, PARALLEL,
    SEGMENT, START, STRAIGHT, TOUCH, Bearing, Point, Wall, choose, end_of, is_a, precedes, same,
    start_of, tidy,
)

include "vectors.pxi"
include "locate.pxi"
include "contact.pxi"
include "closest.pxi"
include "casts.pxi"
include "hits.pxi"
include "rivals.pxi"
include "bearings.pxi"
