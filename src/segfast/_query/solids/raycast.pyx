# levels: avx2
# tuning: loops
"""The first triangle, capsule or box on a ray, and sight among capsules and boxes.

Triangles are shortlisted by a wave's walk, and judged at the end if no screen is sure of the first.
Only the winner's hit is rounded. The searches among capsules and boxes are in item_rays.pxd.
"""

from libc.stdint cimport int64_t, uint32_t

from segfast._calls.batch.block cimport (
    ROWS, Block, Runner, SearchRow, block_to_round, first_rows, is_marked, mark, search_by_block,
    search_by_row, whole_strips, without,
)
from segfast._calls.batch.driver cimport operation
from segfast._calls.batch.vector_loop cimport valid_rows
from segfast._calls.records cimport new_record
from segfast._core.interrupts cimport tick
from segfast._core.machine cimport prefetch, rarely
from segfast._exact.columns cimport (
    DIRECTION, FOUND_POINT, INDEX, LENGTH, LIMIT, MASK, NUMBER, POINT, Columns, aims_through,
    given_kind, gives, takes, through_point,
)
from segfast._exact.kernel cimport Tier
from segfast._exact.predicates.solids cimport PREDICATE_WORK
from segfast._exact.predicates.triangles cimport first_triangle
from segfast._exact.questions cimport MeshHit, Winner
from segfast._exact.shapes cimport Point, Ray, Triangle, point_in
from segfast._input.points cimport read_mask, read_number, read_point
from segfast._query.running cimport Queries, run_row
from segfast._query.solids.item_rays cimport (
    BoxAnswer, BoxQuestion, EdgeAnswer, EdgeQuestion, RayQuestion, SightQuestion, box_columns,
    cast_on_boxes, cast_on_edges, edge_columns, is_clear, sight_columns,
)
from segfast._query.solids.rounding cimport round_mesh_hit, round_mesh_hits
from segfast._query.solids.scene cimport NO_ITEM, Scene
from segfast._query.solids.shortlists cimport (
    LoneStack, Sifted, WaveScratch, full_wave, lone_wave, sift,
)
from segfast._tree.nodes cimport triangle_of
from segfast._tree.walkers cimport Walker, has_answer, settle
from segfast._tree.waves cimport FIRST, WAVE, Wave, walk

from segfast._core.machine import guarded


cdef int read_ray(origin, direction, max_t, mask, int dim, RayQuestion *q) except -1:
    """Returns the dimension of the points, which must be `dim` unless that is 0."""
    q.max_t, q.mask = read_number(max_t, "max_t"), read_mask(mask)
    dim = read_point(origin, "origin", dim, &q.origin)
    return read_point(direction, "direction", dim, &q.direction)


cdef int run_cast(
    Queries index, Columns columns, SearchRow each, const void *question, void *answer
) except -1:
    """One copy for all the casts, whose columns are not constants anyway."""
    return run_row(index, columns, each, question, answer)


# Triangles

cdef struct MeshQuestion:
    RayQuestion ray
    double cull_back
    double min_t  # unused, if the columns do not have it

cdef struct MeshAnswer:
    double index
    MeshHit hit

cdef struct MeshScratch:
    WaveScratch wave
    Point[ROWS] a, b, c  # the corners of each row's triangle


cdef inline Columns mesh_columns(bint has_min_t, bint through) noexcept nogil:
    cdef Columns c = Columns(
        "origin direction max_t mask cull_back", takes(POINT, DIRECTION, LIMIT, MASK, LENGTH),
        gives(INDEX, NUMBER, NUMBER, NUMBER, FOUND_POINT, FOUND_POINT), 3)
    if has_min_t:
        c.names = "origin direction max_t mask cull_back min_t"
        c.given = takes(POINT, DIRECTION, LIMIT, MASK, LENGTH, LENGTH)
    return through_point(c) if through else c


cdef inline bint takes_min_t(Columns columns) noexcept nogil:
    return given_kind(columns, 5) == LENGTH


