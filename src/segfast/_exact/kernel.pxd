# A kernel is a formula, compiled for each arithmetic, with the kinds of its columns. A tier is one
# try at a question in one arithmetic. A question goes through its kernel's tiers in the order
# below, alone or as a row of a batch, and takes the first sure answer. EXACT is always sure.

from libc.stdint cimport uint64_t

from segfast._core.machine cimport HAS_FMA, Flag, bits_of, start_afresh
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.arithmetic.signs cimport Context, Formula, proving
from segfast._exact.columns cimport Columns, Validity, aims_through, through_point, valid, validity

cdef enum Tier:
    FILTER = 1  # plain doubles
    GRID = 2    # plain doubles, with the proof that nothing was rounded
    FINE = 4    # double-double
    PROVEN = 8  # double-double, with that proof
    SEARCH = 16  # not an arithmetic: a search answers each valid row in one go
    EXACT = 32

cdef enum Tiers:  # those that settle enough of a kernel's questions to be worth their time
    DECIDES = FILTER | GRID | FINE | EXACT        # the answer is a code
    MAY_MISS = FILTER | FINE | PROVEN | EXACT     # it is numbers, unless signs show a miss
    CONSTRUCTS = FINE | PROVEN | EXACT            # it is always numbers
    SEARCHES = SEARCH

cdef struct Kernel:
    Columns columns
    Tiers tiers
    Formula rough
    Formula fine
    Formula exact
    Formula screen            # NULL, or a shortcut of screens/filters.pxd in the filter's place
    # NULL, or shortcuts that count as part of the filter, and take what its first test leaves. They
    # are only for kernels of 2D points.
    Formula on_grid           # for round numbers
    Formula direct            # for the usual question that needs more than signs
    # In 2D its filter is sure only if it knows a sign that depends on every coordinate. NaN or
    # infinity makes that sign unknown, so the filter needs no separate test for them.
    bint filter_sees_faults


cdef inline Tiers compact(Tiers tiers) noexcept nogil:
    """PROVEN settles all that FINE does, a third slower. Doing without FINE keeps a wheel small."""
    return <Tiers>(tiers & ~FINE) if tiers & PROVEN else tiers


cdef inline Kernel kernel(
    Columns columns, Tiers tiers, void *rough, void *fine, void *exact
) noexcept nogil:
    """The formulas come as `void *` because each has its own structs for question and answer."""
    if not HAS_FMA:  # double-double code is twice as long there
        tiers = compact(tiers)
    return Kernel(columns, tiers, <Formula>rough, <Formula>fine, <Formula>exact, NULL, NULL, NULL,
                  False)


cdef inline Kernel aimed_through(Kernel k) noexcept nogil:
    """The same cast, for a ray that is given by a point that it passes through."""
    k.columns = through_point(k.columns)
    return k


cdef inline Kernel cast_through(Kernel k) noexcept nogil:
    """The same, and without FINE to keep the wheel small.

    An index's hit uses `aimed_through` instead, since its PROVEN costs much more than its FINE.
    """
    k.tiers = compact(k.tiers)
    return aimed_through(k)


cdef inline Flag try_tier(
    Kernel k, Tier tier, bint lazy, int dim, const void *question, void *answer
) noexcept nogil:
    """Try a tier before EXACT. True means that the question is valid and the answer sure.

    `lazy` lets the formula branch round work that this question does not need, which a vector loop
    cannot do.
    """
    cdef Context cx = Context(prove=tier in (GRID, PROVEN), lazy=lazy,
                              through=aims_through(k.columns),
                              arena=NULL)
    cdef Formula formula = k.fine if tier in (FINE, PROVEN) else k.rough
    cdef Validity v = validity(k.columns, dim, question)
    # NaN or infinity leaves a sign unknown, and no screen is sure of them.
    cdef Flag finite = v.poisoned == 0
    if tier == FILTER and k.screen != NULL:
        formula, finite = k.screen, True
    if tier == FILTER and k.filter_sees_faults and dim == 2:
        finite = True
    return formula(cx, dim, question, answer) & finite & v.sensible


cdef inline Flag try_shortcut(
    Formula shortcut, bint lazy, const void *question, void *answer
) noexcept nogil:
    return shortcut(Context(prove=False, lazy=lazy, through=False, arena=NULL), 2, question, answer)


cdef inline bint looks_round(const double *a, const double *b, const double *c) noexcept nogil:
    """Whether three 2D points have at most 18 significant bits: a guess that `on_grid` will do."""
    cdef uint64_t xs = bits_of(a[0]) | bits_of(b[0]) | bits_of(c[0])
    cdef uint64_t ys = bits_of(a[1]) | bits_of(b[1]) | bits_of(c[1])
    return (xs | ys) << (11 + 18) == 0


cdef inline int answer_by_last_tiers(
    Kernel k, int dim, const void *question, void *answer
) except -1 nogil:
    """The slow path of `answer_one`: check the question, try PROVEN, and then EXACT."""
    if not valid(k.columns, dim, question):
        return False
    # Passed on as pointers, these formulas are compiled once and stay out of the hot path.
    if not out_of_line(k.fine)(proving(aims_through(k.columns)), dim, question, answer):
        exactly(k.exact, aims_through(k.columns), dim, question, answer)
    return True


cdef inline Formula out_of_line(Formula formula) noexcept nogil:
    """Hide from the compiler which formula this is, so that it cannot inline it."""
    cdef volatile Formula hidden = formula
    return hidden


cdef inline int answer_one(Kernel k, int dim, const void *question, void *answer) except -1 nogil:
    """Answer one question, or return False if it is invalid. `k` and `dim` should be constants."""
    if k.tiers & FILTER and try_tier(k, FILTER, True, dim, question, answer):
        return True
    cdef const double *points = <const double *>question
    if (k.on_grid != NULL and looks_round(points, points + 3, points + 6)
            and try_shortcut(k.on_grid, True, question, answer)):
        return True
    if k.direct != NULL and try_shortcut(k.direct, True, question, answer):
        return True
    start_afresh()  # or GCC keeps work for the next tier alive through the first
    cdef Tier second = GRID if k.tiers & GRID else FINE
    if k.tiers & (GRID | FINE) and try_tier(k, second, True, dim, question, answer):
        return True
    return answer_by_last_tiers(k, dim, question, answer)
