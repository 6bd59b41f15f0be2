# Where two shapes of the plane meet: classify from signs, then construct.
#
# With r = b - a, s = d - c and w = c - a, the lines meet at t = (w x s) / (r x s) and
# u = (w x r) / (r x s). So w x s says which side of cd the point a is on, w x s - r x s the same
# for b, and -(r x s) for the far end of a ray or a line. Two shapes that are not on one line meet
# exactly when the ends of each straddle the other.

cdef struct Factors:  # t = t_top / bottom, and u = u_top / bottom
    Vec r
    Vec s
    Num t_top
    Num u_top
    Num bottom

cdef struct Ends:  # which side of the other shape's line each end is on
    Sign start
    Sign end

cdef struct Meeting:  # all the signs that classify a contact
    Factors factors
    Sign turn        # of r x s
    Ends first       # of ab
    Ends second      # of cd
    Flag apart       # surely no contact, and not on one line
    Flag single      # surely one shared point, on distinct lines
    Flag collinear   # surely on one line

cdef struct SharedPart:  # what two shapes on one line share
    Flag meets
    Flag one_point
    Flag bounded     # it has two ends
    Flag along_x     # x measures position on the line; otherwise y does
    Point start
    Point end


cdef inline TwoShapes as_shapes(const TwoSegments *q) noexcept nogil:
    return TwoShapes(q.a, q.b, <int>SEGMENT, q.c, q.d, <int>SEGMENT)


cdef inline Vec direction_of(Context cx, const TwoShapes *q) noexcept nogil:
    """The first shape's r: b - a, or b itself for an AIMED ray."""
    return between(cx, 2, choose(is_a(q.first, AIMED), Point(0.0, 0.0, 0.0), q.a), q.b)


cdef inline Factors factors_of(Context cx, const TwoShapes *q) noexcept nogil:
    cdef Vec r = direction_of(cx, q), s = between(cx, 2, q.c, q.d), w = between(cx, 2, q.a, q.c)
    return Factors(r, s, cross(w, s), cross(w, r), cross(r, s))


cdef inline Factors close_factors_of(Context cx, const TwoShapes *q) noexcept nogil:
    """The same, for tops that are to be rounded. Where a start was computed on the other shape, as
    at a T-junction, nearly all of its top cancels.
    """
    cdef Factors f = factors_of(cx, q)
    cdef Vec w = between(cx, 2, q.a, q.c)
    return Factors(f.r, f.s, close_cross(w, f.s), close_cross(w, f.r), f.bottom)


cdef inline Flag factors(Context cx, int dim, const TwoSegments *q, double *three) noexcept nogil:
    """t_top, u_top and bottom, each correctly rounded."""
    cdef TwoShapes shapes = as_shapes(q)
    cdef Factors f = close_factors_of(cx, &shapes)
    cdef Num one = num(cx, 1.0)
    cdef Rounded t = quotient(f.t_top, one), u = quotient(f.u_top, one)
    cdef Rounded bottom = quotient(f.bottom, one)
    three[0], three[1], three[2] = t.value, u.value, bottom.value
    return t.sure & u.sure & bottom.sure


cdef inline double beyond(double start, double step) noexcept nogil:
    """One coordinate of the point at infinity along a ray."""
    return select(step == 0, start, step * INFINITY)


cdef inline Point second_point(const TwoShapes *q) noexcept nogil:
    """b, or for an AIMED ray a point at infinity that compares as its far end does."""
    return choose(is_a(q.first, AIMED), Point(beyond(q.a.x, q.b.x), beyond(q.a.y, q.b.y), 0.0), q.b)


cdef inline Ends ends_of(
    double shape, Num top, Num bottom, Sign turn, Flag start_is_joint, Flag end_is_joint
) noexcept nogil:
    """The sides that a shape's ends are on. A joint is an end that the other shape has too.

    An end at infinity is on the side that `turn` gives, or if they are parallel, on the start's.
    """
    cdef Sign start = zero_if(start_is_joint, sign(top))
    cdef Sign end = zero_if(end_is_joint, sign(sub(top, bottom)))
    return Ends(choose_sign(is_a(shape, LINE), choose_sign(turn.zero, start, turn), start),
                choose_sign(is_a(shape, SEGMENT), end,
                            choose_sign(turn.zero, start, opposite(turn))))