cdef int keep_first(Walker *w, const Wave *wave) except -1 nogil:
    """Leave only the exactly first triangle on a search's shortlist, or none."""
    cdef Sifted left
    sift(w, FIRST, &wave.bvh.mesh, &left)
    cdef Winner winner = Winner(0, left.latest)
    w.count = left.count
    if left.count > left.is_sure:
        tick(wave.watch, PREDICATE_WORK * left.count)
        w.count = first_triangle(&w.ray, w.min_t, left.candidates, left.count, &winner)
    if w.count:
        w.ids[0], w.lows[0] = left.candidates[winner.place].id, 0
        settle(w, winner.latest)
    return 0


cdef inline int first_listed(Walker *w, const Wave *wave) except -2 nogil:
    """After the walk, the index of the first triangle, or NO_ITEM."""
    if rarely(w.count > <unsigned>has_answer(w)):
        keep_first(w, wave)
    return w.ids[0] | -(w.count == 0)


cdef inline void set_walker(Walker *w, Columns columns, const MeshQuestion *q) noexcept nogil:
    w.ray = Ray(q.ray.origin, q.ray.direction, aims_through(columns), q.ray.max_t, 0.0,
                q.cull_back != 0)
    w.min_t, w.mask = q.min_t if takes_min_t(columns) else -1.0, <uint32_t>q.ray.mask


cdef int cast_on_mesh(Runner *runner, const void *question, void *answer) except -1 nogil:
    cdef MeshAnswer *out = <MeshAnswer *>answer
    cdef LoneStack stack
    cdef Wave wave = lone_wave(runner, keep_first, &stack)
    cdef Walker w
    set_walker(&w, runner.columns, <const MeshQuestion *>question)
    walk(&wave, FIRST, &w, 1)
    out.index = first_listed(&w, &wave)
    if w.count == 0:
        return False
    cdef Triangle t = triangle_of(&wave.bvh.mesh, w.ids[0])
    round_mesh_hit(&w.ray, &t, &out.hit)
    return True


cdef int mesh_ray_rows(Block *b, Tier tier, int n) except -1 nogil:
    """Search a wave at a time, and then round all the hits in a vector loop."""
    cdef MeshScratch *scratch = <MeshScratch *>b.runner.scratch
    cdef Wave wave = full_wave(b.runner, keep_first, &scratch.wave)
    cdef Columns columns = b.runner.columns
    cdef bint has_min_t = takes_min_t(columns), through = aims_through(columns)
    cdef int64_t *index = <int64_t *>b.found[0]
    cdef Block hits = block_to_round(b, 2)
    cdef int row = 0, count, k, first
    cdef MeshQuestion q
    cdef Block checked = b[0]
    if not has_min_t:  # any valid column will do, and one vector loop then serves both cases
        checked.given[5] = b.given[4]
    b.marks = without(first_rows(n), valid_rows(mesh_columns(True, True), &checked, n) if through
                      else valid_rows(mesh_columns(True, False), &checked, n))
    while row < n:
        count = 0
        while row < n and count < WAVE:
            if rarely(is_marked(&b.marks, row)):
                index[row] = NO_ITEM
            else:
                q.ray = RayQuestion(point_in(b.given[0], 3, row), point_in(b.given[1], 3, row),
                                    b.given[2][row], b.given[3][row])
                q.cull_back, q.min_t = b.given[4][row], checked.given[5][row]
                set_walker(&scratch.wave.walkers[count], columns, &q)
                scratch.wave.rows[count], count = row, count + 1
            row += 1
        walk(&wave, FIRST, scratch.wave.walkers, count)
        for k in range(count):
            first = index[scratch.wave.rows[k]] = first_listed(&scratch.wave.walkers[k], &wave)
            mark(&hits.marks, scratch.wave.rows[k], first != NO_ITEM)
            prefetch(wave.bvh.mesh.corners + 3 * <Py_ssize_t>max(first, 0))

    # The vector loop also runs on the rows that missed, and on those up to the end of the strip.
    cdef Triangle t
    for row in range(whole_strips(n) if wave.bvh.count else 0):
        t = triangle_of(&wave.bvh.mesh, max(index[row], 0) if row < n else 0)
        scratch.a[row], scratch.b[row], scratch.c[row] = t.a, t.b, t.c
    hits.given[2], hits.given[3], hits.given[4] = &scratch.a[0].x, &scratch.b[0].x, &scratch.c[0].x
    round_mesh_hits(&hits, through, n)
    return 0


