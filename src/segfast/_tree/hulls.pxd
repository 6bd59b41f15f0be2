# Oriented boxes round groups of items, for where upright boxes are mostly empty (Gottschalk, Lin
# and Manocha, "OBBTree", 1996). They are in doubles, in the frame of a BVH, and they only cull.
#
# No box can part the triangles of a fan, since all of them reach its centre. So a group whose items
# all have one corner, its *hub*, gets a second box round their other corners, its *rim*:
#
#                 . - +---+        Two triangles with a common corner share another point only if
#         . - '       |rim|        the far side of one meets the other. So two groups with one hub
#     hub - - - - - - |   |        share no more than that, unless the rim of one meets the whole
#         ' - .       |   |        of the other.
#                 ' - +---+
#
# A search with a tolerance takes corners within that of each other for one, so a hub is a box too.

from libc.math cimport fabs, sqrt

from segfast._core.machine cimport INFINITY, least, most
from segfast._exact.screens.triangles cimport cross, dot, largest_of, minus, size_of
from segfast._exact.shapes cimport BOX, TRIANGLE, Cuboid, Point, same
from segfast._tree.members cimport (
    Member, box_with, corner_count, corner_near, corners_of, end_of, length_of,
)
from segfast._tree.nodes cimport Bvh, in_frame, step_in_frame

cdef extern from *:
    # The axes are orthonormal to within 20 U, and a test takes fewer than 20 roundings of terms no
    # larger than the two boxes' coordinates. 2**-44, or 512 U, of those covers both.
    const double HULL_MARGIN "5.684341886080802e-14"
    const double HULL_RANGE "1e60"  # within this, and above its inverse, a fourth power is normal

cdef struct Extent:  # a box, as measured along a hull's axes
    double[3] middle
    double[3] half   # with the margin

cdef struct Hull:
    Point[3] axes
    Extent whole
    Extent rim
    Cuboid hub       # round the items' corners there, as in the input and not in the frame
    bint has_hub
    int solid        # the kind of the items


cdef inline bint normalise(Point *v, double shortest) noexcept nogil:
    """Give a vector the length 1, unless it is too short or too long for that to be precise."""
    cdef double length = sqrt(dot(v[0], v[0])), factor = 1 / length
    v[0] = Point(v.x * factor, v.y * factor, v.z * factor)
    return shortest < length < HULL_RANGE


