# tuning: predicates
"""The exact predicates on a ball or a capsule and a triangle, and the rounding of their contact."""

from segfast._core.machine cimport Flag
from segfast._exact.arithmetic cimport exact, fine, rough
from segfast._exact.arithmetic.bignum cimport exactly
from segfast._exact.arithmetic.signs cimport Formula, proving
from segfast._exact.bodies cimport SHAFT, Encounter, Verdict, encounter_of
from segfast._exact.questions cimport LESS, NEVER
from segfast._exact.shapes cimport is_origin


cdef Flag rough_verdict(const Encounter *q, bint through, Verdict *verdict) noexcept nogil:
    return rough.pairing_verdict(proving(through), 3, q, verdict)


cdef Flag fine_verdict(const Encounter *q, bint through, Verdict *verdict) noexcept nogil:
    return fine.pairing_verdict(proving(through), 3, q, verdict)


cdef int is_nearest(
    const BodyCast *cast, const Triangle *t, Pairing p, bint moves, Verdict *verdict
) except -1 nogil:
    cdef Encounter q = encounter_of(cast, t, p)
    q.moves = moves
    if not (rough_verdict(&q, cast.through, verdict) or fine_verdict(&q, cast.through, verdict)):
        exactly(<Formula>exact.pairing_verdict, cast.through, 3, &q, verdict)
    return verdict.order == verdict.order


cdef int find_nearest(
    const BodyCast *cast, const Triangle *t, Pairing *p, bint moves, Verdict *verdict
) except -1 nogil:
    """Try the guess, and then every pairing."""
    cdef int sides, corner, end, first_end = 1 if is_origin(3, cast.axis) else -1
    if p.sides != PIERCED and is_nearest(cast, t, p[0], moves, verdict):
        return True
    for sides in range(2, -1, -1):
        for corner in range(1 if sides == 2 else 3):
            for end in range(first_end, 2):
                p[0] = Pairing(corner, sides, end)
                if (sides < 2 or end != SHAFT) and is_nearest(cast, t, p[0], moves, verdict):
                    return True
    p.sides = PIERCED
    return False


cdef Order standing_order(
    const BodyCast *cast, const Triangle *t, Pairing *p, bint *is_nearing
) except FAILED nogil:
    cdef Verdict verdict
    if not find_nearest(cast, t, p, False, &verdict):
        is_nearing[0] = False
        return <Order>(LESS * (cast.radius > 0))
    is_nearing[0] = verdict.nearing > 0
    return <Order><int>verdict.order


cdef Order blocking_order(const BodyCast *cast, const Triangle *t, Pairing *p) except FAILED nogil:
    cdef Verdict verdict
    return <Order><int>verdict.order if find_nearest(cast, t, p, True, &verdict) else NEVER


cdef int round_touch(
    const BodyCast *cast, const Triangle *t, Pairing p, bint moves, unsigned wanted, Touch *touch
) except -1 nogil:
    cdef Encounter q = encounter_of(cast, t, p)
    q.moves, q.wanted = moves, wanted
    if not fine.touch_numbers(proving(cast.through), 3, &q, touch):
        q.wanted = touch.unsure
        exactly(<Formula>exact.touch_numbers, cast.through, 3, &q, touch)
    return 0