MESH_RAYCAST = {
    (after, through): operation("raycast_many", search_by_block(
        mesh_columns(after, through), mesh_ray_rows, sizeof(MeshScratch)))
    for after in (False, True) for through in (False, True)
}


cdef class MeshRaycasts(Queries):
    @guarded
    def raycast(
        self, origin, direction, *, min_t=None, max_t=1e999, cull_back=False, mask=None,
        through=False,
    ):
        """Find the first triangle that a ray hits.

        Args:
            origin: Where the ray starts.
            direction: Which way it goes. `t` counts lengths of this vector.
            min_t: If given, only triangles first met at a greater `t` count. Pass 0 to skip those
                that the ray starts exactly on, or a hit's `t` to go on past that hit.
            max_t: The greatest `t` that counts as a hit.
            cull_back: Whether to skip triangles that the ray meets from behind or edge-on.
            mask: The layers to look at. None, the default, is all of them.
            through: If true, `direction` is a point that the ray reaches at `t = 1`.

        Returns:
            A `MeshHit`, or None if the ray hits nothing.

        Example:
            >>> from segfast import MeshIndex
            >>> floor = MeshIndex([(0, 0, 0), (4, 0, 0), (0, 4, 0)], [(0, 1, 2)])
            >>> floor.raycast((1, 2, 6), (0, 0, -2))
            MeshHit(index=0, t=3.0, u=0.25, v=0.5, point=(1.0, 2.0, 0.0), normal=(0.0, 0.0, 1.0))

        Notes:
            Each triangle is tested exactly, as by `raycast_triangle`, so no ray slips through a
            shared edge or vertex. `t`, `u` and `v` are correctly rounded. The point is rounded so
            that it is never behind its triangle.

            The unit normal faces the ray. For an edge-on hit, or a triangle without area, it is
            the ray's direction reversed. At equal `t`, a triangle that is hit on its front or back
            wins over these.
        """
        cdef MeshQuestion q
        cdef MeshAnswer out
        read_ray(origin, direction, max_t, mask, 3, &q.ray)
        q.cull_back = <bint>cull_back
        q.min_t = 0.0 if min_t is None else read_number(min_t, "min_t")
        if not run_cast(self, mesh_columns(min_t is not None, through), cast_on_mesh, &q, &out):
            return None
        return new_record("MeshHit", 3, &out)


# Capsules and boxes, in 2D or 3D

EDGE_RAYCAST = {
    (size, after, through): operation(
        "raycast_many", search_by_row(edge_columns(size, after, through), cast_on_edges))
    for size in (0, 2, 3) for after in (False, True) for through in (False, True)
}
BOX_RAYCAST = {
    (size, after, through): operation(
        "raycast_many", search_by_row(box_columns(size, after, through), cast_on_boxes))
    for size, after, through in EDGE_RAYCAST
}
ITEM_SIGHT = {
    size: operation("line_of_sight_many", search_by_row(sight_columns(size), is_clear))
    for size in (0, 2, 3)
}


cdef inline int dim_of(Queries index) noexcept:
    return 0 if index.scene is None else (<Scene>index.scene).dim


