# Whether a point is inside a mesh: its winding number is at least a half in size.
#
# The triangles straight above the point are counted exactly, each with its sign. The line upward is
# moved aside by a vanishing step, so that it meets no edge and no corner. That changes the count
# for no point but those on a triangle, which are found apart. On a closed mesh the count is the
# winding number. An open one adds the solid angle of its open edges.
#
# The ground is summed apart from the rest, and counts only from behind.

cdef extern from *:
    # A winding number this near a half is a tie. Each open edge adds an error of about 1e-16.
    const double TIE "1e-11"
    # A tie is tried again this far to either side, as a share of its distance from the rim.
    const double NUDGE "1e-6"

cdef enum Containment:
    OUTSIDE = 0
    BOUNDARY = 1
    WITHIN = 2

cdef struct ContainsQuestion:
    Point p
    double volume  # its place among the call's Volumes

cdef struct Counter:
    Search search  # its reach is negative once the point is on a triangle
    const Volume *volume
    Point p
    Py_ssize_t crossings  # 1 for each triangle that faces up, and -1 for each that faces down
    Py_ssize_t ground_crossings


cdef inline Flag spans(double x, double a, double b, double c) noexcept nogil:
    return (x >= least(least(a, b), c)) & (x <= most(most(a, b), c))


cdef int count_above(Search *search, const Leaf *leaf) except -1 nogil:
    cdef Counter *c = <Counter *>search
    cdef Point p = c.p
    cdef Triangle t
    cdef int lane, ab, bc, ca, turn, height, weight
    for lane in range(leaf.count):
        t = triangle_in(leaf, lane)
        if not (spans(p.x, t.a.x, t.b.x, t.c.x) & spans(p.y, t.a.y, t.b.y, t.c.y)
                and sees(c.volume.scene.layers, c.volume.mask, leaf.ids[lane])):
            continue
        tick(search.watch, CAREFUL_WORK)
        ab, bc = side_of(t.a, t.b, p), side_of(t.b, t.c, p)
        if ab * bc < 0:
            continue
        ca = side_of(t.c, t.a, p)
        if ca * (ab + bc) < 0:
            continue
        height = side_of_plane(p, &t)
        if height == 0 and spans(p.z, t.a.z, t.b.z, t.c.z) and triangle_is_within(p, &t, 0.0):
            search.reach = -1.0
            break
        turn = when_moved(ab, t.a, t.b)
        if height * turn < 0 and when_moved(bc, t.b, t.c) == turn == when_moved(ca, t.c, t.a):
            weight = turn * c.volume.weights[leaf.ids[lane]]
            if weight & 1:
                c.crossings += weight
            else:
                c.ground_crossings += weight // 2
    return 0


cdef double winding_size(const Volume *volume, Point p, Watch *watch) except? -2 nogil:
    """The size of the winding number, or -1 on a triangle."""
    cdef Counter c = Counter(Search(INFINITY, count_above, watch), volume, p, 0, 0)
    offer_along(&volume.scene.tree, Cast(&c.search, p, Point(0.0, 0.0, 1.0)), 0.0)
    if c.search.reach < 0:
        return -1.0
    if volume.is_even_odd:
        return c.crossings & 1
    cdef Py_ssize_t n = volume.ground_edges
    cdef double rest = c.crossings - rim_turns(volume.rim + 2 * n, volume.edges - n, p, watch)
    return most(fabs(rest), rest + (c.ground_crossings - rim_turns(volume.rim, n, p, watch)))


cdef int is_beside_the_inside(const Volume *volume, Point p, Watch *watch) except -1 nogil:
    """Settle a tie. In a flat opening, such as a doorway, one side is inside and so is the point.

    A hit point on a flat sheet comes as near to a half, but has the outside on both sides.
    """
    cdef double nearest = INFINITY, step
    cdef Py_ssize_t k
    cdef Point d
    for k in range(volume.edges):
        d = half_step(p, volume.rim[2 * k])
        nearest = least(nearest, most(most(fabs(d.x), fabs(d.y)), fabs(d.z)))
    for k in range(2):
        step = (NUDGE if k else -NUDGE) * nearest
        d = Point(p.x + step, p.y + 0.618 * step, p.z + 0.259 * step)  # along no likely plane
        if is_finite(3, d) and winding_size(volume, d, watch) >= 0.5 + TIE:
            return True
    return False


cdef inline Columns contains_columns() noexcept nogil:
    return Columns("p mask", takes(POINT, MASK), gives(CODE), 3)


cdef int locate_in_mesh(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const ContainsQuestion *q = <const ContainsQuestion *>question
    cdef const Volume *volume = <const Volume *>runner.subject + <Py_ssize_t>q.volume
    cdef double size = winding_size(volume, q.p, &runner.watch)
    cdef Containment found = BOUNDARY if size < 0 else WITHIN if size > 0.5 else OUTSIDE
    if rarely(fabs(size - 0.5) < TIE):
        found = WITHIN if is_beside_the_inside(volume, q.p, &runner.watch) else OUTSIDE
    (<double *>answer)[0] = <int>found
    return True


CONTAINS = operation("contains_many", search_by_row(contains_columns(), locate_in_mesh))
