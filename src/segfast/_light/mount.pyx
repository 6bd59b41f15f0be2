"""Finding the walls that a light is mounted on, and the sector that it faces. See mount.pxd."""

from libc.float cimport DBL_MAX
from libc.math cimport fabs
from libc.string cimport memmove

from segfast._core.interrupts cimport tick
from segfast._core.layers cimport sees
from segfast._exact.predicates.walls cimport is_within, side_of
from segfast._exact.shapes cimport end_of, start_of, wall_between
from segfast._grid.cells cimport Box, box_of, least, most, overlap
from segfast._grid.offers.outward cimport Quadrant, offer_outward
from segfast._grid.scene cimport JUDGING
from segfast._light.envelope cimport Stretch, stretches_in
from segfast._light.headings cimport TO_POINT, along, has_less_angle, tip_of, towards

# A wall's tolerance, as a share of its largest coordinate. It is at least 256 ulps, which also
# covers origin + t * direction for a ray from much further out than the wall.
cdef double ROUNDING = 2.0 ** -44
# Its limit, as a share of the reach. Without one, a floor from -1e18 to 1e18 would hold every lamp.
cdef double WIDEST_ROUNDING = 2.0 ** -10

cdef struct MountSearch:
    Quadrant quadrant
    Light *light
    Mount *mount
    Heading facing
    bint has_spoke


cdef inline Box box_about(Point p, double half) noexcept nogil:
    """Rounding is monotonic, so this holds every double that the true box does."""
    cdef Wall diagonal = Wall(p.x - half, p.y - half, p.x + half, p.y + half)
    return box_of(&diagonal)


cdef bint passes_near(const Wall *w, Point p, double distance) except -1 nogil:
    cdef Box bounds = box_of(w), spot = box_about(p, distance)
    return overlap(&bounds, &spot) and is_within(p, w, distance)


cdef inline double tolerance_in(Box b, double reach) noexcept nogil:
    """The tolerance of a wall with this bounding box. That of any wall inside it is no larger."""
    cdef double size = most(most(fabs(b.lo[0]), fabs(b.hi[0])), most(fabs(b.lo[1]), fabs(b.hi[1])))
    return least(ROUNDING * size, WIDEST_ROUNDING * reach)


cdef int judge_tolerance(Quadrant *quadrant, int wall) except -1 nogil:
    """The mount's is the largest tolerance of any wall that is within its own of the origin."""
    cdef MountSearch *s = <MountSearch *>quadrant
    cdef const Wall *w = s.light.scene.walls + wall
    cdef double tolerance = tolerance_in(box_of(w), s.light.reach)
    if (tolerance > s.mount.tolerance and sees(s.light.scene.layers, s.light.mask, wall)
            and passes_near(w, s.light.origin, tolerance)):
        s.mount.tolerance = tolerance
    return tick(&s.light.watch, 4 * JUDGING)


cdef bint comes_first(
    const Light *light, const Heading *start, const Heading *a, const Heading *b
) except -1 nogil:
    """Whether a comes strictly before b, counter-clockwise from `start`, which is itself first."""
    cdef bint a_wraps = has_less_angle(light, a, start), b_wraps = has_less_angle(light, b, start)
    return b_wraps if a_wraps != b_wraps else has_less_angle(light, a, b)


cdef inline bint holds(const Light *light, const Arc *arc, const Heading *h) except -1 nogil:
    """An arc holds its start, and not its stop."""
    return comes_first(light, &arc.start, h, &arc.stop)


cdef inline bint is_full_turn(const Light *light, const Arc *arc) except -1 nogil:
    """Whether its ends are one direction, as a sector's are while only one spoke is known."""
    return not holds(light, arc, &arc.start)


cdef int add_spoke(MountSearch *s, Wall w) except -1 nogil:
    """Narrow the sector by the spoke to a wall's end, unless that end is at the origin.

    A spoke exactly along `facing` becomes the sector's start, so the light is on its left.
    """
    cdef Mount *m = s.mount
    cdef Heading spoke = towards(end_of(&w))
    cdef Wall end = wall_between(end_of(&w), end_of(&w))
    if passes_near(&end, s.light.origin, m.tolerance):
        return 0
    if not s.has_spoke:
        s.has_spoke, m.sector, m.start_wall, m.stop_wall = True, Arc(spoke, spoke), w, w
    elif is_full_turn(s.light, &m.sector) or holds(s.light, &m.sector, &spoke):
        # The spoke cuts the sector in two, and the part that holds `facing` is kept.
        if comes_first(s.light, &m.sector.start, &s.facing, &spoke):
            m.sector.stop, m.stop_wall = spoke, w
        else:
            m.sector.start, m.start_wall = spoke, w
    return 0


