# The single calls. They are re-exported as they are: another frame would cost as much as the
# geometry. Each begins by leaving any floating-point mode that the host has switched on.
# Infinity is spelled 1e999, since `inspect` can read only literals in a compiled signature.

from libc.math cimport isnan

from segfast._kernels.machine cimport in_default_mode, odd_mode, rarely
from segfast._kernels.query cimport *
from segfast._kernels.tiers cimport answer
from segfast._scalar.read cimport as_tuple, read_number, read_point, read_shape
from segfast._scalar.records cimport Approach, Closest, Intersection, PlaneHit

from segfast._scalar.read import as_length, as_point

include "../_kernels/probe.pxi"

# The module outlives a purge of sys.modules, so the enumerations kept here keep their identity.
cdef dict loaded = {}


def enumeration(str name):
    """Location or Contact."""
    return type(member(name, 0))


cdef inline object member(str name, double code):
    members = loaded.get(name)
    if rarely(members is None):
        from segfast._scalar import codes
        members = loaded.setdefault(name, tuple(sorted(getattr(codes, name))))
    return (<tuple>members)[<int>code + 2]


cdef int reject(int op, int dim, const Query *q, str arguments) except -1:
    """Raise the error for an invalid query. `arguments` names its points, then its radius."""
    cdef Point[4] points = [q.a, q.b, q.c, q.d]
    cdef int count = point_count(op), i
    names = arguments.split()
    for i in range(count):
        as_point(as_tuple(dim, points[i]), names[i])
    if len(names) > count:
        as_length(q.radius, names[count])
    if op in (RAYCAST_BOX, RAYCAST_SPHERE, RAYCAST_PLANE):
        as_length(q.limit, "max_t", True)
        if is_origin(dim, q.b):
            raise ValueError("direction must not be zero")
        if op == RAYCAST_PLANE:
            raise ValueError("normal must not be zero")
        raise ValueError(f"lo must not exceed hi on any axis, but lo is {as_tuple(dim, q.c)} "
                         f"and hi is {as_tuple(dim, q.d)}")
    pair = "a and b"
    if op != CLOSEST_POINT and has_direction(dim, q.first, q.a, q.b):
        pair = "c and d"
    raise ValueError(f"{pair} are equal, so a ray or line through them has no direction")


cdef inline int ask(int op, int dim, const Query *q, Answer *out, str arguments) except -1:
    return 0 if answer(op, dim, q, out) else reject(op, dim, q, arguments)


cdef inline int ask_any(int op, int dim, const Query *q, Answer *out, str arguments) except -1:
    """Compile a call that takes both dimensions once for each."""
    return ask(op, 2, q, out, arguments) if dim == 2 else ask(op, 3, q, out, arguments)


cdef inline int read_pair(a, b, c, d, first, second, int dim, Query *q) except -1:
    dim = read_point(a, "a", dim, &q.a)
    read_point(b, "b", dim, &q.b)
    read_point(c, "c", dim, &q.c)
    read_point(d, "d", dim, &q.d)
    q.first, q.second = read_shape(first, "first"), read_shape(second, "second")
    return dim


cdef inline int ask_pair(int op, a, b, c, d, first, second, Answer *out) except -1:
    cdef Query q
    read_pair(a, b, c, d, first, second, 2, &q)
    if q.first == SEGMENT and q.second == SEGMENT:  # compiled apart, without the other shapes
        return ask(op, 2, &q, out, "a b c d")
    return ask(op, 2, &q, out, "a b c d")


cdef inline int read_point_and_shape(p, a, b, Query *q) except -1:
    cdef int dim = read_point(p, "p", 0, &q.a)
    read_point(a, "a", dim, &q.b)
    return read_point(b, "b", dim, &q.c)


cdef inline int locate(p, a, b, tol, Answer *out) except -1:
    cdef Query q
    cdef int dim = read_point_and_shape(p, a, b, &q)
    q.radius = read_number(tol, "tol")
    if q.radius == 0:
        return ask_any(CLASSIFY, dim, &q, out, "p a b")
    return locate_near(dim, &q, out)


cdef int locate_near(int dim, const Query *q, Answer *out) except -1:
    return ask_any(CLASSIFY_NEAR, dim, q, out, "p a b tol")


