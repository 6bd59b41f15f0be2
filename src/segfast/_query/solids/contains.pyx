"""Whether a point is inside a mesh: whether its generalised winding number is at least a half.

The triangles straight above the point are counted exactly, each with its sign. The ray upward is
moved aside by a vanishing step (a symbolic perturbation), so that it meets no edge and no corner.
That changes the count for no point but those on a triangle, which are tested for separately. On a
closed mesh the count is the winding number. An open one adds a term for each open edge, as
solid_angle.pxd explains. The sign of the total does not matter. Where there are many such edges,
ever closer bounds on their sum (far_field.pxd) settle all but the points that are nearly tied.

The ground (see _volume/ground.py) is summed apart from the rest, and counts only from behind.
"""

cimport cython
from libc.math cimport fabs
from libc.stdint cimport int8_t, uint32_t

from segfast._calls.batch.block cimport Runner, search_by_row
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.job cimport Subject
from segfast._calls.records cimport member
from segfast._core.arrays cimport items_of
from segfast._core.buffer cimport Buffer, push, release
from segfast._core.interrupts cimport Watch, lone_watch, tick
from segfast._core.layers cimport sees
from segfast._core.machine cimport INFINITY, Flag, least, most, rarely
from segfast._exact.columns cimport CODE, MASK, POINT, Columns, gives, takes
from segfast._exact.predicates.feet cimport triangle_is_within
from segfast._exact.predicates.solids cimport PREDICATE_WORK, side_of_plane
from segfast._exact.predicates.walls cimport side_of
from segfast._exact.screens.triangles cimport size_of
from segfast._exact.screens.walls cimport Span
from segfast._exact.shapes cimport Point, Triangle, is_finite
from segfast._input.points cimport check, read_mask, read_point
from segfast._query.running cimport Queries, subject_of
from segfast._query.solids.far_field cimport (
    LARGEST, Cap, CapLeaf, CapNode, bound_turns, rounding_of,
)
from segfast._query.solids.scene cimport Scene, Solids
from segfast._query.solids.solid_angle cimport EDGE_WORK, perturbed, rim_turns
from segfast._tree.nodes cimport Leaf, Search, triangle_in
from segfast._tree.offers cimport Cast, half_step, offer_along

from segfast._core.machine import guarded

cdef extern from *:
    # A winding number this near a half is a tie. Each open edge adds an error of about 1e-16.
    const double TIE "1e-11"
    # A tie is tried again this far to either side, as a share of its distance from the rim.
    const double NUDGE "1e-6"
    # The first bounds allow each estimate this error, in steradians.
    const double COARSEST "0.0625"

cdef enum Containment:  # as in _calls/codes.py
    OUTSIDE = 0
    BOUNDARY = 1
    INSIDE = 2

cdef struct Rim:
    const Point *ends  # the start and the end of each open edge, as its triangle runs
    Py_ssize_t edges
    Cap cap

cdef struct Volume:  # what the triangles that one mask sees enclose
    Solids scene
    uint32_t mask
    const int8_t *weights  # of each triangle: 1, -1 to turn it over, or 0; twice that on the ground
    Rim ground
    Rim rest
    bint is_even_odd       # only the parity of the crossings counts

cdef struct ContainsQuestion:
    Point p
    double volume  # the place of its mask's Volume among the call's Volumes

cdef struct Counter:
    Search search  # its reach is negative once the point is found to be on a triangle
    const Volume *volume
    Point p
    Py_ssize_t crossings  # 1 for each triangle that faces up, and -1 for each that faces down
    Py_ssize_t ground_crossings


