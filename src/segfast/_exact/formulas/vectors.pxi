# Vector algebra over Num. `dim` is 2 or 3; in 2D, z is a copy that nothing reads.

cdef struct Vec:
    Num x
    Num y
    Num z

cdef struct Fraction:
    Num top
    Num bottom

cdef struct RoundedPoint:
    Point point
    Flag sure


cdef inline Point nowhere() noexcept nogil:
    """The point that stands for None."""
    return Point(NAN, NAN, NAN)


cdef inline Flag put_sign(Sign s, double *answer) noexcept nogil:
    """Give a sign as the answer, and return whether it is sure."""
    answer[0] = s.value
    return known(s)


cdef inline Num sub(Num x, Num y) noexcept nogil:
    return add(x, neg(y))


cdef inline Vec vector(Context cx, int dim, Point p) noexcept nogil:
    cdef Num x = num(cx, p.x)
    cdef Num z = num(cx, p.z) if dim == 3 else x
    return Vec(x, num(cx, p.y), z)


cdef inline Vec between(Context cx, int dim, Point start, Point end) noexcept nogil:
    """The vector from one input point to another."""
    cdef Num x = diff(cx, end.x, start.x)
    cdef Num z = diff(cx, end.z, start.z) if dim == 3 else x
    return Vec(x, diff(cx, end.y, start.y), z)


cdef inline Vec ray_step(Context cx, int dim, Point origin, Point direction) noexcept nogil:
    """How far a ray goes for each unit of t."""
    return between(cx, dim, origin, direction) if cx.through else vector(cx, dim, direction)


cdef inline Num dot(int dim, Vec u, Vec v) noexcept nogil:
    cdef Num flat = add(mul(u.x, v.x), mul(u.y, v.y))
    return add(flat, mul(u.z, v.z)) if dim == 3 else flat


cdef inline Num length2(int dim, Vec v) noexcept nogil:
    """The squared length."""
    cdef Num flat = add(square(v.x), square(v.y))
    return add(flat, square(v.z)) if dim == 3 else flat


cdef inline Num cross(Vec u, Vec v) noexcept nogil:
    """The 2D cross product: positive if v is counter-clockwise from u."""
    return sub(mul(u.x, v.y), mul(u.y, v.x))


cdef inline Vec wedge(int dim, Vec u, Vec v) noexcept nogil:
    """The cross product as a vector. In 2D only its z counts."""
    cdef Num z = cross(u, v)
    if dim == 2:
        return Vec(z, z, z)
    return Vec(sub(mul(u.y, v.z), mul(u.z, v.y)), sub(mul(u.z, v.x), mul(u.x, v.z)), z)


cdef inline Num close_cross(Vec u, Vec v) noexcept nogil:
    """`cross` of two vectors of `between`, which stays precise if they are all but parallel."""
    return determinant(u.x, u.y, v.x, v.y)


cdef inline Vec close_wedge(int dim, Vec u, Vec v) noexcept nogil:
    """The same for `wedge`."""
    cdef Num z = close_cross(u, v)
    if dim == 2:
        return Vec(z, z, z)
    return Vec(determinant(u.y, u.z, v.y, v.z), determinant(u.z, u.x, v.z, v.x), z)


cdef inline Num area2(int dim, Vec w) noexcept nogil:
    """The squared length of a wedge."""
    return length2(3, w) if dim == 3 else square(w.z)


cdef inline Num dot_wedges(int dim, Vec v, Vec w) noexcept nogil:
    """The dot product of two wedges."""
    return dot(3, v, w) if dim == 3 else mul(v.z, w.z)


cdef inline Sign excess(Fraction x, Fraction y) noexcept nogil:
    """The sign of x - y, for positive bottoms."""
    return sign(sub(mul(x.top, y.bottom), mul(y.top, x.bottom)))


cdef inline Rounded rounded(Fraction x) noexcept nogil:
    return quotient(x.top, x.bottom)


cdef inline Rounded square_root(Context cx, Num top, Num bottom) noexcept nogil:
    """sqrt(top / bottom), for a positive bottom."""
    return surd(num(cx, 0.0), 1, mul(top, bottom), bottom)


cdef inline Rounded moved(Context cx, double start, Num step, Num top, Num bottom) noexcept nogil:
    """start + step * top / bottom."""
    return quotient(add(mul(num(cx, start), bottom), mul(step, top)), bottom)


cdef inline Rounded advance(Context cx, double start, Num step, Num top, Num bottom) noexcept nogil:
    """`moved`, for a `step` that is an input or a difference of two. A zero step gives `start`."""
    return unless(vanishes(step), start, moved(cx, start, step, top, bottom))


cdef inline RoundedPoint assemble(Rounded x, Rounded y, Rounded z) noexcept nogil:
    """A point of three rounded coordinates, which is sure if they all are."""
    return RoundedPoint(tidy(Point(x.value, y.value, z.value)), x.sure & y.sure & z.sure)


cdef inline RoundedPoint point_at(
    Context cx, int dim, Point start, Vec step, Num top, Num bottom
) noexcept nogil:
    """The point of a shape at the parameter top / bottom."""
    return assemble(
        advance(cx, start.x, step.x, top, bottom), advance(cx, start.y, step.y, top, bottom),
        advance(cx, start.z, step.z, top, bottom) if dim == 3 else Rounded(0.0, True))


cdef inline RoundedPoint point_unless(Flag condition, Point p, RoundedPoint other) noexcept nogil:
    """An input point, untouched, if the condition holds, and the other if not."""
    return RoundedPoint(choose(condition, tidy(p), other.point), condition | other.sure)
