# The comparisons of a 2D search: which of two walls a line meets first, or which is nearer.
# These run one at a time, so unlike the other formulas they may branch.

cdef struct EntryAndLimit:
    TwoShapes shapes
    double limit

cdef struct RivalEntries:  # the same ray or segment against two walls, both of which it meets
    TwoShapes mine
    TwoShapes other

cdef struct RivalWalls:
    Point p
    Wall mine
    Wall other

cdef struct LineAndBase:
    Point a
    Point b
    double shape  # SEGMENT or AIMED
    Point base
    double unit

cdef struct Entry:  # where the first shape first meets the second
    Flag meets
    Flag sure
    Fraction t  # with a positive bottom


cdef inline Entry entry_of(Context cx, const TwoShapes *q) noexcept nogil:
    cdef Meeting m = meeting_of(cx, q)
    cdef Fraction t = Fraction(m.factors.t_top, m.factors.bottom)
    cdef Sign direction = m.turn
    cdef Flag meets = m.single
    cdef SharedPart shared
    if m.collinear:
        shared = shared_part_of(q)
        meets = shared.meets
        t = position_in(cx, shared, q.a, m.factors.r)
        direction = sign(t.bottom)
    if direction.below:
        t = Fraction(neg(t.top), neg(t.bottom))
    return Entry(meets, m.apart | ((m.single | m.collinear) & known(direction)), t)


cdef inline Flag put_time(Entry e, double *t) noexcept nogil:
    """The entry's t, or NaN if there is none."""
    cdef Rounded time = rounded(e.t) if e.meets else Rounded(NAN, True)
    t[0] = time.value
    return e.sure & time.sure


cdef inline Flag put_order(Context cx, Entry e, double limit, double *order) noexcept nogil:
    """The sign of the entry's t less the limit, or NaN if there is none."""
    order[0] = select(e.meets, -1.0, NAN)
    if not e.meets or limit == INFINITY:
        return e.sure
    return e.sure & put_sign(sign(sub(e.t.top, mul(num(cx, limit), e.t.bottom))), order)


cdef inline Flag entry_time(Context cx, int dim, const TwoShapes *q, double *t) noexcept nogil:
    """The rounded t at which the first shape, which must have length, meets the second, or NaN."""
    return put_time(entry_of(cx, q), t)


cdef inline Flag enters(Context cx, int dim, const EntryAndLimit *q, double *order) noexcept nogil:
    """The sign of that t less a limit, or NaN if they do not meet."""
    return put_order(cx, entry_of(cx, &q.shapes), q.limit, order)


cdef inline Flag sooner(Context cx, int dim, const RivalEntries *q, double *order) noexcept nogil:
    """The sign of the t of `mine` less that of `other`."""
    cdef Entry mine = entry_of(cx, &q.mine), other = entry_of(cx, &q.other)
    return mine.sure & other.sure & put_sign(excess(mine.t, other.t), order)


cdef inline Flag height(Context cx, int dim, const LineAndBase *q, double *units) noexcept nogil:
    """How many units above the base point a line passes. The line must not be vertical."""
    cdef TwoShapes line = TwoShapes(q.a, q.b, q.shape, q.base, q.base, <int>SEGMENT)
    cdef Vec r = direction_of(cx, &line)
    cdef Rounded above = quotient(cross(r, between(cx, 2, q.base, q.a)), mul(r.x, num(cx, q.unit)))
    units[0] = above.value
    return above.sure


cdef inline Flag within(
    Context cx, int dim, const PointAndSegment *q, double *order
) noexcept nogil:
    """The sign of the point's distance less `tol`."""
    cdef Clamp place = projection(cx, 2, q.p, q.a, q.b, <int>SEGMENT)
    cdef Fraction gap = distance2(cx, 2, q.p, q.a, q.b, place)
    return place.sure & put_sign(sign(sub(gap.top, mul(square(num(cx, q.tol)), gap.bottom))), order)


cdef inline Flag nearer(Context cx, int dim, const RivalWalls *q, double *order) noexcept nogil:
    """The sign of the distance of `mine` from the point less that of `other`."""
    cdef Point a = start_of(&q.mine), b = end_of(&q.mine)
    cdef Point c = start_of(&q.other), d = end_of(&q.other)
    cdef Clamp mine = projection(cx, 2, q.p, a, b, <int>SEGMENT)
    cdef Clamp other = projection(cx, 2, q.p, c, d, <int>SEGMENT)
    if not (mine.sure and other.sure):
        return False
    if ((mine.at_start or mine.at_end) and (other.at_start or other.at_end)
            and same(2, choose(mine.at_end, b, a), choose(other.at_end, d, c))):
        order[0] = 0.0  # both are nearest at the corner that they share
        return True
    return put_sign(excess(distance2(cx, 2, q.p, a, b, mine), distance2(cx, 2, q.p, c, d, other)),
                    order)