cdef inline int read_ray(origin, direction, max_t, int dim, Query *q) except -1:
    q.limit = read_number(max_t, "max_t")
    return read_point(direction, "direction", read_point(origin, "origin", dim, &q.a), &q.b)


def orient(a, b, c):
    """1 if the 2D points a, b, c turn counter-clockwise (y up), -1 if clockwise, 0 if collinear.

    Exact. NaN or infinity is a ValueError, here and in every other single call.
    """
    if odd_mode():
        return in_default_mode(orient, (a, b, c), {})
    cdef Query q
    cdef Answer out
    read_point(a, "a", 2, &q.a)
    read_point(b, "b", 2, &q.b)
    read_point(c, "c", 2, &q.c)
    ask(ORIENT, 2, &q, &out, "a b c")
    return <int>out.code


def classify_point(p, a, b, *, tol=0.0):
    """The Location of p against the segment ab, in 2D or 3D. Exact, with or without `tol`.

    Within the distance `tol` of an end gives that end (the nearer, START on a tie); of the
    segment, INSIDE; of its line, BEFORE or AFTER. If a == b, p is START or OFF_LINE.
    """
    if odd_mode():
        return in_default_mode(classify_point, (p, a, b), {"tol": tol})
    cdef Answer out
    locate(p, a, b, tol, &out)
    return member("Location", out.code)


def on_segment(p, a, b, *, tol=0.0):
    """Whether p is within the distance `tol` of the segment ab, ends included, in 2D or 3D.

    Exact. A computed point is rarely exactly on its segment, so give it a `tol`.
    """
    if odd_mode():
        return in_default_mode(on_segment, (p, a, b), {"tol": tol})
    cdef Answer out
    locate(p, a, b, tol, &out)
    return out.code > 0


def factors(a, b, c, d):
    """(w x s, w x r, r x s) for r = b - a, s = d - c and w = c - a, each correctly rounded.

    Before rounding, t and u are the first two over the third. Factors can underflow or overflow,
    so leave decisions to `intersection`.
    """
    if odd_mode():
        return in_default_mode(factors, (a, b, c, d), {})
    cdef Answer out
    ask_pair(FACTORS, a, b, c, d, "segment", "segment", &out)
    return out.t, out.u, out.distance


def intersects(a, b, c, d, *, first="segment", second="segment"):
    """Whether the 2D shapes ab and cd share a point. Exact.

    Each is a "segment", a "ray" or a "line". Ends count, and a zero-length segment is a point.
    """
    if odd_mode():
        return in_default_mode(intersects, (a, b, c, d), {"first": first, "second": second})
    cdef Answer out
    ask_pair(INTERSECTS, a, b, c, d, first, second, &out)
    return out.code > 0


def intersection_point(a, b, c, d, *, first="segment", second="segment"):
    """Where the 2D shapes ab and cd meet, correctly rounded, or None if they do not.

    For an overlap it is the first shared point on the way from a to b.
    """
    if odd_mode():
        return in_default_mode(intersection_point, (a, b, c, d), {"first": first, "second": second})
    cdef Answer out
    ask_pair(INTERSECTION_POINT, a, b, c, d, first, second, &out)
    return None if isnan(out.p.x) else as_tuple(2, out.p)


def intersection(a, b, c, d, *, first="segment", second="segment"):
    """How the 2D shapes ab and cd meet: an Intersection(kind, point, end, t, u).

    The kind is exact and the numbers are correctly rounded, so a CROSS can have t == 1.0. A
    zero-length segment gives TOUCH or MISS.
    """
    if odd_mode():
        return in_default_mode(intersection, (a, b, c, d), {"first": first, "second": second})
    cdef Answer out
    ask_pair(INTERSECTION, a, b, c, d, first, second, &out)
    cdef Intersection result = Intersection.__new__(Intersection)
    result.dim, result.kind = 2, member("Contact", out.code)
    if out.code > 0:
        result.point = result.end = as_tuple(2, out.p)
        result.t, result.u = out.t, out.u
    if out.code == OVERLAP:
        result.end = None if isnan(out.q.x) else as_tuple(2, out.q)
    return result