cdef int judge_spokes(Quadrant *quadrant, int wall) except -1 nogil:
    cdef MountSearch *s = <MountSearch *>quadrant
    cdef Light *light = s.light
    cdef const Wall *w = light.scene.walls + wall
    cdef Mount *m = s.mount
    if sees(light.scene.layers, light.mask, wall) and passes_near(w, light.origin, m.tolerance):
        m.is_bent = m.is_bent or not passes_near(w, light.origin, 0.0)
        add_spoke(s, wall_between(end_of(w), start_of(w)))
        add_spoke(s, w[0])
    return tick(&light.watch, 4 * JUDGING)


cdef int find_mount(Light *light, Point facing, Mount *mount) except -1 nogil:
    cdef MountSearch s
    s.light, s.mount, s.facing, s.has_spoke = light, mount, along(facing), False
    # A wall that sticks out of the root grid's box is a stray, and those are always offered.
    cdef double widest = tolerance_in(light.scene.grids.box, light.reach)
    s.quadrant = Quadrant(box_about(light.origin, widest), [0, 0], NULL, judge_tolerance)
    offer_outward(light.scene.grids, &s.quadrant)
    s.quadrant.box, s.quadrant.judge = box_about(light.origin, mount.tolerance), judge_spokes
    offer_outward(light.scene.grids, &s.quadrant)
    mount.has_sector = s.has_spoke and not is_full_turn(light, &mount.sector)
    return 0


cdef int shared_arcs(const Light *light, const Arc *a, const Arc *b, Arc *shared) except -1 nogil:
    # Each starts where one of a and b starts inside the other, and ends at the next of their stops.
    cdef int count = 0, k
    if holds(light, b, &a.start):
        shared[count].start, count = a.start, count + 1
    if holds(light, a, &b.start) and comes_first(light, &a.start, &a.start, &b.start):
        shared[count].start, count = b.start, count + 1
    for k in range(count):
        shared[k].stop = (a if comes_first(light, &shared[k].start, &a.stop, &b.stop) else b).stop
    return count


# Slivers. The edge of a sector runs along a wall, but up to a rounding away from it. There it can
# slip under the foot of a partition, and would draw a long spike of no width through the next room:
#
#                  lit      |     dark
#          o . . . . . . . .f. . . . . . . . .   the sector's edge, from the origin o
#     ======================================     the wall
#
# So the light starts at the last corner f that is within the tolerance of the wall's line. What is
# dropped is either thinner than the tolerance, or seen through a gap that is.

cdef inline double nudged(double x, double step, bint rises) noexcept nogil:
    return least(x + step, DBL_MAX) if rises else most(x - step, -DBL_MAX)


cdef bint grazes(
    Point origin, double tolerance, const Wall *w, int lit_side, const Heading *h
) except -1 nogil:
    """Whether a heading aims at a corner on the edge of a sector, to within the tolerance.

    `w` is that edge's wall, and `lit_side` is 1 if the sector is on its left and -1 if not.
    """
    if h.front != TO_POINT:
        return False
    cdef Point tip = tip_of(h), end = end_of(w)
    if fabs(end.x - origin.x) > fabs(end.y - origin.y):
        if not (tip.x > origin.x if end.x > origin.x else tip.x < origin.x):
            return False  # it is behind the origin, where the other edge may run on the same line
    elif not (tip.y > origin.y if end.y > origin.y else tip.y < origin.y):
        return False
    # Move the corner towards the dark side by the tolerance, and see whether it reaches the wall.
    cdef Point moved = Point(nudged(tip.x, tolerance, (w.by > w.ay) == (lit_side > 0)),
                             nudged(tip.y, tolerance, (w.bx < w.ax) == (lit_side > 0)), 0.0)
    return (lit_side * side_of(start_of(w), end, moved) <= 0
            and lit_side * side_of(origin, end, tip) >= 0)


cdef int drop_slivers(
    Light *light, const Mount *mount, Buffer *outline, Heading *stop
) except -1 nogil:
    cdef Stretch *stretches = stretches_in(outline)
    cdef Py_ssize_t i, first = 0, count = outline.count
    for i in range(1, count):
        if grazes(light.origin, mount.tolerance, &mount.start_wall, 1, &stretches[i].start):
            first = i
        elif grazes(light.origin, mount.tolerance, &mount.stop_wall, -1, &stretches[i].start):
            stop[0], count = stretches[i].start, i
            break
        tick(&light.watch, JUDGING)
    outline.count = count - first
    memmove(stretches, stretches + first, outline.count * sizeof(Stretch))
    return 0