cdef inline Flag one_sided(Ends e) noexcept nogil:
    """Whether both ends are surely on the same side, and off the line."""
    return e.start.value * e.end.value > 0


cdef inline Flag straddles(Ends e) noexcept nogil:
    """Whether the ends are surely on opposite sides, or one is on the line."""
    return e.start.value * e.end.value <= 0


cdef inline Meeting meeting_of(Context cx, const TwoShapes *q) noexcept nogil:
    return meeting_from(cx, q, factors_of(cx, q))


cdef inline Meeting meeting_from(Context cx, const TwoShapes *q, Factors f) noexcept nogil:
    cdef Meeting m
    cdef Point b = second_point(q)
    # A shared end makes some signs zero, which no bound could show. Levels are full of such joints.
    cdef Flag ac = cx.prove & same(2, q.a, q.c), ad = cx.prove & same(2, q.a, q.d)
    cdef Flag bc = cx.prove & same(2, b, q.c), bd = cx.prove & same(2, b, q.d)
    m.factors = f
    m.turn = zero_if((ac & bd) | (ad & bc), sign(f.bottom))
    m.first = ends_of(q.first, f.t_top, f.bottom, m.turn, ac | ad, bc | bd)
    m.second = ends_of(q.second, f.u_top, f.bottom, m.turn, ac | bc, ad | bd)
    m.apart = one_sided(m.first) | one_sided(m.second)
    m.collinear = m.first.start.zero & m.first.end.zero & m.second.start.zero & m.second.end.zero
    m.single = straddles(m.first) & straddles(m.second) & (not m.collinear)
    return m


cdef inline SharedPart shared_part_of(const TwoShapes *q) noexcept nogil:
    """Intersect two shapes on one line, by comparing one coordinate, signed to grow from a to b."""
    cdef Point b = second_point(q)
    cdef Flag along_x = (q.a.x != b.x) | (q.c.x != q.d.x) | (q.a.x != q.c.x)
    cdef double flip = select(either(along_x, b.x < q.a.x, b.y < q.a.y), -1.0, 1.0)
    cdef double ka = flip * select(along_x, q.a.x, q.a.y), kb = flip * select(along_x, b.x, b.y)
    cdef double kc = flip * select(along_x, q.c.x, q.c.y), kd = flip * select(along_x, q.d.x, q.d.y)
    # Each k is a point's key on the line. cd spans the keys from `tail` to `head`.
    cdef double onward = select(kd > kc, INFINITY, -INFINITY)
    cdef double tail = select(is_a(q.second, LINE), -onward, kc)
    cdef double head = select(is_a(q.second, SEGMENT), kd, onward)
    cdef double low = most(select(is_a(q.first, LINE), -INFINITY, ka), least(tail, head))
    cdef double high = least(select(is_a(q.first, SEGMENT), kb, INFINITY), most(tail, head))

    # Without a low end, the high end is the point; without either, a is.
    cdef double key = select(low > -INFINITY, low, select(high < INFINITY, high, ka))
    return SharedPart(
        low <= high, low == high, (low > -INFINITY) & (high < INFINITY), along_x,
        tidy(choose(key == ka, q.a, choose(key == kc, q.c, choose(key == kd, q.d, b)))),
        tidy(choose(high == ka, q.a, choose(high == kc, q.c, choose(high == kd, q.d, b)))))


cdef inline Flag intersects(Context cx, int dim, const TwoShapes *q, double *truth) noexcept nogil:
    cdef Meeting m = meeting_of(cx, q)
    cdef Flag meets = m.single
    if m.collinear | (not cx.lazy):
        meets = meets | (m.collinear & shared_part_of(q).meets)
    truth[0] = select(meets, 1.0, 0.0)
    return m.apart | m.single | m.collinear


cdef inline Fraction position_in(
    Context cx, SharedPart shared, Point start, Vec step
) noexcept nogil:
    """The parameter of the start of a shared part, on one of its shapes."""
    return Fraction(diff(cx, select(shared.along_x, shared.start.x, shared.start.y),
                         select(shared.along_x, start.x, start.y)),
                    pick(shared.along_x, step.x, step.y))


