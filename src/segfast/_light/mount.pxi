# The walls that a light with `facing` is mounted on: those within rounding of its origin.
#
# A point that was computed on a slanted wall lies a hair to one side of it. Such a wall is taken as
# bent through the origin: it casts no shadow, and its ends give the sector (`sector.pxi`). One
# tolerance serves for all these walls, so that two which share a corner agree on where it is.

from libc.math cimport fabs

cdef extern from *:
    # The tolerance, as a share of the wall's largest coordinate. It is at least 256 ulps, which
    # also covers origin + t * direction for a ray from much further out than the wall.
    const double ROUNDING "5.684341886080802e-14"  # 2**-44
    # Its limit, as a share of the reach. A floor from -1e18 to 1e18 would else hold every lamp.
    const double WIDEST_ROUNDING "0.0009765625"  # 2**-10

cdef struct Mount:
    Point origin
    double tolerance
    bint is_bent  # some wall is within the tolerance, and yet not exactly through the origin

cdef struct MountSearch:
    Quadrant quadrant
    const Walls *scene
    uint32_t mask
    double limit
    Mount *mount
    Watch *watch


cdef bint touches(const Wall *w, Point p) except -1 nogil:
    cdef TwoShapes q = against(p, p, SEGMENT, w)
    return meets(&q)


cdef inline Box box_about(Point p, double half) noexcept nogil:
    """Rounding is monotonic, so this holds every double that the true box does."""
    cdef Box b
    b.lo[0], b.lo[1], b.hi[0], b.hi[1] = p.x - half, p.y - half, p.x + half, p.y + half
    return b


cdef inline double largest_in(const Box *b) noexcept nogil:
    return most(most(fabs(b.lo[0]), fabs(b.hi[0])), most(fabs(b.lo[1]), fabs(b.hi[1])))


cdef inline bint passes_near(const Wall *w, Point p, double tolerance) except -1 nogil:
    cdef Box bounds = box_of(w), spot = box_about(p, tolerance)
    return overlap(&bounds, &spot) and is_within(p, w, tolerance)


cdef bint never_hidden(Quadrant *quadrant, Box b, double walls) except -1 nogil:
    return False


cdef int widen_tolerance(Quadrant *quadrant, int wall) except -1 nogil:
    cdef MountSearch *s = <MountSearch *>quadrant
    cdef const Wall *w = s.scene.walls + wall
    cdef Box bounds = box_of(w)
    cdef double tolerance = least(ROUNDING * largest_in(&bounds), s.limit)
    if (tolerance > s.mount.tolerance and sees(s.scene.layers, s.mask, wall)
            and passes_near(w, s.mount.origin, tolerance)):
        s.mount.tolerance = tolerance
    return tick(s.watch, 4 * JUDGING)


cdef int find_tolerance(
    Mount *mount, const Walls *scene, uint32_t mask, double reach, Watch *watch
) except -1 nogil:
    """The largest of any wall that is within its own tolerance of the origin, or else zero."""
    cdef MountSearch s
    s.scene, s.mask, s.limit, s.mount, s.watch = scene, mask, WIDEST_ROUNDING * reach, mount, watch
    # A wall that sticks out of the root grid's box is a stray, and those are always offered.
    cdef double widest = least(ROUNDING * largest_in(&scene.grids.box), s.limit)
    s.quadrant = Quadrant(box_about(mount.origin, widest), [0, 0], never_hidden, widen_tolerance)
    return offer_outward(scene.grids, scene.grids, &s.quadrant)