cdef Rim read_rim(rim) except *:
    return Rim(
        <const Point *>items_of(rim.ends, sizeof(double)), len(rim.ends),
        Cap(<const CapNode *>items_of(rim.nodes, 1), <const CapLeaf *>items_of(rim.leaves, 1),
            len(rim.leaves) // sizeof(CapLeaf)))


@cython.final
cdef class Volumes(Subject):
    """What `contains` searches: a Volume for each of a call's masks, made from its `Winding`."""

    cdef readonly tuple windings
    cdef tuple held  # the scene's parts, and not the scene, which holds this and would be a cycle
    cdef Buffer volumes

    def __cinit__(self, Scene scene not None, tuple windings not None):
        self.windings, self.held = windings, (scene.tree, scene.layers)
        for winding in windings:
            (<Volume *>push(&self.volumes, sizeof(Volume)))[0] = Volume(
                scene.solids, winding.mask, <const int8_t *>items_of(winding.weights, 1),
                read_rim(winding.ground), read_rim(winding.rest), winding.is_even_odd)
        self.data = self.volumes.data

    def __dealloc__(self):
        release(&self.volumes)


cdef inline Columns contains_columns() noexcept nogil:
    return Columns("p mask", takes(POINT, MASK), gives(CODE), 3)


cdef inline Flag in_range(double x, double a, double b, double c) noexcept nogil:
    return (x >= least(least(a, b), c)) & (x <= most(most(a, b), c))


cdef int count_above(Search *search, const Leaf *leaf) except -1 nogil:
    """The judge. `side_of` ignores z, and so sees a triangle's edges from above."""
    cdef Counter *c = <Counter *>search
    cdef Point p = c.p
    cdef Triangle t
    cdef int lane, ab, bc, ca, turn, height, weight
    for lane in range(leaf.count):
        t = triangle_in(leaf, lane)
        if not (in_range(p.x, t.a.x, t.b.x, t.c.x) & in_range(p.y, t.a.y, t.b.y, t.c.y)
                and sees(c.volume.scene.layers, c.volume.mask, leaf.ids[lane])):
            continue
        tick(search.watch, PREDICATE_WORK)
        ab, bc = side_of(t.a, t.b, p), side_of(t.b, t.c, p)
        if ab * bc < 0:  # p is left of one edge and right of another, so it is off to the side
            continue
        ca = side_of(t.c, t.a, p)
        if ca * (ab + bc) < 0:
            continue
        height = side_of_plane(p, &t)
        if height == 0 and in_range(p.z, t.a.z, t.b.z, t.c.z) and triangle_is_within(p, &t, 0.0):
            search.reach = -1.0
            break
        # The ray crosses if p is below the plane, and on the same side of all three edges.
        turn = perturbed(ab, t.a, t.b)
        if height * turn < 0 and perturbed(bc, t.b, t.c) == turn == perturbed(ca, t.c, t.a):
            weight = turn * c.volume.weights[leaf.ids[lane]]
            if weight & 1:
                c.crossings += weight
            else:
                c.ground_crossings += weight // 2
    return 0


cdef Py_ssize_t bound_winding(
    const Rim *rim, Point p, Py_ssize_t crossings, double tolerance, Span *winding, Watch *watch
) except -1 nogil:
    """Bounds on the winding number of the ground or of the rest. Returns the work that they took.

    With no tolerance, or no cap, they are both the sum over all the open edges.
    """
    cdef Py_ssize_t work = EDGE_WORK * rim.edges
    cdef Span turns
    if tolerance and rim.cap.count:
        work = bound_turns(&rim.cap, p, tolerance, &turns, watch)
    else:
        turns.low = turns.high = rim_turns(rim.ends, rim.edges, p, watch)
    winding[0] = Span(crossings - turns.high, crossings - turns.low)
    return work


cdef double open_size(const Counter *c, Watch *watch) except -1 nogil:
    """The size of the winding number, or a bound on it that is on the same side of a tie."""
    cdef const Volume *v = c.volume
    cdef bint has_cap = v.ground.cap.count or v.rest.cap.count
    cdef double low, high, tolerance = COARSEST if has_cap and size_of(c.p) <= LARGEST else 0.0
    cdef Py_ssize_t spare = EDGE_WORK * (v.ground.edges + v.rest.edges) // 2  # for all the bounds
    cdef Span ground, rest
    while True:
        spare -= bound_winding(&v.ground, c.p, c.ground_crossings, tolerance, &ground, watch)
        spare -= bound_winding(&v.rest, c.p, c.crossings, tolerance, &rest, watch)
        low = most(most(rest.low, -rest.high), most(rest.low + ground.low, 0.0))
        high = most(most(rest.high, -rest.low), rest.high + ground.high)
        if low > 0.5 + 2 * TIE or not tolerance:
            return low
        if high < 0.5 - 2 * TIE:
            return high
        # The middle of the bounds is far better than they promise, so it shows how close a call is.
        tolerance = least(tolerance / 16, fabs((low + high) / 2 - 0.5))
        if spare <= 0 or tolerance < rounding_of(&v.ground.cap) + rounding_of(&v.rest.cap):
            tolerance = 0.0


cdef double winding_size(const Volume *volume, Point p, Watch *watch) except? -2 nogil:
    """The winding number's size as `open_size` gives it, or -1 for a point on a triangle."""
    cdef Counter c = Counter(Search(INFINITY, count_above, watch), volume, p, 0, 0)
    offer_along(&volume.scene.bvh, Cast(&c.search, p, Point(0.0, 0.0, 1.0)), 0.0)
    if c.search.reach < 0:
        return -1.0
    return c.crossings & 1 if volume.is_even_odd else open_size(&c, watch)


cdef double nearest_start(const Rim *rim, Point p) noexcept nogil:
    """Half the distance, along the axis on which it is greatest, to the rim's nearest vertex."""
    cdef double nearest = INFINITY
    cdef Py_ssize_t k
    cdef Point d
    for k in range(rim.edges):
        d = half_step(p, rim.ends[2 * k])
        nearest = least(nearest, most(most(fabs(d.x), fabs(d.y)), fabs(d.z)))
    return nearest


cdef int is_beside_the_inside(const Volume *volume, Point p, Watch *watch) except -1 nogil:
    """Settle a winding number of a half, by trying a point a little to each side of p.

    In a flat opening, such as a doorway, one side is inside, and then p counts as inside too. A hit
    point on a flat sheet comes as near to a half, but has the outside on both sides.
    """
    cdef double step, nearest = least(nearest_start(&volume.ground, p),
                                      nearest_start(&volume.rest, p))
    cdef int k
    cdef Point d
    for k in range(2):
        step = (NUDGE if k else -NUDGE) * nearest
        d = Point(p.x + step, p.y + 0.618 * step, p.z + 0.259 * step)  # along no likely plane
        if is_finite(3, d) and winding_size(volume, d, watch) >= 0.5 + TIE:
            return True
    return False


cdef int locate_in_mesh(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef const ContainsQuestion *q = <const ContainsQuestion *>question
    cdef const Volume *volume = <const Volume *>runner.subject + <Py_ssize_t>q.volume
    cdef double size = winding_size(volume, q.p, &runner.watch)
    cdef Containment found = BOUNDARY if size < 0 else INSIDE if size > 0.5 else OUTSIDE
    if rarely(fabs(size - 0.5) < TIE):
        found = INSIDE if is_beside_the_inside(volume, q.p, &runner.watch) else OUTSIDE
    (<double *>answer)[0] = <int>found
    return True


CONTAINS = operation("contains_many", search_by_row(contains_columns(), locate_in_mesh))

cdef object NONZERO = "nonzero"  # interned, as literals are


cdef class Containments(Queries):
    """A subclass has `_volumes(mask, rule)`, which makes Volumes and keeps them in the scene."""

    @guarded
    def contains(self, p, *, rule="nonzero", mask=None):
        """Test whether a point is inside the mesh, outside it or on it.

        The mesh need not be closed, welded or consistently wound.

        Args:
            p: The point.
            rule: With "nonzero", a point is inside if the mesh wraps at least halfway round it.
                With "even_odd", each shell within another swaps inside and outside, however it is
                wound.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `Containment`, which is `BOUNDARY` for a point on any triangle.

        Raises:
            ValueError: If the rule is "even_odd" and the mesh is open. It names an open edge.

        Example:
            >>> from segfast import MeshIndex
            >>> corners = [(0, 0, 0), (4, 0, 0), (0, 4, 0), (0, 0, 4)]
            >>> tent = MeshIndex(corners, [(0, 2, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)])
            >>> tent.contains((1, 1, 1))
            <Containment.INSIDE: 2>

        Notes:
            Under "nonzero":

            - A closed mesh is decided exactly.
            - How far the mesh wraps round a point is its winding number: the solid angle of the
              faces' backs less that of their fronts, as a share of all directions. By that
              measure, a flat opening counts as closed. For an open mesh the angle is summed in
              doubles, with the same bits on every platform. A winding number within 1e-11 of a half
              is settled by the points just beside `p`.
            - Solids that overlap or touch give their union, even if one is mirrored.
            - Each connected sheet is wound as most of its area is, so flipped faces do no harm.
              Faces that are there twice count once.
            - An inner shell is a cavity if its normals point inward, and otherwise solid.
            - Terrain does not change what is inside the props that stand on it. It adds to the
              winding number only of points behind it, which normally means beneath it. An open
              sheet is terrain if it faces one way, slopes by up to about 45 degrees, and is a
              quarter wider than every other part. If the mesh is only one sheet, that is not
              terrain, so a point in a deep enough pit counts as inside.

            The first call with each mask analyses the mesh, and builds a tree over any open edges
            so that most points visit few of them. The index remembers up to 64 such analyses.
        """
        cdef ContainsQuestion q
        cdef Runner runner
        cdef double code
        read_point(p, "p", 3, &q.p)
        q.volume = 0
        check(contains_columns(), 3, &q)
        known = None
        mask = read_mask(mask)
        if rule is NONZERO:  # the usual call runs no Python code
            subject_of(self)  # which raises if there is no scene
            known = (<Scene>self.scene).volumes.get(mask)
        cdef Volumes volumes = self._volumes(mask, rule) if known is None else known
        runner.watch, runner.subject = lone_watch(), volumes.data
        locate_in_mesh(&runner, &q, &code)
        return member("Containment", code)