cdef inline bint turn_axes(
    const Bvh *bvh, const Member *members, Py_ssize_t count, Point *axes
) noexcept nogil:
    """Lay the first axis along a long item, and the second towards the corner farthest from it.

    A sample of the items is enough, since any axes give a correct hull.
    """
    cdef const Member *guide = members + count // 2
    cdef double farthest = 0
    cdef Py_ssize_t i = 0
    cdef int k
    for k in range(4):
        if length_of(bvh, members + k * count // 4) > 2 * length_of(bvh, guide):
            guide = members + k * count // 4
    cdef Point start = in_frame(bvh, end_of(guide, 0)), normal
    axes[0] = minus(in_frame(bvh, end_of(guide, 1)), start)
    if not normalise(axes, 1 / HULL_RANGE):
        return False
    axes[2] = Point(1.0, 0.0, 0.0) if fabs(axes[0].x) < 0.5 else Point(0.0, 1.0, 0.0)
    while i < count:
        for k in range(corner_count(bvh)):
            normal = cross(axes[0], minus(in_frame(bvh, corners_of(members + i)[k]), start))
            if dot(normal, normal) > farthest:
                farthest, axes[2] = dot(normal, normal), normal
        i += 1 + count // 16
    if not normalise(axes + 2, 1 / HULL_RANGE):
        return False
    axes[1] = cross(axes[2], axes[0])  # that normal may be mostly rounding, so it is made again
    if not normalise(axes + 1, 0.5):
        return False
    axes[2] = cross(axes[0], axes[1])
    return True


cdef inline void choose_axes(
    const Bvh *bvh, const Member *members, Py_ssize_t count, Point *axes
) noexcept nogil:
    cdef int k
    if bvh.solid == BOX or not turn_axes(bvh, members, count, axes):
        for k in range(3):
            axes[k] = Point(k == 0, k == 1, k == 2)


cdef inline bint find_hub(
    const Member *members, Py_ssize_t count, int corners, double blur, Point *hub
) noexcept nogil:
    cdef Py_ssize_t i
    cdef int k
    for k in range(corners):
        hub[0], i = corners_of(members)[(members.hub + k) % corners], 1
        while i < count and corner_near(members + i, corners, hub[0], blur) >= 0:
            i += 1
        if i == count:
            return True
    return False


cdef inline void widen(double *low, double *high, const Point *axes, Point p) noexcept nogil:
    cdef int axis
    for axis in range(3):
        low[axis] = least(low[axis], dot(axes[axis], p))
        high[axis] = most(high[axis], dot(axes[axis], p))


cdef inline Extent extent_of(const double *low, const double *high, double size) noexcept nogil:
    """`size` is the largest coordinate. If that is out of range, the extent is all of space."""
    cdef Extent e
    cdef int axis
    for axis in range(3):
        e.middle[axis], e.half[axis] = 0.0, INFINITY
        if size < HULL_RANGE:
            e.middle[axis] = 0.5 * (low[axis] + high[axis])
            e.half[axis] = 0.5 * (high[axis] - low[axis]) + (4 * HULL_MARGIN * size + 1e-30)
    return e


cdef inline void fit_hull(
    const Bvh *bvh, const Member *members, Py_ssize_t count, double blur, Hull *hull
) noexcept nogil:
    """The hull of one or more members, whose ends have been found."""
    cdef double[6] low, high  # of all the corners, and then of those on the rim
    cdef int corners = corner_count(bvh), k
    cdef const Point *own
    cdef double size = 0
    cdef Py_ssize_t i
    cdef Point p, hub, tip
    for k in range(6):
        low[k], high[k] = INFINITY, -INFINITY
    choose_axes(bvh, members, count, hull.axes)
    hull.has_hub = find_hub(members, count, corners, blur, &hub)
    hull.hub, hull.solid, tip = Cuboid(hub, hub), bvh.solid, hub
    for i in range(count):
        own = corners_of(members + i)
        if hull.has_hub:
            tip = own[corner_near(members + i, corners, hub, blur)]
            hull.hub = box_with(hull.hub, tip)
        for k in range(corners):
            p = in_frame(bvh, own[k])
            size = most(size, largest_of(p))
            widen(low, high, hull.axes, p)
            if hull.has_hub and not same(3, own[k], tip):
                widen(low + 3, high + 3, hull.axes, p)
    hull.whole = extent_of(low, high, size)
    hull.rim = extent_of(low + 3, high + 3, size) if low[3] <= high[3] else hull.whole


cdef inline bint extents_apart(
    const Extent *a, const Point *a_axes, const Extent *b, const Point *b_axes, double tol
) noexcept nogil:
    """The separating axis test: the three axes of each, and their nine cross products.

    No axis is longer than 1, so a gap along it is at most the distance. Infinity and NaN part
    nothing. The thin axes of a come first.
    """
    cdef double[3] offset  # from a's middle to b's, along a's axes
    cdef double[9] turn    # at 3 i + j, the product of a's axis i and b's axis j
    cdef double[9] size
    cdef const double *row
    cdef int i, j, i1, i2, j1, j2
    for i in range(2, -1, -1):
        for j in range(3):
            turn[3 * i + j] = dot(a_axes[i], b_axes[j])
            size[3 * i + j] = fabs(turn[3 * i + j]) + HULL_MARGIN
        row = turn + 3 * i
        offset[i] = row[0] * b.middle[0] + row[1] * b.middle[1] + row[2] * b.middle[2] - a.middle[i]
        row = size + 3 * i
        if (fabs(offset[i]) > tol + a.half[i]
                + row[0] * b.half[0] + row[1] * b.half[1] + row[2] * b.half[2]):
            return True
    for j in range(3):
        if (fabs(offset[0] * turn[j] + offset[1] * turn[3 + j] + offset[2] * turn[6 + j])
                > tol + b.half[j]
                + size[j] * a.half[0] + size[3 + j] * a.half[1] + size[6 + j] * a.half[2]):
            return True
    for i in range(3):
        i1, i2 = (i + 1) % 3, (i + 2) % 3
        for j in range(3):
            j1, j2 = (j + 1) % 3, (j + 2) % 3
            if (fabs(offset[i2] * turn[3 * i1 + j] - offset[i1] * turn[3 * i2 + j])
                    > tol + a.half[i1] * size[3 * i2 + j] + a.half[i2] * size[3 * i1 + j]
                    + b.half[j1] * size[3 * i + j2] + b.half[j2] * size[3 * i + j1]):
                return True
    return False


cdef inline bint rims_apart(const Hull *a, const Hull *b, double tol) noexcept nogil:
    return (extents_apart(&a.rim, a.axes, &b.whole, b.axes, tol)
            and extents_apart(&b.rim, b.axes, &a.whole, a.axes, tol))


cdef inline bint tips_apart(const Hull *a, const Hull *b, Point step, double tol) noexcept nogil:
    """For two groups whose hubs are a short `step` apart, so that their boxes meet there.

    Items that are within tol stay so, if the step and tol are magnified alike, until that takes the
    place past a rim. Any zoom over 1 is correct, and this is about the most that the rims allow.
    """
    cdef double reach = (largest_of(cross(a.axes[0], b.axes[0]))
                         * least(a.whole.half[0], b.whole.half[0]))
    cdef double zoom = reach / (tol + size_of(step) + 1e-30)
    cdef Extent shifted = b.whole
    cdef int axis
    if not zoom > 2:
        return False
    for axis in range(3):
        shifted.middle[axis] += (zoom - 1) * dot(b.axes[axis], step)
    return (extents_apart(&a.whole, a.axes, &shifted, b.axes, zoom * (tol + 1e-30))
            and rims_apart(a, b, reach))


cdef inline bint hulls_apart(
    const Bvh *bvh, const Hull *a, const Hull *b, double tol, bint joints
) noexcept nogil:
    """Whether they are surely farther apart than tol; or without `joints`, but for their hubs."""
    cdef double wide = tol * (1 + HULL_MARGIN)
    if not (a.has_hub and b.has_hub) or a.solid == b.solid == BOX:
        return extents_apart(&a.whole, a.axes, &b.whole, b.axes, wide)
    cdef Cuboid both = box_with(box_with(a.hub, b.hub.lo), b.hub.hi)
    cdef Point step = step_in_frame(bvh, both.lo, both.hi)
    if not joints and (same(3, both.lo, both.hi)
                       or sqrt(dot(step, step)) * (1 + HULL_MARGIN) + 1e-30 < tol):
        return a.solid != TRIANGLE or rims_apart(a, b, wide)
    return extents_apart(&a.whole, a.axes, &b.whole, b.axes, wide) or (
        same(3, a.hub.lo, a.hub.hi) and same(3, b.hub.lo, b.hub.hi)
        and tips_apart(a, b, step_in_frame(bvh, a.hub.lo, b.hub.lo), wide))
