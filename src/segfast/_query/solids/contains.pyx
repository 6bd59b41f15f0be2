"""Whether a point is inside a mesh: whether its generalised winding number is at least a half.

The triangles straight above the point are counted exactly, each with its sign. The ray upward is
moved aside by a vanishing step (a symbolic perturbation), so that it meets no edge and no corner.
That changes the count for no point but those on a triangle, which are tested for separately. On a
closed mesh the count is the winding number. An open one adds a term for each open edge, as
solid_angle.pxd explains. The sign of the total does not matter.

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
from segfast._exact.shapes cimport Point, Triangle, is_finite
from segfast._input.points cimport check, read_mask, read_point
from segfast._query.running cimport Queries, subject_of
from segfast._query.solids.scene cimport Scene, Solids
from segfast._query.solids.solid_angle cimport perturbed, rim_turns
from segfast._tree.nodes cimport Leaf, Search, triangle_in
from segfast._tree.offers cimport Cast, half_step, offer_along

from segfast._core.machine import guarded

cdef extern from *:
    # A winding number this near a half is a tie. Each open edge adds an error of about 1e-16.
    const double TIE "1e-11"
    # A tie is tried again this far to either side, as a share of its distance from the rim.
    const double NUDGE "1e-6"

cdef enum Containment:  # as in _calls/codes.py
    OUTSIDE = 0
    BOUNDARY = 1
    INSIDE = 2

cdef struct Volume:  # what the triangles that one mask sees enclose
    Solids scene
    uint32_t mask
    const int8_t *weights  # of each triangle: 1, -1 to turn it over, or 0; twice that on the ground
    const Point *rim       # the start and the end of each open edge, as its triangle runs
    Py_ssize_t edges         # of the rim
    Py_ssize_t ground_edges  # those of them that are the ground's, which come first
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
                <const Point *>items_of(winding.rim, sizeof(double)), len(winding.rim),
                winding.ground_edges, winding.is_even_odd)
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


cdef double winding_size(const Volume *volume, Point p, Watch *watch) except? -2 nogil:
    """The absolute value of the winding number, or -1 for a point on a triangle."""
    cdef Counter c = Counter(Search(INFINITY, count_above, watch), volume, p, 0, 0)
    offer_along(&volume.scene.bvh, Cast(&c.search, p, Point(0.0, 0.0, 1.0)), 0.0)
    if c.search.reach < 0:
        return -1.0
    if volume.is_even_odd:
        return c.crossings & 1
    cdef Py_ssize_t n = volume.ground_edges
    cdef double rest = c.crossings - rim_turns(volume.rim + 2 * n, volume.edges - n, p, watch)
    return most(fabs(rest), rest + (c.ground_crossings - rim_turns(volume.rim, n, p, watch)))


cdef int is_beside_the_inside(const Volume *volume, Point p, Watch *watch) except -1 nogil:
    """Settle a winding number of a half, by trying a point a little to each side of p.

    In a flat opening, such as a doorway, one side is inside, and then p counts as inside too. A hit
    point on a flat sheet comes as near to a half, but has the outside on both sides.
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
    def contains(self, p, *, rule="nonzero", mask=4294967295):
        """The Containment of a point: inside where the winding number is at least a half in size.

        The mesh may be open, overlapping, doubled or wound any way, and on a closed one the answer
        is exact. `rule="even_odd"` makes a shell within another a cavity, however it is wound, and
        refuses an open mesh. The first call with each mask studies the mesh.
        """
        cdef ContainsQuestion q
        cdef Runner runner
        cdef double code
        read_point(p, "p", 3, &q.p)
        q.volume = 0
        check(contains_columns(), 3, &q)
        known = None
        if rule is NONZERO and type(mask) is int:  # the usual call runs no Python code
            subject_of(self)  # which raises if there is no scene
            known = (<Scene>self.scene).volumes.get(mask)
        cdef Volumes volumes = self._volumes(read_mask(mask), rule) if known is None else known
        runner.watch, runner.subject = lone_watch(), volumes.data
        locate_in_mesh(&runner, &q, &code)
        return member("Containment", code)