def closest_point(p, a, b, *, kind="segment"):
    """The point of the shape ab nearest to p, in 2D or 3D: a Closest(point, t, distance).

    All three are correctly rounded. A zero-length segment gives a, with t == 0.
    """
    if odd_mode():
        return in_default_mode(closest_point, (p, a, b), {"kind": kind})
    cdef Query q
    cdef Answer out
    cdef int dim = read_point_and_shape(p, a, b, &q)
    q.first = read_shape(kind, "kind")
    ask_any(CLOSEST_POINT, dim, &q, &out, "p a b")
    cdef Closest result = Closest.__new__(Closest)
    result.dim, result.p, result.t, result.distance = dim, out.p, out.t, out.distance
    return result


def closest_approach(a, b, c, d, *, first="segment", second="segment"):
    """The closest points of ab and cd, in 2D or 3D: an Approach(point_a, point_b, t, u, distance).

    All are correctly rounded, so the distance is 0 if the shapes meet. Of equally close pairs,
    the one whose `point_a` is nearest to a is returned.
    """
    if odd_mode():
        return in_default_mode(closest_approach, (a, b, c, d), {"first": first, "second": second})
    cdef Query q
    cdef Answer out
    cdef int dim = read_pair(a, b, c, d, first, second, 0, &q)
    ask_any(CLOSEST_APPROACH, dim, &q, &out, "a b c d")
    cdef Approach result = Approach.__new__(Approach)
    result.dim, result.p, result.q = dim, out.p, out.q
    result.t, result.u, result.distance = out.t, out.u, out.distance
    return result


def raycast_box(origin, direction, lo, hi, *, max_t=1e999):
    """(t_enter, t_exit), the part of [0, max_t] that a ray spends in a closed box, or None.

    In 2D or 3D; t counts lengths of `direction`. Hit or miss is exact, grazes and flat boxes
    included, and both numbers are correctly rounded.
    """
    if odd_mode():
        return in_default_mode(raycast_box, (origin, direction, lo, hi), {"max_t": max_t})
    cdef Query q
    cdef Answer out
    cdef int dim = read_ray(origin, direction, max_t, 0, &q)
    read_point(lo, "lo", dim, &q.c)
    read_point(hi, "hi", dim, &q.d)
    ask_any(RAYCAST_BOX, dim, &q, &out, "origin direction lo hi")
    return None if isnan(out.t) else (out.t, out.u)


def raycast_sphere(origin, direction, center, radius, *, max_t=1e999):
    """(t_enter, t_exit), the part of [0, max_t] that a ray spends in a closed ball, or None.

    In 2D or 3D; t counts lengths of `direction`. Hit or miss is exact, a tangent ray hits, and
    both numbers are correctly rounded.
    """
    if odd_mode():
        return in_default_mode(raycast_sphere, (origin, direction, center, radius),
                               {"max_t": max_t})
    cdef Query q
    cdef Answer out
    cdef int dim = read_ray(origin, direction, max_t, 0, &q)
    read_point(center, "center", dim, &q.c)
    q.radius = read_number(radius, "radius")
    ask_any(RAYCAST_SPHERE, dim, &q, &out, "origin direction center radius")
    return None if isnan(out.t) else (out.t, out.u)


def raycast_plane(origin, direction, point, normal, *, max_t=1e999):
    """Where a 3D ray meets a plane, from either side: a PlaneHit(t, point), or None.

    Hit or miss is exact and the numbers are correctly rounded. A ray in the plane hits at 0.
    """
    if odd_mode():
        return in_default_mode(raycast_plane, (origin, direction, point, normal), {"max_t": max_t})
    cdef Query q
    cdef Answer out
    read_ray(origin, direction, max_t, 3, &q)
    read_point(point, "point", 3, &q.c)
    read_point(normal, "normal", 3, &q.d)
    ask(RAYCAST_PLANE, 3, &q, &out, "origin direction point normal")
    if isnan(out.t):
        return None
    cdef PlaneHit result = PlaneHit.__new__(PlaneHit)
    result.dim, result.t, result.p = 3, out.t, out.p
    return result


# A pickle must name the package: this module may be for a CPU that the reader does not have.
for call in (orient, classify_point, on_segment, factors, intersects, intersection_point,
             intersection, closest_point, closest_approach, raycast_box, raycast_sphere,
             raycast_plane):
    call.__module__ = "segfast"