cdef class ItemSightLines(Queries):
    @guarded
    def line_of_sight(self, a, b, *, mask=None):
        """Test whether the line between two points is clear.

        Args:
            a, b: The ends of the line. Swapping them never changes the answer.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            True unless a capsule or box has a point strictly between `a` and `b`. This is exact.

        Example:
            >>> from segfast import BoxIndex, EdgeIndex
            >>> BoxIndex([(3, 0)], [(5, 2)]).line_of_sight((0, 1), (9, 1))
            False
            >>> EdgeIndex([(4, 3)], [(0, 0)], radius=1).line_of_sight((0, 1), (9, 1))
            True
        """
        cdef SightQuestion q
        cdef double truth
        cdef int dim = read_point(b, "b", read_point(a, "a", dim_of(self), &q.a), &q.b)
        q.mask = read_mask(mask)
        run_cast(self, sight_columns(dim), is_clear, &q, &truth)
        return truth != 0


cdef class EdgeRaycasts(ItemSightLines):
    @guarded
    def raycast(
        self, origin, direction, *, radius=0.0, min_t=None, max_t=1e999, mask=None,
        through=False,
    ):
        """Find the first capsule that a ray hits.

        Args:
            origin, direction, max_t, through: The ray, as for `MeshIndex.raycast`.
            radius: The ray's own radius, which is added exactly to each edge's.
            min_t: If given, only capsules first met at a greater `t` count. A ray that starts in
                a capsule hits it at `t = 0`, so pass 0 to skip those, such as the shooter's own.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `Hit`, or None. Its `point` is on the ray, and `u` locates the edge's point nearest
            to that. The unit `normal` leads from there to `point`, or back along the ray if the
            two are the same.

        Example:
            >>> from segfast import EdgeIndex
            >>> pole = EdgeIndex([(5, 0), (5, 4)], [(0, 1)], radius=1)
            >>> pole.raycast((0, 1), (1, 0))
            Hit(index=0, t=4.0, u=0.25, point=(4.0, 1.0), normal=(-1.0, 0.0))

        Notes:
            Hit or miss is exact. The least correctly rounded `t` wins, and then the lowest index.
        """
        cdef EdgeQuestion q
        cdef EdgeAnswer out
        cdef int dim = read_ray(origin, direction, max_t, mask, dim_of(self), &q.ray)
        q.radius = read_number(radius, "radius")
        q.min_t = 0.0 if min_t is None else read_number(min_t, "min_t")
        if not run_cast(self, edge_columns(dim, min_t is not None, through), cast_on_edges, &q,
                        &out):
            return None
        return new_record("Hit", dim, &out)


cdef class BoxRaycasts(ItemSightLines):
    @guarded
    def raycast(
        self, origin, direction, *, min_t=None, max_t=1e999, mask=None, through=False
    ):
        """Find the first box that a ray hits, exactly as `raycast_box` meets it.

        Args:
            origin, direction, max_t, through: The ray, as for `MeshIndex.raycast`.
            min_t: If given, only boxes first met at a greater `t` count. Pass 0 to skip those
                that the ray starts in or on.
            mask: The layers to look at. None, the default, is all of them.

        Returns:
            A `BoxHit`, or None if the ray hits nothing.

        Example:
            >>> from segfast import BoxIndex
            >>> crates = BoxIndex([(3, 0)], [(5, 2)])
            >>> crates.raycast((0, 1), (1, 0))
            BoxHit(index=0, t=3.0, t_exit=5.0, point=(3.0, 1.0), normal=(-1.0, 0.0))

        Notes:
            The normal is that of the face entered, on the lowest axis at an edge or corner. From
            inside a box or on it, `t` is 0 and the normal is the ray's direction reversed.
        """
        cdef BoxQuestion q
        cdef BoxAnswer out
        cdef int dim = read_ray(origin, direction, max_t, mask, dim_of(self), &q.ray)
        q.min_t = 0.0 if min_t is None else read_number(min_t, "min_t")
        if not run_cast(self, box_columns(dim, min_t is not None, through), cast_on_boxes, &q,
                        &out):
            return None
        return new_record("BoxHit", dim, &out)