cdef inline Rounded parameter(
    Context cx, Meeting m, SharedPart shared, Ends ends, Point start, Vec step, Num top
) noexcept nogil:
    """Where the shared point is on one of the shapes."""
    cdef Fraction along = position_in(cx, shared, start, step)
    cdef Rounded t = quotient(pick(m.collinear, along.top, top),
                              pick(m.collinear, along.bottom, m.factors.bottom))
    return unless(either(m.collinear, vanishes(along.top), ends.start.zero), 0.0,
                  unless(m.single & ends.end.zero, 1.0, t))


cdef inline RoundedPoint crossing_point(Context cx, const TwoShapes *q, Meeting m) noexcept nogil:
    """Where two distinct lines cross. An end, or a coordinate that is constant, is copied."""
    cdef Factors f = m.factors
    cdef RoundedPoint p = assemble(
        unless(vanishes(f.s.x), q.c.x, advance(cx, q.a.x, f.r.x, f.t_top, f.bottom)),
        unless(vanishes(f.s.y), q.c.y, advance(cx, q.a.y, f.r.y, f.t_top, f.bottom)),
        Rounded(0.0, True))
    p = point_unless(m.first.start.zero, q.a, point_unless(m.first.end.zero, q.b, p))
    return point_unless(m.second.start.zero, q.c, point_unless(m.second.end.zero, q.d, p))


cdef inline Flag construct(
    Context cx, const TwoShapes *q, Meeting m, bint whole, Intersection *out
) noexcept nogil:
    """Find the point, and with `whole` the kind, the end and the parameters too."""
    cdef Flag has_point = same(2, q.c, q.d) | (vanishes(m.factors.r.x) & vanishes(m.factors.r.y))
    cdef Flag missed = m.apart & ((not whole) | has_point | known(m.turn))
    out[0] = Intersection(select(m.turn.zero & (not has_point), <int>PARALLEL, <int>MISS),
                          nowhere(), nowhere(), NAN, NAN)
    if not builds(cx, m.single | m.collinear):
        return missed

    cdef SharedPart shared = SharedPart(False, False, False, False, q.a, q.a)
    if builds(cx, m.collinear):
        shared = shared_part_of(q)
    cdef Flag along = m.collinear & shared.meets
    cdef Flag meets = m.single | along
    cdef RoundedPoint p = point_unless(m.collinear, shared.start, crossing_point(cx, q, m))
    missed = missed | (m.collinear & (not shared.meets))
    out.point = choose(meets, p.point, nowhere())
    if not whole:
        return missed | (meets & p.sure)

    cdef Rounded t = parameter(cx, m, shared, m.first, q.a, m.factors.r, m.factors.t_top)
    cdef Rounded u = parameter(cx, m, shared, m.second, q.c, m.factors.s, m.factors.u_top)
    cdef Flag at_end = (m.first.start.zero | m.first.end.zero
                        | m.second.start.zero | m.second.end.zero)
    out.kind = select(m.collinear & (not has_point), <int>COLLINEAR, out.kind)
    out.kind = select(along, select(shared.one_point, <int>TOUCH, <int>OVERLAP), out.kind)
    out.kind = select(m.single, select(at_end, <int>TOUCH, <int>CROSS), out.kind)
    out.end = choose(along, choose(shared.bounded, shared.end, nowhere()), out.point)
    out.t = select(meets, t.value, NAN)
    out.u = select(meets, u.value, NAN)
    return missed | (meets & p.sure & t.sure & u.sure)


cdef inline Flag intersection(
    Context cx, int dim, const TwoShapes *q, Intersection *out
) noexcept nogil:
    return construct(cx, q, meeting_from(cx, q, close_factors_of(cx, q)), True, out)


cdef inline Flag intersection_point(
    Context cx, int dim, const TwoShapes *q, Point *point
) noexcept nogil:
    cdef Intersection found
    cdef Flag sure = construct(cx, q, meeting_of(cx, q), False, &found)
    point[0] = found.point
    return sure


# Two segments are by far the commonest shapes, so they are compiled apart, without the others.


cdef inline Flag segments_intersect(
    Context cx, int dim, const TwoSegments *q, double *truth
) noexcept nogil:
    cdef TwoShapes shapes = as_shapes(q)
    return intersects(cx, dim, &shapes, truth)


cdef inline Flag segments_point(
    Context cx, int dim, const TwoSegments *q, Point *point
) noexcept nogil:
    cdef TwoShapes shapes = as_shapes(q)
    return intersection_point(cx, dim, &shapes, point)
