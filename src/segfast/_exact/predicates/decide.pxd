# Asking one question of the first arithmetic that is sure, for the modules of exact comparisons.

from segfast._core.machine cimport NAN
from segfast._exact.arithmetic cimport rough
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.arithmetic.bound cimport is_exact
from segfast._exact.arithmetic.signs cimport Formula, proving
from segfast._exact.questions cimport FAILED, NEVER, Order
from segfast._exact.screens.walls cimport Span, rounded_from

cdef struct Formulas:  # one formula in each arithmetic
    void *rough        # or NULL, if it constructs numbers
    void *fine
    void *exact


cdef inline int decide(
    Formulas f, bint through, const void *question, void *answer
) except -1 nogil:
    if f.rough != NULL and (<Formula>f.rough)(proving(through), 3, question, answer):
        return 0
    if not (<Formula>f.fine)(proving(through), 3, question, answer):
        exactly(<Formula>f.exact, through, 3, question, answer)
    return 0


cdef inline Order order_of(Formulas f, bint through, const void *question) except FAILED nogil:
    """For a formula that gives a sign, or NaN for a miss."""
    cdef double sign
    decide(f, through, question, &sign)
    return <Order><int>sign if sign == sign else NEVER


cdef inline int span_of_entry(
    rough.Entry e, Formulas time, bint through, const void *question, Span *t
) except -1 nogil:
    """Bounds on a t: within an ulp or two, equal if it is a round number, and NaN for a miss.

    `e` is the entry in plain doubles with the proof, and `time` rounds it if that is not enough.
    """
    cdef rough.Num back
    cdef double rounded = NAN
    if e.sure and e.meets and is_exact(e.t.top.bound) and is_exact(e.t.bottom.bound):
        # As on a tile map. Division rounds exact operands correctly, and a product checks it.
        rounded = e.t.top.value / e.t.bottom.value
        back = rough.mul(rough.num(proving(False), rounded), e.t.bottom)
        if is_exact(back.bound) and back.value == e.t.top.value:
            t[0] = Span(rounded, rounded)
            return 0
    elif e.meets or not e.sure:
        decide(time, through, question, &rounded)
    t[0] = rounded_from(rounded) if rounded == rounded else Span(NAN, NAN)
    return 0
