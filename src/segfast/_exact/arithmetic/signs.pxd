# What every arithmetic gives a formula: signs and rounded numbers that say whether they are sure.

from libc.math cimport copysign, fabs

from segfast._core.machine cimport NAN, Flag, select

# What an arithmetic knows of a sign. All three are false when it cannot tell.
cdef struct Sign:
    Flag above
    Flag below
    Flag zero
    double value  # the same as 1, -1, 0 or NaN; one product compares two of these

cdef struct Rounded:
    double value
    Flag sure  # whether value is certain to be the double nearest the true value

cdef struct Quotient:  # a Rounded with what directed rounding needs besides
    double value
    Flag nearest   # as `sure` above
    Flag faithful  # weaker, but it holds at ties: no double lies between it and the true value
    double rest    # the sign of the true value less this one, or NaN if that is unknown

cdef struct Context:  # how a formula is run; mostly constants, which the compiler folds
    Flag prove    # seek the proof of bound.pxd that nothing rounded, which reveals true zeros
    Flag lazy     # branch round needless work; false in vector loops and in fixed-width integers
    Flag through  # a cast's `direction` is the point that it reaches at t = 1
    void *arena   # where big numbers live, or the flag by which fixed-width integers decline

# A formula, compiled for one arithmetic. It fills the answer, and returns whether that is sure.
ctypedef Flag (*Formula)(Context cx, int dim, const void *question, void *answer) noexcept nogil


cdef inline Context filtering() noexcept nogil:
    """For one question at a time, without the proof."""
    return Context(prove=False, lazy=True, through=False, arena=NULL)


cdef inline Context proving(Flag through) noexcept nogil:
    """For one question at a time, with the proof."""
    return Context(prove=True, lazy=True, through=through, arena=NULL)


cdef inline Context with_proof(Context cx) noexcept nogil:
    return Context(prove=True, lazy=cx.lazy, through=cx.through, arena=cx.arena)


cdef inline Flag known(Sign s) noexcept nogil:
    return s.value == s.value


cdef inline Flag at_least_zero(Sign s) noexcept nogil:
    return s.above | s.zero


cdef inline Flag at_most_zero(Sign s) noexcept nogil:
    return s.below | s.zero


cdef inline Flag either(Flag condition, Flag yes, Flag no) noexcept nogil:
    """`yes if condition else no` for flags, without a branch."""
    return (condition & yes) | ((not condition) & no)


cdef inline Sign choose_sign(Flag condition, Sign yes, Sign no) noexcept nogil:
    return Sign(either(condition, yes.above, no.above), either(condition, yes.below, no.below),
                either(condition, yes.zero, no.zero), select(condition, yes.value, no.value))


cdef inline Sign opposite(Sign s) noexcept nogil:
    return Sign(s.below, s.above, s.zero, -s.value)


cdef inline Sign zero_if(Flag condition, Sign s) noexcept nogil:
    """Add the knowledge that the number is zero."""
    return Sign(s.above, s.below, s.zero | condition, select(condition, 0.0, s.value))


cdef inline Sign sign_within(double value, double doubt, Flag exact) noexcept nogil:
    """The sign of a number that is exactly `value`, or else within `doubt` of it."""
    cdef Flag zero = exact & (value == 0)
    doubt = select(exact, 0.0, doubt)
    return Sign(value > doubt, value < -doubt, zero,
                select(fabs(value) > doubt, copysign(1.0, value), select(zero, 0.0, NAN)))


cdef inline Rounded unless(Flag condition, double value, Rounded other) noexcept nogil:
    """A value that needs no arithmetic if the condition holds, and the other if not."""
    return Rounded(select(condition, value, other.value), condition | other.sure)
