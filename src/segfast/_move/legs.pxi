# A body goes in straight legs. The end of each is rounded first, and an exact query then proves
# that no wall blocks the way there. So the plain arithmetic in this folder only proposes: it cannot
# take a body through a wall. It uses no fused operation, so that every CPU proposes the same.

from libc.math cimport fabs

cdef extern from *:
    # How far from a wall a body stops, as a share of its coordinates. It is thousands of times the
    # rounding of a position or of a floor's vertices, so the next leg passes its proof at once.
    const double SKIN "9.094947017729282e-13"  # 2**-40

cdef enum:
    GRAZES = 8  # walls that the shortened leg may meet in turn, before the body stays where it is

cdef struct Body:
    Sweep sweep      # with its radius, which is zero for a point
    Point position
    double skin      # for the largest coordinate that it has reached
    # The last wall that it touched:
    int wall
    Point contact    # on that wall
    Point normal
    bint on_side     # rather than at an end
    bint is_flush    # it stopped at exactly its radius

cdef struct MoveAnswer:
    Point position
    Point motion
    double index
    Point normal


cdef inline Point moved_by(Point p, double factor, Point v) noexcept nogil:
    return Point(p.x + factor * v.x, p.y + factor * v.y, 0.0)


cdef inline Point scaled(double factor, Point v) noexcept nogil:
    return Point(factor * v.x, factor * v.y, 0.0)


cdef inline Point from_to(Point p, Point q) noexcept nogil:
    return step_of(p, q, SEGMENT)


cdef inline Point left_of(Point v) noexcept nogil:
    return Point(-v.y, v.x, 0.0)


cdef inline double dot(Point u, Point v) noexcept nogil:
    return u.x * v.x + u.y * v.y


cdef inline double cross(Point u, Point v) noexcept nogil:
    return u.x * v.y - u.y * v.x


cdef inline double largest(Point v) noexcept nogil:
    return most(fabs(v.x), fabs(v.y))


cdef inline double power_below(double x) noexcept nogil:
    return most(double_of(bits_of(x) >> 52 << 52), 2.0 ** -1022)


cdef Point unit_along(Point start, Point end) noexcept nogil:
    """They must differ."""
    return rough.unit(rounding(False), 2, rough.along(rounding(False), start, end)).point


cdef inline double radius_of(const Body *b) noexcept nogil:
    return b.sweep.band.radius


cdef inline const Wall *wall_of(const Body *b, int wall) noexcept nogil:
    return b.sweep.scene.walls + wall


cdef inline double skin_at(const Body *b, Point p) noexcept nogil:
    return most(b.skin, SKIN * largest(p))


cdef inline double height_of(const Body *b, Point center) noexcept nogil:
    """How far clear of the last contact's tangent the body would be there."""
    return dot(from_to(b.contact, center), b.normal) - radius_of(b)


cdef inline bint can_be_flush(const Body *b, Point *center) noexcept nogil:
    """Along an axis, round numbers let a circle rest at exactly its radius from a wall."""
    center[0] = moved_by(b.contact, radius_of(b), b.normal)
    return (radius_of(b) > 0 and (b.normal.x == 0 or b.normal.y == 0)
            and height_of(b, center[0]) == 0)


cdef inline int can_reach(Body *b, Point target) except -1 nogil:
    """For a circle. Unlike a sweep, this lets it arrive touching a wall."""
    return has_passage(b.sweep.scene, b.position, target, radius_of(b), b.sweep.mask,
                       b.sweep.band.watch)


cdef int wall_before(const Body *b, Point target, bint leaves) except -2 nogil:
    """The first wall on its centre's way. If it `leaves` those that it is on, they do not count."""
    cdef RayQuestion q = RayQuestion(b.position, target, 1.0, b.sweep.mask, 0.0)
    if same(2, b.position, target):
        return NO_WALL
    return first_wall(b.sweep.scene, &q, leaves, True, b.sweep.band.watch)


cdef inline int obstacle_before(Body *b, Point target, rough.Hit *hit) except -2 nogil:
    """The first wall that blocks a leg. The first leg also finds out if the body overlaps one."""
    cdef Sweep *s = &b.sweep
    if radius_of(b) > 0:
        find_obstacle(s, b.position, target)
        if s.best != NO_WALL and not s.overlaps:
            round_obstacle(s, hit)
    else:
        s.best, s.overlaps = wall_before(b, target, False), False
        if s.best != NO_WALL:
            round_through(b.position, target, wall_of(b, s.best), hit)
            s.overlaps = (s.checks_start and hit.t == 0
                          and is_within(b.position, wall_of(b, s.best), 0.0))
            if hit.u == 0 or hit.u == 1:
                s.best = wall_in_front(s, b.position, target, hit.point)
                round_through(b.position, target, wall_of(b, s.best), hit)
    s.checks_start = False
    return s.best


cdef int advance(Body *b, Point target, double *share) except -1 nogil:
    """Go towards a target, and give the share of the way that it got. True if a wall stopped it.

    A body that turns out to overlap a wall stays, with `sweep.overlaps` set.
    """
    cdef rough.Hit hit
    cdef Point flush, leg
    cdef double t
    cdef int attempt, wall
    share[0] = 1.0
    for attempt in range(GRAZES):
        wall = obstacle_before(b, target, &hit)
        if b.sweep.overlaps:
            return False
        if wall == NO_WALL:
            b.position = target
            return attempt > 0
        b.wall, b.contact, b.normal, b.on_side = wall, hit.point, hit.normal, 0 < hit.u < 1
        b.skin = skin_at(b, hit.point)
        b.is_flush = can_be_flush(b, &flush) and can_reach(b, flush)
        if b.is_flush:
            b.position, share[0] = flush, share[0] * hit.t
            return True
        leg = from_to(b.position, target)
        t = hit.t - b.skin / fabs(dot(leg, hit.normal))
        if not t > 0:
            break
        target, share[0] = moved_by(b.position, t, leg), share[0] * t
    share[0] = 0.0
    return True


cdef inline void place_body(Body *b, Point center) noexcept nogil:
    """Put it there with no memory of where it has been."""
    b.position, b.wall, b.normal = center, NO_WALL, Point(NAN, NAN, NAN)
    b.contact, b.on_side = b.normal, False
    b.skin = most(SKIN * most(largest(center), radius_of(b)), 2.0 ** -1070)


cdef inline void start_body(Body *b, Runner *runner, const MoveQuestion *q) noexcept nogil:
    start_sweep(&b.sweep, runner, q)
    b.sweep.through = b.sweep.checks_start = True
    place_body(b, q.center)


cdef inline int put_move(const Body *b, Point motion, void *answer) noexcept nogil:
    (<MoveAnswer *>answer)[0] = MoveAnswer(tidy(b.position), tidy(motion), b.wall, b.normal)
    return True
